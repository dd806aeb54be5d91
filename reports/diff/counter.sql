-- The counters that differ between two runs, ranked by their change against the largest counter of the same unit
{pair_launches};
WITH sums AS MATERIALIZED (
    SELECT run_id, {counter_sums} FROM ({compared_sums}) GROUP BY run_id
), pairs AS (
    SELECT counter, unit, sum(value) FILTER (WHERE run_id = :baseline) AS before, sum(value) FILTER (WHERE run_id = :run) AS after,
           max(max(value)) OVER (PARTITION BY unit) AS largest
    FROM (SELECT run_id, name AS counter, unit, {counter_value} AS value FROM sums JOIN ({counter_names}) USING (run_id)
          WHERE counter NOT GLOB 'static_*')
    GROUP BY counter
)
SELECT counter, before, after, round(100.0 * (after - before) / before, 2) + 0.0 AS change_percent, unit
FROM pairs WHERE before <> after ORDER BY 1.0 * abs(after - before) / largest DESC, counter LIMIT coalesce(:limit, -1);
