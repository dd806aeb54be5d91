-- Two runs by source line, the largest change in stall cycles first
SELECT fail('both runs need traces with line information')
FROM runs WHERE run_id IN (:baseline, :run) AND run_id NOT IN (SELECT run_id FROM instructions i WHERE i.run_id = runs.run_id AND source_line > 0);
{pair_launches};
WITH pairs AS (
    SELECT coalesce(function, name) AS name, source_line AS line,
           sum(warp_insts) FILTER (WHERE run_id = :baseline) AS insts_before, sum(warp_insts) FILTER (WHERE run_id = :run) AS insts_after,
           sum(stall_cycles) FILTER (WHERE run_id = :baseline) AS stalls_before,
           sum(stall_cycles) FILTER (WHERE run_id = :run) AS stalls_after,
           sum(dynamic_energy_j) FILTER (WHERE run_id = :baseline) AS before_j,
           sum(dynamic_energy_j) FILTER (WHERE run_id = :run) AS after_j
    FROM ({code_names}) CROSS JOIN instructions USING (run_id, code_id)
    WHERE :kernel IS NULL OR (run_id, code_id) IN (SELECT run_id, code_id FROM ({compared}))
    GROUP BY 1, 2
)
SELECT name, line, insts_before, insts_after, stalls_before, stalls_after,
       round(100.0 * (stalls_after - stalls_before) / stalls_before, 2) + 0.0 AS stall_percent,
       before_j, after_j, round(100 * (after_j / before_j - 1), 2) + 0.0 AS energy_percent
FROM pairs
ORDER BY abs(coalesce(stalls_after, 0) - coalesce(stalls_before, 0)) DESC,
         abs(coalesce(after_j, 0) - coalesce(before_j, 0)) DESC, name, line
LIMIT coalesce(:limit, -1);
