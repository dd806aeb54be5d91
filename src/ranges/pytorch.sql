-- From the JSON of PyTorch's profiler, in ?1: each thread's ranges and launches, in order of time.
-- A kernel's event is on a stream. Its `correlation` leads to the call that launched it, on a thread of the program.
-- Modules are among the Python functions, which `with_stack=True` records. Older releases write other categories.
WITH events AS MATERIALIZED (
    SELECT key, lower(value ->> 'cat') AS category, value ->> 'name' AS name,
           printf('%s %s', value ->> 'pid', value ->> 'tid') AS thread, CAST(value ->> 'ts' AS REAL) AS start,
           CAST(coalesce(value ->> 'dur', 0) AS REAL) AS length, value ->> '$.args.correlation' AS correlation
    FROM json_each(?1, iif(json_type(?1) = 'array', '$', '$.traceEvents')) WHERE type = 'object'
), calls AS MATERIALIZED (
    SELECT correlation, thread, min(start) AS start, length FROM events
    WHERE category IN ('cuda_runtime', 'cuda_driver', 'runtime') GROUP BY correlation
)
SELECT thread, start, length, key, NULL AS launch,
       CASE WHEN name GLOB 'nn.Module: *' THEN substr(name, length('nn.Module: ') + 1)
            WHEN name GLOB 'ProfilerStep#*' THEN 'ProfilerStep'
            ELSE replace(name, 'autograd::engine::evaluate_function: ', '') END
FROM events
WHERE category IN ('cpu_op', 'operator', 'user_annotation') OR category = 'python_function' AND name GLOB 'nn.Module: *'
UNION ALL
SELECT c.thread, c.start, c.length, 1e18, row_number() OVER (ORDER BY coalesce(c.start, k.start), k.start, key) - 1,
       replace(name, ' ', '')
FROM events k LEFT JOIN calls c USING (correlation) WHERE category = 'kernel'
ORDER BY 1, 2, 3 DESC, 4;
