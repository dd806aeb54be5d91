-- What `limits` judges: each launch, or else the regions that a PULP program measured.
SELECT kernel_id, code_id, cycles, launch_cycles, working_cycles, seconds, grid_x * grid_y * grid_z AS grid, {counter_columns}
FROM ({launches}) WHERE NOT EXISTS (SELECT 1 FROM region_totals WHERE run_id = :run)
UNION ALL
SELECT 1, (SELECT code_id FROM kernels WHERE run_id = :run), sum(cycles), 0, total(cycles), NULL, 1, {counter_sums} FROM region_totals WHERE run_id = :run HAVING count(*)
