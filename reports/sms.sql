-- Each SM's or core's work, divergence, main stall and dynamic energy
{need_detail};
SELECT sm, sum(blocks) AS blocks, sum(active_sm_cycles) AS active_cycles, sum(warp_insts) AS warp_insts,
       round(total(warp_insts) / sum(active_sm_cycles), 3) AS active_ipc,
       round(total(resident_warp_cycles) / sum(active_sm_cycles), 1) AS resident_warps,
       round(total(thread_insts) / sum(warp_insts), 1) AS active_lanes,
       round(100.0 * sum(l1_read_hits) / sum(l1_read_hits + l1_read_merges + l1_read_misses), 1) AS l1_read_hit_percent,
       {main_stall} AS main_stall, sum(dynamic_energy_j) AS dynamic_energy_j
FROM kernel_sms WHERE run_id = :run AND kernel_id = coalesce(:kernel, kernel_id) GROUP BY sm ORDER BY sm;
