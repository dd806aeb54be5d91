-- Mean power beside the lowest and highest sample period, with the components and counters of each
SELECT fail('the run did not keep this launch''s extremes; `run --interval CYCLES` keeps those of every launch')
FROM ({launches}) k WHERE :kernel NOTNULL
  AND NOT EXISTS (SELECT 1 FROM kernel_extremes e WHERE (e.run_id, e.kernel_id) = (:run, coalesce(reused_from, k.kernel_id)));
WITH periods AS MATERIALIZED (
    SELECT * FROM (SELECT * FROM kernel_extremes WHERE run_id = :run
                   AND kernel_id IN (SELECT coalesce(reused_from, kernel_id) FROM ({launches}))
                   AND extreme = 'min' ORDER BY energy_j / seconds, kernel_id LIMIT 1)
    UNION ALL
    SELECT * FROM (SELECT * FROM kernel_extremes WHERE run_id = :run
                   AND kernel_id IN (SELECT coalesce(reused_from, kernel_id) FROM ({launches}))
                   AND extreme = 'max' ORDER BY energy_j / seconds DESC, kernel_id LIMIT 1)
),
sums AS MATERIALIZED (
    SELECT price_id, sum(sum(cycles)) OVER () AS cycles, sum(sum(seconds)) OVER () AS seconds, {counter_sums}
    FROM ({launches}) GROUP BY price_id
),
counts AS MATERIALIZED (
    SELECT 'avg' AS extreme, price_id, cycles, seconds, counter, unit, {counter_value} AS value
    FROM sums CROSS JOIN counters
    UNION ALL
    SELECT extreme, price_id, cycles, seconds, counter, unit, {counter_value} FROM periods CROSS JOIN counters
),
watts AS MATERIALIZED (
    SELECT extreme, component_id, component, joules * value / seconds AS value
    FROM counts JOIN price_terms USING (price_id, counter) JOIN components USING (run_id, component_id)
    WHERE run_id = :run
),
figures(part, place, name, unit, extreme, value) AS (
    SELECT 1, 1, 'kernel_id', NULL, extreme, kernel_id FROM periods
    UNION ALL SELECT 1, 2, 'start_cycle', NULL, extreme, start_cycle FROM periods
    UNION ALL SELECT 2, 0, 'total', 'W', extreme, value FROM watts
    UNION ALL SELECT 2, component_id, component, 'W', extreme, value FROM watts WHERE value > 0
    UNION ALL SELECT 3, 0, counter, unit || ' per cycle', extreme, 1.0 * value / cycles FROM counts WHERE value > 0
)
SELECT name, unit, iif(part > 1, total(value) FILTER (WHERE extreme = 'avg'), NULL) AS average,
       coalesce(sum(value) FILTER (WHERE extreme = 'min'), 0) AS at_min_w,
       coalesce(sum(value) FILTER (WHERE extreme = 'max'), 0) AS at_max_w
FROM figures GROUP BY part, place, name ORDER BY part, place, name;
