-- The components whose energy differs between two runs, the largest change first
{pair_launches};
WITH sums AS MATERIALIZED ({compared_sums}), pairs AS (
    SELECT component, max(meaning) AS meaning, total(energy_j) FILTER (WHERE run_id = :baseline) AS before_j,
           total(energy_j) FILTER (WHERE run_id = :run) AS after_j
    FROM (SELECT run_id, component_id, joules * {counter_value} AS energy_j FROM sums CROSS JOIN price_terms USING (run_id, price_id))
         JOIN components USING (run_id, component_id)
    GROUP BY component
)
SELECT component, before_j, after_j, round(100 * (after_j / before_j - 1), 2) + 0.0 AS change_percent, meaning
FROM pairs WHERE before_j <> after_j ORDER BY abs(after_j - before_j) DESC, component LIMIT coalesce(:limit, -1);
