-- The hottest source lines.
SELECT hot.*, text
FROM (SELECT code_id, function, file, line, {profile}, sum(caused_cycles) AS caused_cycles, {stall_groups}, {is_hot}
      FROM ({located}) GROUP BY code_id, function, file, line) hot
     LEFT JOIN source_lines USING (file, line)
WHERE line IS NOT NULL AND is_hot;
