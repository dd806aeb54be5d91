-- The cycles that a launch takes on each run's GPU when no profiler watches.
SELECT run_id, parameters_json ->> '$."launch.repeat_latency_cycles"' AS own_launch_cycles
FROM runs LEFT JOIN run_inputs USING (run_id) WHERE run_id IN (:baseline, :run) LIMIT -1
