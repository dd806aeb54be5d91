-- Each point's time and energy over those of its workload's baseline: the design of :baseline, or else the first.
-- `spread` is the larger of the two points' spreads.
WITH points AS MATERIALIZED ({sweep_runs}),
baselines AS MATERIALIZED (
    SELECT work, min(point_id) AS baseline_id, seconds, energy_j, spread FROM points
    WHERE :baseline IS NULL OR design = (SELECT design FROM points WHERE run_id = :baseline) GROUP BY work
)
SELECT point_id, design, point_id = baseline_id AS is_baseline, p.seconds / b.seconds AS time_ratio,
       p.energy_j / b.energy_j AS energy_ratio, max(coalesce(p.spread, b.spread), coalesce(b.spread, p.spread)) AS spread, area
FROM points p JOIN baselines b USING (work) WHERE time_ratio NOTNULL
