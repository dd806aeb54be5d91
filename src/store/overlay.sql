-- A reader of an older file has made this build's tables as empty temporary ones, which hide the file's own.
-- This query gives the statements that join the two. A table that lacks columns is seen through a view; or, if it has
-- row ids, which a view cannot show, it is small and is copied.

WITH tables AS (
    SELECT t.name, t.sql LIKE '%WITHOUT ROWID' AS is_large, count(*) = count(o.name) AS is_whole, count(o.name) AS exists_too,
           group_concat(iif(o.name ISNULL, coalesce(c.dflt_value, 'NULL') || ' AS ', '') || printf('"%w"', c.name)) AS cells,
           group_concat(printf('"%w"', c.name)) AS names
    FROM sqlite_temp_schema t CROSS JOIN pragma_table_info(t.name, 'temp') c
         LEFT JOIN (SELECT s.name AS table_name, i.name FROM sqlite_schema s, pragma_table_info(s.name, 'main') i
                    WHERE s.type = 'table') o ON o.table_name = t.name AND o.name = c.name
    WHERE t.type = 'table' AND t.name NOT IN ('counters', 'sqlite_sequence') GROUP BY t.name
)
SELECT group_concat(CASE
    WHEN is_whole THEN printf('DROP TABLE temp.%s;', name)
    WHEN is_large THEN printf('DROP TABLE temp.%s; CREATE TEMP VIEW %s AS SELECT %s FROM main.%s;', name, name, cells, name)
    ELSE printf('INSERT INTO temp.%s (rowid, %s) SELECT rowid, %s FROM main.%s;', name, names, cells, name) END, ' ')
FROM tables WHERE exists_too;
