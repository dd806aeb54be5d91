-- The columns of the heat maps. The launch or the kernel is NULL where a column has several.
{make_heat_parts};
SELECT column_id, iif(min(kernel_id) = max(kernel_id), kernel_id, NULL) AS kernel_id,
       iif(min(code_id) = max(code_id), code_id, NULL) AS code_id, count(DISTINCT kernel_id) AS launches,
       min(start_s) AS start_s, max(start_s + seconds) AS end_s
FROM heat_parts GROUP BY column_id ORDER BY min(start_s);
