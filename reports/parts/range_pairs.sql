-- Each range's time and energy in the baseline and in the run.
SELECT path, sum(seconds) FILTER (WHERE run_id = :baseline) AS before_s, sum(seconds) FILTER (WHERE run_id = :run) AS after_s,
       sum(energy_j) FILTER (WHERE run_id = :baseline) AS before_j, sum(energy_j) FILTER (WHERE run_id = :run) AS after_j
FROM range_summary WHERE run_id IN (:baseline, :run) GROUP BY path
