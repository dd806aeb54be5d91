-- Why the run's figures may be off
SELECT caveat FROM ({run_caveats}) WHERE run_id = :run ORDER BY caveat_id;
