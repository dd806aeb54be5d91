-- What to change, best first: the time and energy that each change saved when `warpwatt advise` tried it
SELECT fail('this run has no advice; make one that has with `warpwatt advise TRACE`')
FROM runs WHERE run_id = :run AND NOT EXISTS (SELECT 1 FROM advice_trials WHERE run_id = :run);
SELECT kernel, change, CASE WHEN pc IS NOT NULL THEN printf('%04x', pc) END AS pc, source_line, opcode,
       round(time_saved_percent, 1) AS time_saved_percent, round(energy_saved_percent, 1) AS energy_saved_percent,
       round(program_saved_percent, 1) AS program_saved_percent, replace(options, '--change ', '') AS argument
FROM advice
WHERE run_id = :run AND (:kernel IS NULL OR code_id IN (SELECT code_id FROM kernels WHERE run_id = :run AND kernel_id = :kernel))
ORDER BY seconds_saved DESC, joules_saved DESC, trial_id LIMIT coalesce(:limit, -1);
