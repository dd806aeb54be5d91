-- Each design's geometric means over the workloads.
SELECT min(point_id) AS point_id, design, max(is_baseline) AS is_baseline, count(*) AS workloads,
       exp(avg(ln(time_ratio))) AS time_ratio, exp(avg(ln(energy_ratio))) AS energy_ratio,
       avg(spread) AS spread, {within_spread} AS within_spread, max(area) AS area
FROM ({sweep_ratios}) GROUP BY design
