-- The distinct kernels, the longest first.
SELECT code_id, name, short_name, (SELECT sum(stall_cycles) FROM instructions i WHERE (i.run_id, i.code_id) = (:run, k.code_id)) AS stall_cycles
FROM (SELECT run_id, code_id, sum(seconds) AS seconds FROM kernels WHERE run_id = :run GROUP BY code_id) k
     JOIN short_names USING (run_id, code_id)
ORDER BY seconds DESC, code_id;
