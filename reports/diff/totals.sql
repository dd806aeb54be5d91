-- The totals of two runs, or of the regions that their programs measured
{pair_launches};
WITH launches AS MATERIALIZED (
    SELECT run_id, iif(:kernel IS NULL, r.cycles, k.cycles) AS cycles, iif(:kernel IS NULL, r.seconds, k.seconds) AS seconds,
           k.warp_insts, k.energy_j, 100 * launch_s / k.seconds AS launch_percent, profiler_s, profiler_j
    FROM (SELECT run_id, sum(cycles) AS cycles, sum(seconds) AS seconds, sum(warp_insts) AS warp_insts,
                 sum(energy_j) AS energy_j, {launch_costs}
          FROM ({compared}) JOIN ({own_launch}) USING (run_id) GROUP BY run_id) k JOIN runs r USING (run_id)
), scope AS MATERIALIZED (
    SELECT run_id, cycles, seconds, warp_insts, energy_j FROM launches WHERE NOT {by_region}
    UNION ALL
    SELECT run_id, cycles, seconds, warp_insts, energy_j FROM measured_summary WHERE {by_region} AND run_id IN (:baseline, :run)
), totals(run_id, position, total, value) AS (
    SELECT run_id, 1, 'cycles', cycles FROM scope
    UNION ALL SELECT run_id, 2, 'seconds', seconds FROM scope
    UNION ALL SELECT run_id, 3, 'warp_insts', warp_insts FROM scope
    UNION ALL SELECT run_id, 4, 'avg_w', energy_j / seconds FROM scope
    UNION ALL SELECT run_id, 5, 'energy_j', energy_j FROM scope
    UNION ALL SELECT run_id, 6, 'launch_percent', round(launch_percent, 1) FROM launches
              WHERE (SELECT max(launch_percent) FROM launches) > 0
    UNION ALL SELECT run_id, 7, 'alone_s', seconds - profiler_s FROM launches WHERE (SELECT max(profiler_s) FROM launches) > 0
    UNION ALL SELECT run_id, 8, 'alone_j', energy_j - profiler_j FROM launches WHERE (SELECT max(profiler_s) FROM launches) > 0
    UNION ALL SELECT run_id, 9, 'with_start_up_s', seconds FROM launches WHERE {by_region}
    UNION ALL SELECT run_id, 10, 'with_start_up_j', energy_j FROM launches WHERE {by_region}
)
SELECT total, a.value AS before, b.value AS after, round(100.0 * (b.value - a.value) / a.value, 2) + 0.0 AS change_percent,
       (SELECT 'within the spread' FROM ({time_change})
        WHERE abs(time_percent) <= spread AND position <= 2 AND :kernel IS NULL) AS remark
FROM totals a JOIN totals b USING (position, total) WHERE a.run_id = :baseline AND b.run_id = :run ORDER BY position;
