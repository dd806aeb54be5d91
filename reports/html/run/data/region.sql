-- The regions that a PULP program measured, as one, with the sums of pieces.sql.
WITH sums AS MATERIALIZED (
    SELECT min(start_cycle) AS first_cycle, max(start_cycle + cycles) AS end_cycle, {counter_sums}
    FROM region_totals WHERE run_id = :run HAVING count(*)
), groups AS (
    SELECT coalesce(group_id, 8) AS group_id, joules * {counter_value} AS part_j
    FROM sums, price_terms JOIN components USING (run_id, component_id) LEFT JOIN component_groups USING (run_id, group_name)
    WHERE run_id = :run AND price_id = 1
), energies AS (
    SELECT total(part_j * (group_id = 1)) AS group1_j, total(part_j * (group_id = 2)) AS group2_j,
           total(part_j * (group_id = 3)) AS group3_j, total(part_j * (group_id = 4)) AS group4_j,
           total(part_j * (group_id = 5)) AS group5_j, total(part_j * (group_id = 6)) AS group6_j,
           total(part_j * (group_id = 7)) AS group7_j, total(part_j * (group_id = 8)) AS group8_j
    FROM groups
)
SELECT first_cycle * m.seconds / m.cycles AS start_s, end_cycle * m.seconds / m.cycles AS end_s, m.seconds, m.cycles, m.energy_j,
       energies.*, sums.warp_insts AS issued, stall_idle AS idle, {stall_groups}
FROM sums, energies, measured_summary m WHERE m.run_id = :run HAVING count(*);
