-- The change in time from the baseline to the run, and the larger of their spreads, in percent.
SELECT 100 * (sum(seconds * (run_id = :run)) / sum(seconds * (run_id = :baseline)) - 1) AS time_percent, max(spread_percent) AS spread
FROM runs WHERE run_id IN (:baseline, :run)
