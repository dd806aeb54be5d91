-- Each kernel's cycles, instructions, power and what limits it
SELECT kernel_id, name, cycles, launch_cycles, seconds, warp_insts, thread_insts, 1.0 * warp_insts / cycles AS ipc,
       energy_j / seconds AS avg_w, energy_j, limited_by, clock_mhz
FROM ({launches}) LEFT JOIN ({limits}) USING (kernel_id) ORDER BY kernel_id;
