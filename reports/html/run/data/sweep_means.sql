-- Its designs against the baseline.
SELECT design, is_baseline, workloads, 1 / time_ratio AS speedup, energy_ratio, time_ratio * energy_ratio AS edp_ratio,
       within_spread, area AS area_mm2
FROM ({sweep_means}) WHERE {in_sweep} ORDER BY point_id;
