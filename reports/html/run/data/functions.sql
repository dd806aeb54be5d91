-- The hottest functions, where the trace names functions.
SELECT *
FROM (SELECT code_id, function, {profile}, sum(caused_cycles) AS caused_cycles, {stall_groups}, {is_hot} FROM ({located})
      WHERE EXISTS (SELECT 1 FROM instructions WHERE run_id = :run AND function IS NOT NULL) GROUP BY code_id, function)
WHERE function IS NOT NULL AND is_hot;
