-- Time against energy for each workload and, if there are several, for the mean of the designs that have the most.
-- A point is on the front unless another is as good in both and better in one.
WITH means AS ({sweep_means}),
points AS (
    SELECT work, workload, point_id, design, run_id, seconds, energy_j, NULL AS time_ratio, NULL AS energy_ratio, spread, area
    FROM ({sweep_runs}) WHERE run_id
    UNION ALL
    SELECT '', 'geometric mean', point_id, design, NULL, NULL, NULL, time_ratio, energy_ratio, spread, area FROM means
    WHERE workloads > 1 AND workloads = (SELECT max(workloads) FROM means)
),
costs AS (SELECT *, coalesce(seconds, time_ratio) AS time, coalesce(energy_j, energy_ratio) AS energy FROM points)
SELECT *, iif(work = '', 0, min(point_id) OVER (PARTITION BY work)) AS place,
       coalesce(energy < min(energy) OVER (PARTITION BY work ORDER BY time, energy
                                           GROUPS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 1) AS on_front
FROM costs
