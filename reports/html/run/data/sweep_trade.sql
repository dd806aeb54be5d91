-- Its points, and which are on the Pareto front.
SELECT place, workload, design, run_id, time, energy, on_front, spread AS spread_percent, area AS area_mm2
FROM ({sweep_trade}) WHERE {in_sweep} ORDER BY place, point_id;
