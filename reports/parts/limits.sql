-- What limits each kernel once it has started. The first rank that applies wins, and within it the largest share:
-- 1. a resource is 60% busy; 2. half the SMs have no work; 3. the commonest stall, unless 60% of slots issue.
-- A launch that takes half the time is named before it.
WITH k AS MATERIALIZED (
    SELECT kernel_id, 100.0 * launch_cycles / k.cycles AS launch_percent, sms, grid, machine,
           iif(machine = 'nvidia', 'SM', 'core') AS core,
           active_sm_cycles / working_cycles AS active_sms, 1.0 * resident_warp_cycles / active_sm_cycles AS warps,
           dram_busy_cycles / working_cycles / channels AS dram_use,
           (dram_reads + dram_writes) * sector_bytes / (working_cycles * k.seconds / k.cycles) / 1e9 AS dram_gb_s,
           (l2_read_hits + l2_read_merges + l2_read_misses + l2_write_hits + l2_write_merges + l2_write_misses)
               * sector_bytes / working_cycles / l2_bytes_per_cycle AS l2_use,
           1.0 * l1_sectors * sector_bytes / l1_bytes_per_cycle / working_cycles / sms AS l1_use,
           1.0 * l1_sectors / l1_requests AS sectors,
           iif(machine = 'nvidia', shared_passes / working_cycles / sms, NULL) AS shared_use,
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
    FROM ({machine}) CROSS JOIN ({judged}) k
), candidates(kernel_id, rank, limited_by, share, words) AS (
    SELECT kernel_id, 1, 'DRAM bandwidth', dram_use, 'of the data bus is in use' FROM k
    UNION ALL SELECT kernel_id, 1, 'L2 bandwidth', l2_use, 'of the peak rate' FROM k
    UNION ALL SELECT kernel_id, 1, 'L1 bandwidth', l1_use, 'of the peak rate' FROM k
    UNION ALL SELECT kernel_id, 1, 'shared-memory bandwidth', shared_use, 'of the peak rate' FROM k
    UNION ALL SELECT kernel_id, 1, 'integer throughput', int_use, 'of the peak rate' FROM k
    UNION ALL SELECT kernel_id, 1, 'FP32 throughput', fp32_use, 'of the peak rate' FROM k
    UNION ALL SELECT kernel_id, 1, 'FP64 throughput', fp64_use, 'of the peak rate' FROM k
    UNION ALL SELECT kernel_id, 1, 'special functions', sfu_use, 'of the peak rate' FROM k
    UNION ALL SELECT kernel_id, 1, 'tensor throughput', tensor_use, 'of the half-precision peak rate' FROM k
    UNION ALL SELECT kernel_id, 1, 'instruction issue', issue_use, 'of the peak rate' FROM k
    UNION ALL SELECT kernel_id, 2, 'parallelism', 1 - active_sms / sms, 'of the chip has no work' FROM k
    UNION ALL SELECT kernel_id, 3, 'instruction issue', warp_insts / slots, 'issue an instruction' FROM k
              WHERE warp_insts / slots >= 0.6
    UNION ALL SELECT kernel_id, 3, 'DRAM latency', stall_dram / slots, 'wait for DRAM' FROM k
    UNION ALL SELECT kernel_id, 3, 'L2 latency', stall_l2 / slots, 'wait for L2' FROM k
    UNION ALL SELECT kernel_id, 3, 'L1 latency', stall_l1 / slots, 'wait for L1' FROM k
    UNION ALL SELECT kernel_id, 3, iif(machine = 'pulp', 'TCDM', 'shared memory'), stall_shared / slots, 'wait for it' FROM k
    UNION ALL SELECT kernel_id, 3, 'memory queues', stall_memory_pipe / slots, 'find them full' FROM k WHERE machine <> 'pulp'
    UNION ALL SELECT kernel_id, 3, 'devices', stall_memory_pipe / slots, 'wait for one' FROM k WHERE machine = 'pulp'
    UNION ALL SELECT kernel_id, 3, 'barriers', stall_barrier / slots, 'wait at one' FROM k
    UNION ALL SELECT kernel_id, 3, 'instruction fetch', stall_fetch / slots,
                     iif(machine = 'vortex', 'wait for the next instruction', 'wait after a branch or a miss') FROM k
    UNION ALL SELECT kernel_id, 3, 'execution pipes', stall_pipe / slots, 'find one busy' FROM k
    UNION ALL SELECT kernel_id, 3, 'dependencies', stall_result / slots, 'wait for an arithmetic result' FROM k
), winners AS (
    SELECT kernel_id, rank, limited_by, min(iif(rank = 2, 99, 100), round(100 * share)) AS percent, words, max(share - 1000 * rank)
    FROM candidates WHERE share >= CASE rank WHEN 1 THEN 0.6 WHEN 2 THEN 0.5 ELSE 0 END GROUP BY kernel_id
)
SELECT kernel_id, iif(launch_percent >= 50, 'launch', limited_by) AS limited_by,
       printf('Limited by %s%s: %d%% %s%s%s.',
              iif(launch_percent >= 50, printf('its launch (%.0f%% of the time), then by ', launch_percent), ''),
              limited_by, percent,
              iif(rank = 3, iif(machine = 'pulp', 'of the cores'' cycles ', 'of occupied scheduler slots '), ''), words,
              CASE WHEN limited_by = 'DRAM bandwidth' THEN printf(', moving %.*f GB/s', dram_gb_s < 10, dram_gb_s)
                   WHEN limited_by IN ('L1 bandwidth', 'memory queues') AND sectors > 0
                       THEN printf(', at %.1f sectors per request', sectors)
                   WHEN limited_by LIKE 'shared%' AND conflict_percent >= 1
                       THEN printf(', and bank conflicts are %.0f%% of its passes', conflict_percent)
                   WHEN rank = 2 AND machine = 'nvidia'
                       THEN printf(', with %,d block%s for %d SMs', grid, iif(grid = 1, '', 's'), sms)
                   WHEN rank = 3 AND machine <> 'pulp' THEN printf(', with %.1f warps per %s', warps, core)
              END) AS finding
FROM winners JOIN k USING (kernel_id)
