-- The baseline and then the run.
SELECT run_id, label, trace, model, energies, options, machine
FROM run_summary JOIN (SELECT run_id, options, machine FROM runs) USING (run_id),
     (SELECT 1 AS side, :baseline AS id UNION ALL SELECT 2, :run) WHERE run_id = id ORDER BY side;
