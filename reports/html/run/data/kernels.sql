-- Every launch.
SELECT kernel_id, code_id, CAST(stream AS TEXT) AS stream, start_s, start_s + seconds AS end_s, seconds, cycles, launch_cycles,
       1.0 * warp_insts / cycles AS ipc, 100 * achieved_occupancy AS occupancy_percent, energy_j / seconds AS avg_w, max_w,
       energy_j, limited_by, finding, path, reused_from, clock_mhz
FROM ({launches}) LEFT JOIN ({limits}) USING (kernel_id) LEFT JOIN kernel_ranges USING (run_id, kernel_id) ORDER BY kernel_id;
