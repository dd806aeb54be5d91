-- Every run's caveats, after one that says whether the run is partial.
SELECT run_id, 0 AS caveat_id,
       iif(finished, 'the run is partial, so its figures cover only part of its trace',
           'the run is partial, as it was killed or is still being written') AS caveat
FROM runs WHERE status <> 'complete'
UNION ALL SELECT run_id, caveat_id, caveat FROM caveats
