SELECT fail('this run has no ranges; add them with `warpwatt ranges FILE`, or mark them in the program with NVTX')
WHERE NOT EXISTS (SELECT 1 FROM kernel_ranges WHERE run_id = :run)
