-- The counters of the run and its baseline. `counter` is the column, and `name` what it is called: a module's differ.
SELECT run_id, counter, counter AS name, unit, meaning FROM runs CROSS JOIN counters
WHERE run_id IN (:baseline, :run) AND counter NOT GLOB 'module_[1-8]'
UNION ALL SELECT run_id, place, counter, unit, meaning FROM module_counters WHERE run_id IN (:baseline, :run)
