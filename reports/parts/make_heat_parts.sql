-- Makes the table heat_parts: the stretches for which the run has each SM's counters, each in a column of the heat maps.
-- They are its intervals if it kept those by SM, in 96 stretches of time, which are split between launches if there
-- are few. Otherwise they are its launches, less their launch cycles: a column each, or else for each of 96 kernels.
CREATE TEMP TABLE IF NOT EXISTS heat_parts AS
WITH detailed AS MATERIALIZED (
    SELECT kernel_id, code_id, start_s, working_cycles, working_cycles * seconds / cycles AS working_s, count(*) OVER () AS launches,
           sum(seconds) OVER (PARTITION BY code_id) AS code_s
    FROM ({detailed}) WHERE NOT EXISTS (SELECT 1 FROM interval_sms WHERE run_id = :run)
), parts AS (
    SELECT iif(launches <= 96, row_number() OVER (), dense_rank() OVER (ORDER BY code_s DESC, code_id)) AS column_id,
           NULL AS start_cycle, kernel_id, code_id, start_s, working_s AS seconds, working_cycles AS cycles
    FROM detailed
    UNION ALL
    SELECT -1 - 100 * (96 * i.start_cycle / r.cycles) - iif(r.kernels <= 96, min(kernel_id), 0), i.start_cycle, kernel_id, code_id,
           i.start_s, i.seconds, i.cycles
    FROM runs r CROSS JOIN intervals i USING (run_id) CROSS JOIN kernels USING (run_id, kernel_id)
    WHERE run_id = :run AND EXISTS (SELECT 1 FROM interval_sms WHERE run_id = :run) GROUP BY i.start_cycle
)
SELECT *, sum(cycles) OVER same AS column_cycles, sum(seconds) OVER same AS column_seconds
FROM parts WHERE column_id <= 96 WINDOW same AS (PARTITION BY column_id)
