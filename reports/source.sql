-- The profile beside your source, line by line; needs --source
SELECT fail('give the source file with --source FILE') WHERE NOT EXISTS (SELECT 1 FROM source_lines);
{need_lines};
WITH profile AS MATERIALIZED (SELECT file, line, {profile} FROM ({located}) GROUP BY file, line),
spans AS (
    SELECT file, substr(file, length(rtrim(file, replace(file, '/', ''))) + 1) AS base_name, min(line) AS first, max(line) AS last
    FROM profile GROUP BY file
)
SELECT iif((SELECT count(*) FROM spans other WHERE other.base_name = spans.base_name) = 1, base_name, file) AS file, line,
       warp_insts, stall_percent AS "stall%", main_stall, caused_percent AS "caused%", energy_percent AS "energy%",
       sectors_per_request AS sectors, bank_conflicts AS conflicts, text AS source
FROM spans JOIN source_lines USING (file) LEFT JOIN profile USING (file, line)
WHERE line BETWEEN first AND last ORDER BY spans.file, line;
