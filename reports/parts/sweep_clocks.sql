-- Each distinct kernel's launches together at each clock, for every workload and setting of the other keys.
SELECT work, workload, others, point_id, run_id, code_id, count(*) AS launches, k.clock_mhz, voltage,
       iif(regions, v.seconds, sum(k.seconds)) AS seconds, iif(regions, v.energy_j, sum(k.energy_j)) AS energy_j
FROM ({sweep_values}) v CROSS JOIN kernels k USING (run_id)
WHERE key = 'clock.core_mhz' AND coalesce(kernel_id = :kernel, 1) GROUP BY point_id, code_id
