-- The energy of each component in each kernel's launches.
WITH sums AS MATERIALIZED (SELECT code_id, price_id, {counter_sums} FROM kernels WHERE run_id = :run GROUP BY code_id, price_id)
SELECT code_id, component, meaning, group_name, energy_j
FROM (SELECT run_id, code_id, component_id, total(joules * {counter_value}) AS energy_j
      FROM sums CROSS JOIN price_terms USING (price_id) WHERE run_id = :run GROUP BY code_id, component_id)
     JOIN components USING (run_id, component_id)
WHERE energy_j > 0;
