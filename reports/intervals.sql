-- Power, energy and IPC in each interval
SELECT start_cycle, cycles, start_s, seconds, min(kernel_id) AS kernel_id, 1.0 * sum(warp_insts) / cycles AS ipc,
       sum(energy_j) / seconds AS total_w, sum(energy_j) AS energy_j,
       coalesce(min(min_w), sum(energy_j) / seconds) AS min_w, coalesce(max(max_w), sum(energy_j) / seconds) AS max_w
FROM intervals WHERE run_id = :run AND kernel_id = coalesce(:kernel, kernel_id)
GROUP BY start_cycle ORDER BY start_cycle;
