-- The time and energy of each pair of launches, or of the measured regions. It needs {pair_launches}.
SELECT coalesce(after_id, before_id) AS kernel_id, name, a.cycles AS cycles_before, b.cycles AS cycles_after,
       a.seconds AS before_s, b.seconds AS after_s, a.energy_j AS before_j, b.energy_j AS after_j
FROM launch_pairs LEFT JOIN kernels a ON (a.run_id, a.kernel_id) = (:baseline, before_id)
                  LEFT JOIN kernels b ON (b.run_id, b.kernel_id) = (:run, after_id)
WHERE (:kernel IS NULL OR after_id = :kernel) AND NOT {by_region}
UNION ALL
SELECT 1, 'the measured region', a.cycles, b.cycles, a.seconds, b.seconds, a.energy_j, b.energy_j
FROM measured_summary a, measured_summary b WHERE {by_region} AND (a.run_id, b.run_id) = (:baseline, :run)
