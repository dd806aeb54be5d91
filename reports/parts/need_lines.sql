{need_profile};
SELECT fail('this run has no source lines; ' || CASE machine
            WHEN 'nvidia' THEN 'trace with line information, or give --listing with the output of nvdisasm -g'
            WHEN 'pulp' THEN 'build the program with -g, and let GVSOC load its debug information'
            ELSE 'its log has none, but `report instructions` has each PC' END)
FROM runs
WHERE run_id = :run AND NOT EXISTS (SELECT 1 FROM instructions WHERE run_id = :run AND source_line > 0)
      AND NOT EXISTS (SELECT 1 FROM listing)
