-- Each kernel's loads and stores beyond L1, by the cycles that they took.
SELECT code_id, from_cycles, until_cycles, sum(iif(kind = 'load', requests, 0)) AS loads, sum(iif(kind = 'store', requests, 0)) AS stores
FROM kernels CROSS JOIN latencies USING (run_id, kernel_id) WHERE run_id = :run GROUP BY from_cycles, code_id ORDER BY from_cycles;
