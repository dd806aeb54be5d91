-- The mean power of each run that has intervals, in 1,000 stretches of the longer one's time.
{pair_launches};
WITH spans AS MATERIALIZED (
    SELECT run_id, min(start_s) AS zero_s, max(start_s + seconds) - min(start_s) AS length_s FROM ({compared})
    WHERE run_id IN (SELECT run_id FROM runs WHERE interval_cycles NOTNULL) GROUP BY run_id
)
SELECT run_id, min(start_s) - zero_s AS start_s, max(start_s + seconds) - zero_s AS end_s,
       sum(energy_j) / (max(start_s + seconds) - min(start_s)) AS avg_w
FROM spans CROSS JOIN intervals USING (run_id) WHERE start_s + seconds / 2 BETWEEN zero_s AND zero_s + length_s
GROUP BY run_id, CAST(1000 * (start_s - zero_s) / (SELECT max(length_s) FROM spans) AS INTEGER) ORDER BY run_id, 2;
