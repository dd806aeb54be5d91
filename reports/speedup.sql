-- Each design of a sweep against a baseline: geometric-mean speed-up and energy
{need_sweep};
{need_baseline};
SELECT design, is_baseline, workloads, 1 / time_ratio AS speedup, energy_ratio, time_ratio * energy_ratio AS edp_ratio,
       iif(is_baseline, NULL, within_spread) AS within_spread
FROM ({sweep_means}) ORDER BY point_id;
