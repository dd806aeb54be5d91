-- The hottest instructions.
SELECT *, ({waits_for}) AS waits_for
FROM (SELECT code_id, instruction_id, function, pc, line, instruction, {profile}, sum(caused_cycles) AS caused_cycles, {stall_groups}, {is_hot}
      FROM ({located}) GROUP BY code_id, instruction_id) hot
WHERE is_hot;
