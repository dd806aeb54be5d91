-- Makes the table launch_pairs, of the launches that answer to each other in the baseline and the run.
-- The n-th launch of a name pairs with its n-th; if the runs share no name, launches pair in order. But --kernels
-- leaves launches out. So if the runs share launches of one trace, or one has all of the other's, they pair by place.
CREATE TEMP TABLE IF NOT EXISTS launch_pairs AS
WITH traces AS MATERIALIZED (
    SELECT (SELECT trace_identity FROM runs WHERE run_id = :baseline) = trace_identity AS same_trace FROM runs WHERE run_id = :run
), launches AS MATERIALIZED (
    SELECT run_id, kernel_id, name, iif(same_trace, coalesce(position, traced_id), traced_id) AS place
    FROM traces, ({code_names}) JOIN kernels USING (run_id, code_id) WHERE run_id IN (:baseline, :run)
), places AS (
    SELECT max(run_id = :baseline) AS before, max(run_id = :run) AS after FROM launches GROUP BY name, place
), rule AS MATERIALIZED (
    SELECT EXISTS (SELECT 1 FROM launches GROUP BY name HAVING max(run_id = :baseline) AND max(run_id = :run)) AS by_name,
           min(before) OR min(after) OR same_trace AND max(before AND after) AS by_place
    FROM traces, places
), keyed AS (
    SELECT run_id, kernel_id, name, iif(by_name, name, '') AS name_key, iif(by_place, place, 0) AS place_key FROM rule, launches
)
SELECT max(kernel_id) FILTER (WHERE run_id = :baseline) AS before_id, max(kernel_id) FILTER (WHERE run_id = :run) AS after_id,
       coalesce(max(name) FILTER (WHERE run_id = :run), name) AS name
FROM (SELECT *, row_number() OVER (PARTITION BY run_id, name_key, place_key ORDER BY kernel_id) AS occurrence FROM keyed)
GROUP BY name_key, place_key, occurrence
