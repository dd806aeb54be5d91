-- The cells of the SMs' heat map.
{make_heat_parts};
WITH cells AS (
    SELECT c.*, sm, dynamic_energy_j, warp_insts, thread_insts, resident_warp_cycles
    FROM heat_parts c CROSS JOIN kernel_sms USING (kernel_id) WHERE run_id = :run AND start_cycle IS NULL
    UNION ALL
    SELECT c.*, sm, dynamic_energy_j, warp_insts, thread_insts, resident_warp_cycles
    FROM heat_parts c CROSS JOIN interval_sms USING (start_cycle) WHERE run_id = :run
)
SELECT column_id, sm AS unit, total(warp_insts) / column_cycles AS ipc, total(resident_warp_cycles) / column_cycles AS warps,
       total(thread_insts) / sum(warp_insts) AS lanes, sum(dynamic_energy_j) / column_seconds AS dynamic_w
FROM cells GROUP BY column_id, sm;
