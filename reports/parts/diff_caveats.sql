-- What a comparison must be read with. It needs {pair_launches}.
SELECT * FROM (SELECT printf('%s %s: %s', iif(count(*) > 1, 'runs', 'run'), group_concat(run_id, ' and '), caveat) AS caveat
               FROM ({run_caveats}) WHERE run_id IN (:baseline, :run) GROUP BY caveat ORDER BY min(caveat_id), min(run_id))
UNION ALL
SELECT printf('only %d of run %d''s %d launches and run %d''s %d pair up, so the totals are of different work',
              count(before_id + after_id), :baseline, count(before_id), :run, count(after_id))
FROM launch_pairs WHERE :kernel IS NULL HAVING count(before_id + after_id) < count(*)
UNION ALL
SELECT printf('run %d has no totals of a measured region, so start-up code is compared too', run_id) FROM runs
WHERE run_id IN (:baseline, :run) AND run_id NOT IN (SELECT run_id FROM region_totals)
  AND EXISTS (SELECT 1 FROM regions JOIN runs USING (run_id) WHERE run_id IN (:baseline, :run) AND machine = 'pulp')
UNION ALL
SELECT printf('the change in time, %+.2f%%, lies within the spread of %.2f%% that chance alone gives', time_percent, spread)
FROM ({time_change}) WHERE abs(time_percent) <= spread
