-- The launches of the baseline and the run: all, or the run's --kernel and its partner. It needs {pair_launches}.
SELECT * FROM kernels
WHERE run_id IN (:baseline, :run)
  AND (:kernel IS NULL OR kernel_id = iif(run_id = :run, :kernel, (SELECT before_id FROM launch_pairs WHERE after_id = :kernel)))
