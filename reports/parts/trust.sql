-- How far the run's time and watts can be trusted, as phrases.
SELECT iif(time_error > 0, printf('mean error %.1f%% against %s', time_error, checked_against), 'no measured error') AS time_trust,
       CASE standing WHEN 'validated' THEN 'checked against measured watts'
                     WHEN 'extrapolated' THEN 'extrapolated, with no measured error here'
                     ELSE 'uncalibrated, with no measured error' END AS power_trust
FROM (SELECT standing, parameters_json ->> '$."model.time_error_percent"' AS time_error,
             parameters_json ->> '$."model.checked_against"' AS checked_against
      FROM runs LEFT JOIN run_inputs USING (run_id) WHERE run_id = :run)
