-- Each range, if both runs have ranges.
SELECT * FROM ({range_pairs})
WHERE :kernel IS NULL AND (SELECT count(DISTINCT run_id) FROM kernel_ranges WHERE run_id IN (:baseline, :run)) = 2;
