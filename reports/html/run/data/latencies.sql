-- Each kernel's loads and stores beyond L1, by the cycles that they took.
SELECT code_id, from_cycles, until_cycles, sum(iif(kind = 'load', requests, 0)) AS loads, sum(iif(kind = 'store', requests, 0)) AS stores
FROM kernels k CROSS JOIN latencies l ON l.run_id = k.run_id AND l.kernel_id = coalesce(k.reused_from, k.kernel_id)
WHERE k.run_id = :run GROUP BY from_cycles, code_id ORDER BY from_cycles;
