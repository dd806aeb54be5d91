-- What limits each kernel once it has started. The first rank that applies wins, and within it the largest share:
-- 1. a resource is 60% busy; 2. requests queue in the crossbar, L2 or DRAM; 3. half the SMs have no work; 4. the commonest stall,
-- unless 60% of slots issue. A launch that takes half the time is named before it.
-- Where `advise` has tried reliefs, one that saved a tenth of the time comes first, and one that saved none is ruled out.
WITH k AS MATERIALIZED ({loads}),
trials AS MATERIALIZED (
    SELECT code_id, change, description, time_saved_percent / 100 AS saved,
           time_saved_percent > noise_percent AS saves
    FROM advice_trials WHERE run_id = :run AND kind = 'machine' AND change <> 'clock'
), busy(kernel_id, limited_by, relief, share, words) AS (
    SELECT kernel_id, 'DRAM bandwidth', 'dram-bandwidth', dram_use, 'of the data bus is in use' FROM k WHERE dram_use >= 0.6
    UNION ALL SELECT kernel_id, 'L2 bandwidth', 'l2-bandwidth', l2_use, NULL FROM k WHERE l2_use >= iif(queues_at_l2, 0.6, 0.85)
    UNION ALL SELECT kernel_id, 'L1 bandwidth', 'l1-bandwidth', l1_use, NULL FROM k WHERE l1_use >= 0.6
    UNION ALL SELECT kernel_id, 'L1 bandwidth', 'l1-bandwidth', l1_request_use, 'of the requests that it can take' FROM k
              WHERE l1_request_use >= 0.8
    UNION ALL SELECT kernel_id, 'shared-memory bandwidth', 'shared-bandwidth', shared_use, NULL FROM k WHERE shared_use >= 0.6
    UNION ALL SELECT kernel_id, 'integer throughput', 'int-pipe', int_use, NULL FROM k WHERE int_use >= 0.6
    UNION ALL SELECT kernel_id, 'FP32 throughput', 'fp32-pipe', fp32_use, NULL FROM k WHERE fp32_use >= 0.6
    UNION ALL SELECT kernel_id, 'FP64 throughput', 'fp64-pipe', fp64_use, NULL FROM k WHERE fp64_use >= 0.6
    UNION ALL SELECT kernel_id, 'special functions', 'sfu-pipe', sfu_use, NULL FROM k WHERE sfu_use >= 0.6
    UNION ALL SELECT kernel_id, 'tensor throughput', 'tensor-pipe', tensor_use, 'of the half-precision peak rate' FROM k
              WHERE tensor_use >= 0.6
    UNION ALL SELECT kernel_id, 'instruction issue', NULL, issue_use, NULL FROM k WHERE issue_use >= 0.6
), queues(kernel_id, limited_by, relief, share, least, place) AS (
    SELECT kernel_id, 'crossbar bandwidth', 'crossbar-bandwidth', port_wait, 0.25, 'for a port' FROM k
    UNION ALL SELECT kernel_id, iif(atomic_insts, 'atomics', 'L2 bandwidth'), iif(atomic_insts, NULL, 'l2-bandwidth'), l2_wait, 0.5,
                     'at L2' FROM k
    UNION ALL SELECT kernel_id, 'DRAM bandwidth', 'dram-bandwidth', dram_wait, 0.4, 'at DRAM' FROM k
), stalls(kernel_id, limited_by, relief, share, words) AS (
    SELECT kernel_id, 'instruction issue', NULL, warp_insts / slots, 'issue an instruction' FROM k WHERE warp_insts / slots >= 0.6
    UNION ALL SELECT kernel_id, 'DRAM latency', 'dram-latency', stall_dram / slots, 'wait for DRAM' FROM k
    UNION ALL SELECT kernel_id, 'L2 latency', 'l2-latency', stall_l2 / slots, 'wait for L2' FROM k
    UNION ALL SELECT kernel_id, 'L1 latency', 'l1-latency', stall_l1 / slots, 'wait for L1' FROM k
    UNION ALL SELECT kernel_id, name, 'shared-latency', stall_shared / slots, 'wait for ' || name
              FROM (SELECT *, CASE machine WHEN 'pulp' THEN 'TCDM' WHEN 'vortex' THEN 'local memory' ELSE 'shared memory' END AS name FROM k)
    UNION ALL SELECT kernel_id, iif(machine = 'pulp', 'devices', 'memory queues'), NULL, stall_memory_pipe / slots,
                     iif(machine = 'pulp', 'wait for a device', 'find a memory queue full') FROM k
    UNION ALL SELECT kernel_id, 'barriers', NULL, stall_barrier / slots, 'wait at a barrier' FROM k
    UNION ALL SELECT kernel_id, 'instruction fetch', NULL, stall_fetch / slots,
                     iif(machine = 'vortex', 'wait for the next instruction', 'wait after a branch or a miss') FROM k
    UNION ALL SELECT kernel_id, 'execution pipes', NULL, stall_pipe / slots, 'find a pipe busy' FROM k
    UNION ALL SELECT kernel_id, 'dependencies', NULL, stall_result / slots, 'wait for an arithmetic result' FROM k
), candidates(rank, kernel_id, limited_by, relief, share, words) AS (
    SELECT 0, kernel_id, {relieved}, NULL, saved, 'of its time was saved by ' || description
    FROM trials JOIN k USING (code_id) WHERE saves AND saved >= 0.1
    UNION ALL SELECT 1, * FROM busy
    UNION ALL SELECT 2, kernel_id, limited_by, relief, share, 'of a request''s time is a wait ' || place
              FROM queues JOIN k USING (kernel_id)
              WHERE share >= least AND stall_l2 + stall_dram + stall_memory_pipe >= 0.3 * slots
                 OR share >= 0.25 AND active_sms <= sms / 2.0 AND grid >= sms -- the blocks have ended, but their stores have not
    UNION ALL SELECT 3, kernel_id, 'parallelism', NULL, min(0.99, 1 - active_sms / sms), 'of the chip has no work' FROM k
              WHERE active_sms <= sms / 2.0
    UNION ALL SELECT 4, * FROM stalls WHERE share >= 0.3
    UNION ALL SELECT 5, kernel_id, 'no one thing', NULL, share, words FROM stalls WHERE share > 0
), winners AS (
    SELECT kernel_id, rank, limited_by, share, words, max(share - 1000 * rank) FROM candidates
    WHERE relief IS NULL OR (kernel_id, relief) NOT IN (SELECT kernel_id, change FROM trials JOIN k USING (code_id) WHERE NOT saves)
    GROUP BY kernel_id
), rivals AS (
    SELECT kernel_id, b.limited_by AS rival, min(1, max(b.share)) AS rival_share FROM busy b JOIN winners w USING (kernel_id)
    WHERE rank = 1 AND b.limited_by <> w.limited_by AND b.share >= 0.9 * w.share GROUP BY kernel_id
)
SELECT kernel_id, iif(launch_percent >= 50, 'launch', limited_by) AS limited_by,
       printf('Limited by %s%s%s: %d%% %s%s%s.',
              iif(launch_percent >= 50, printf('its launch (%.0f%% of the time), then by ', launch_percent), ''),
              limited_by, ' and ' || rival || ' together', min(100, round(100 * share)),
              iif(rank >= 4, iif(machine = 'pulp', 'of the cores'' cycles ', 'of occupied scheduler slots '), ''),
              coalesce(words, 'of the peak rate'),
              CASE WHEN rank = 0 THEN NULL
                   WHEN rival NOTNULL THEN printf(', and %.0f%% of the other''s', 100 * rival_share)
                   WHEN limited_by = 'DRAM bandwidth' THEN printf(', moving %.*f GB/s', dram_gb_s < 10, dram_gb_s)
                   WHEN limited_by IN ('L1 bandwidth', 'memory queues', 'crossbar bandwidth') AND sectors > 0
                       THEN printf(', at %.1f %s per request', sectors, iif(machine = 'nvidia', 'sectors', 'lines'))
                   WHEN (limited_by LIKE 'shared%' OR limited_by = 'local memory') AND conflict_percent >= 1
                       THEN printf(', and bank conflicts are %.0f%% of its passes', conflict_percent)
                   WHEN rank = 3 AND machine = 'nvidia'
                       THEN printf(', with %,d block%s for %d SMs', grid, iif(grid = 1, '', 's'), sms)
                   WHEN rank >= 4 AND machine <> 'pulp'
                       THEN printf(', with %.1f warps per %s', warps, iif(machine = 'nvidia', 'SM', 'core'))
              END) AS finding
FROM winners JOIN k USING (kernel_id) LEFT JOIN rivals USING (kernel_id)
