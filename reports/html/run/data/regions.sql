-- The first 1,000 of the stretches that a PULP program measured, a row for each core.
SELECT region, sm, cycles, warp_insts, active_sm_cycles, external_loads, tcdm_wait_cycles, load_stall_cycles, fetch_miss_cycles
FROM regions WHERE run_id = :run AND external_loads IS NOT NULL ORDER BY region, sm LIMIT 1000;
