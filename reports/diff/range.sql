-- Two runs by range, the largest change first
SELECT fail(printf('run %d has no ranges; add them with `warpwatt ranges FILE --run %d`', run_id, run_id))
FROM runs r WHERE run_id IN (:baseline, :run) AND NOT EXISTS (SELECT 1 FROM kernel_ranges WHERE run_id = r.run_id);
SELECT path, before_s, after_s, round(100 * (after_s / before_s - 1), 2) + 0.0 AS time_percent,
       before_j, after_j, round(100 * (after_j / before_j - 1), 2) + 0.0 AS energy_percent
FROM ({range_pairs})
ORDER BY abs(coalesce(after_s, 0) - coalesce(before_s, 0)) DESC, abs(coalesce(after_j, 0) - coalesce(before_j, 0)) DESC, path
LIMIT coalesce(:limit, -1);
