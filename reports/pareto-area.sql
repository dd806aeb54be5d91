-- A sweep's Pareto front of time, energy and chip area, for each workload and for their mean
{need_sweep};
SELECT fail('a point of the sweep has no area; its energies need a row area_mm2')
FROM ({sweep_runs}) JOIN runs USING (run_id) WHERE area_mm2 ISNULL;
-- Only a point on the front of its own area can be on the whole front, and a window finds those quickly.
WITH areas AS MATERIALIZED (SELECT point_id, area_mm2 FROM ({sweep_runs}) JOIN runs USING (run_id)),
ranked AS (
    SELECT *, min(energy) OVER (PARTITION BY work, area_mm2 ORDER BY time, energy
                                GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS least_before
    FROM ({sweep_trade}) JOIN areas USING (point_id)
),
candidates AS MATERIALIZED (SELECT * FROM ranked WHERE least_before ISNULL OR energy < least_before)
SELECT workload, design, run_id, seconds, energy_j, area_mm2, 1 / coalesce(t.time_ratio, r.time_ratio) AS speedup,
       coalesce(t.energy_ratio, r.energy_ratio) AS energy_ratio
FROM candidates t LEFT JOIN (SELECT point_id, time_ratio, energy_ratio FROM ({sweep_ratios})) r USING (point_id)
WHERE NOT EXISTS (SELECT 1 FROM candidates smaller WHERE smaller.work = t.work AND smaller.area_mm2 < t.area_mm2
                  AND smaller.time <= t.time AND smaller.energy <= t.energy)
ORDER BY place, time, point_id;
