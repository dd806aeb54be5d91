-- How far the run's time and watts can be trusted, as phrases.
SELECT iif(time_error > 0, printf('%.1f%% error on %s', time_error, checked_against), 'no measured error') AS time_trust,
       iif(standing = 'validated', coalesce(energies_error, 'compared with measured watts; the error was not recorded'),
           standing || coalesce(iif(standing = 'extrapolated', '; where measured, ', '; ') || energies_error,
                                ', with no measured error')) AS power_trust
FROM (SELECT standing, energies_error, parameters_json ->> '$."model.time_error_percent"' AS time_error,
             parameters_json ->> '$."model.checked_against"' AS checked_against
      FROM runs LEFT JOIN run_inputs USING (run_id) WHERE run_id = :run)
