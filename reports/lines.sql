-- The source lines at which warps wait longest
{need_lines};
SELECT hot.*, trim(text) AS source
FROM (SELECT coalesce(function, name) AS name, file, line, {profile} FROM ({located}) GROUP BY code_id, function, file, line) hot
     LEFT JOIN source_lines USING (file, line)
ORDER BY stall_cycles DESC, name, line LIMIT coalesce(:limit, 20);
