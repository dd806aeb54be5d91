-- What a sweep's results must be read with: points that have none, and each caveat of the others, once.
WITH points AS MATERIALIZED ({sweep_runs})
SELECT printf('the sweep is partial: %d of its %d points have no result', count(*) - count(run_id), count(*)) AS caveat
FROM points HAVING count(run_id) < count(*)
UNION ALL
SELECT printf('%d of %d points: %s', count(*), (SELECT count(run_id) FROM points), caveat)
FROM points JOIN ({run_caveats}) USING (run_id) GROUP BY caveat
