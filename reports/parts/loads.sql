-- How busy each resource is in each of {judged}, as a share of its peak in the cycles after the launch; and its stalls.
SELECT kernel_id, code_id, 100.0 * launch_cycles / k.cycles AS launch_percent, sms, grid, machine,
       active_sm_cycles / working_cycles AS active_sms, 1.0 * resident_warp_cycles / active_sm_cycles AS warps,
       dram_busy_cycles / working_cycles / channels AS dram_use,
       (dram_reads + dram_writes) * sector_bytes / (working_cycles * k.seconds / k.cycles) / 1e9 AS dram_gb_s,
       (l2_read_hits + l2_read_merges + l2_read_misses + l2_write_hits + l2_write_merges + l2_write_misses)
           * sector_bytes / working_cycles / l2_bytes_per_cycle AS l2_use,
       load_l2_cycles + store_l2_cycles > 1.5 * idle_l2_cycles * (load_requests + store_requests) AS queues_at_l2,
       crossbar_stalls / request_cycles AS port_wait, (load_dram_queue_cycles + store_dram_queue_cycles) / request_cycles AS dram_wait,
       (load_l2_cycles + store_l2_cycles - idle_l2_cycles * (load_requests + store_requests)) / request_cycles AS l2_wait,
       atomic_insts,
       1.0 * l1_sectors * sector_bytes / l1_bytes_per_cycle / working_cycles / sms AS l1_use,
       l1_requests * l1_interval_cycles / working_cycles / sms AS l1_request_use,
       1.0 * l1_sectors / l1_requests AS sectors,
       iif(machine = 'nvidia', shared_passes * shared_pass_cycles / working_cycles / sms, NULL) AS shared_use,
       100.0 * shared_bank_conflicts / shared_passes AS conflict_percent,
       int_lanes / working_cycles / sms / int_width AS int_use,
       (fp32_flops - fp_mul_lanes) / working_cycles / sms / fp32_width AS fp32_use,
       (dp_lanes + dp_mul_lanes) / working_cycles / sms / fp64_width AS fp64_use,
       (sqrt_lanes + log_lanes + sin_lanes + exp_lanes) / working_cycles / sms / sfu_width AS sfu_use,
       tensor_flops / working_cycles / sms / tensor_width / 2 AS tensor_use,
       k.warp_insts / working_cycles / sms / schedulers_per_sm AS issue_use,
       1.0 * sm_cycles * schedulers_per_sm - stall_idle AS slots, k.warp_insts,
       stall_dram, stall_l2, stall_l1, stall_shared, stall_memory_pipe, stall_barrier, stall_fetch, stall_pipe,
       stall_int + stall_fp + coalesce(stall_fp64, 0) + coalesce(stall_sfu, 0) + coalesce(stall_tensor, 0) AS stall_result
FROM ({machine}) CROSS JOIN (
    SELECT *, 1.0 * load_l1_cycles + load_outbound_cycles + load_l2_cycles + load_dram_queue_cycles + load_dram_cycles
              + load_return_cycles + store_l1_cycles + store_outbound_cycles + store_l2_cycles + store_dram_queue_cycles
              + store_dram_cycles + store_return_cycles AS request_cycles
    FROM ({judged})) k
