-- The intervals of each launch, summed over 16,000 equal stretches of the run, with their peaks.
SELECT kernel_id, min(start_s) AS start_s, max(start_s + seconds) AS end_s, sum(cycles) AS cycles,
       max(coalesce(max_w, (SELECT sum(energy_j) FROM intervals WHERE (run_id, start_cycle) = (:run, i.start_cycle)) / seconds)) AS max_w,
       max(1.0 * warp_insts / cycles) AS max_ipc, sum(energy_j) AS energy_j, {group_sums},
       sum(warp_insts) AS issued, sum(thread_insts) AS thread_insts, sum(stall_idle) AS idle, {stall_groups},
       sum(dram_reads) AS dram_reads, sum(dram_writes) AS dram_writes,
       total(fp16_flops) + total(fp32_flops) + total(fp64_flops) + total(tensor_flops) AS flops,
       sum(load_requests) AS load_requests, sum(load_l1_cycles) AS load_l1, sum(load_outbound_cycles) AS load_outbound,
       sum(load_l2_cycles) AS load_l2, sum(load_dram_queue_cycles) AS load_dram_queue, sum(load_dram_cycles) AS load_dram,
       sum(load_return_cycles) AS load_back,
       sum(store_requests) AS store_requests, sum(store_l1_cycles) AS store_l1, sum(store_outbound_cycles) AS store_outbound,
       sum(store_l2_cycles) AS store_l2, sum(store_dram_queue_cycles) AS store_dram_queue, sum(store_dram_cycles) AS store_dram,
       sum(store_return_cycles) AS store_back
FROM intervals i WHERE run_id = :run AND cycles > 0
GROUP BY start_cycle / (SELECT cycles / 16000 + 1 FROM runs WHERE run_id = :run), kernel_id ORDER BY 2, kernel_id;
