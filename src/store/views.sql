-- The views, made anew whenever the layout changes.
-- `{value SCOPE}` stands for the column of the wide row that the column `counter` names.
-- `{module value}` stands for the column that the column `place` of module_counters names.
-- `{swept keys}` stands for one column for each key that a sweep has set.
-- Keep to old syntax: a client that cannot parse one view cannot open the file.
-- CROSS JOIN keeps the wide table in the outer loop, so that each of its rows is decoded once.

DROP VIEW IF EXISTS run_summary;
CREATE VIEW run_summary AS
SELECT run_id, label, status, model, energies, standing, kernels, cycles, reported_cycles, seconds, warp_insts,
       thread_insts, energy_j / seconds AS avg_w, min_w, max_w, energy_j, trace, created,
       (SELECT count(*) FROM caveats c WHERE c.run_id = runs.run_id) AS caveats,
       tolerance_percent, error_bound_percent, spread_percent, area_mm2, energies_error,
       (SELECT nullif(json_extract(parameters_json, '$."model.time_error_percent"'), 0) FROM run_inputs i
        WHERE i.run_id = runs.run_id) AS time_error_percent
FROM runs;

DROP VIEW IF EXISTS run_parameters;
CREATE VIEW run_parameters AS
SELECT run_id, key, value FROM run_inputs, json_each(parameters_json);

DROP VIEW IF EXISTS kernel_summary;
CREATE VIEW kernel_summary AS
SELECT run_id, kernel_id, code_id, name, stream, start_cycle, cycles, launch_cycles, seconds, warp_insts, thread_insts,
       1.0 * warp_insts / cycles AS ipc, achieved_occupancy, theoretical_occupancy, clock_mhz, voltage,
       energy_j / seconds AS avg_w, min_w, max_w, energy_j, partial, position, reused_from, reused_blocks
FROM kernels CROSS JOIN codes USING (run_id, code_id);

DROP VIEW IF EXISTS kernel_counters;
CREATE VIEW kernel_counters AS
SELECT run_id, kernel_id, counter, {value chip} AS value
FROM kernels w CROSS JOIN counters WHERE counter NOT GLOB 'module_[1-8]'
UNION ALL SELECT run_id, kernel_id, counter, {module value} FROM module_counters CROSS JOIN kernels USING (run_id);

DROP VIEW IF EXISTS kernel_power;
CREATE VIEW kernel_power AS
SELECT run_id, kernel_id, component, group_name, energy_j / seconds AS avg_w, energy_j
FROM (SELECT run_id, kernel_id, component, group_name, seconds,
             (SELECT total(joules * {value chip}) FROM price_terms t
              WHERE t.run_id = w.run_id AND t.price_id = w.price_id AND t.component_id = c.component_id) AS energy_j
      FROM kernels w CROSS JOIN components c USING (run_id));

-- Each path is walked from its outermost name in, and counts for every range on the way.
DROP VIEW IF EXISTS range_summary;
CREATE VIEW range_summary AS
WITH RECURSIVE steps(run_id, path, name, depth, rest, first_kernel_id, launches, cycles, seconds, energy_j) AS (
    SELECT run_id, '', '', 0, path || '/', min(kernel_id), count(*), sum(cycles), sum(seconds), sum(energy_j)
    FROM kernel_ranges CROSS JOIN kernels USING (run_id, kernel_id) GROUP BY run_id, path
    UNION ALL
    SELECT run_id, path || '/' || substr(rest, 1, instr(rest, '/') - 1), substr(rest, 1, instr(rest, '/') - 1), depth + 1,
           substr(rest, instr(rest, '/') + 1), first_kernel_id, launches, cycles, seconds, energy_j
    FROM steps WHERE rest <> ''
)
SELECT run_id, substr(path, 2) AS path, name, depth, min(first_kernel_id) AS first_kernel_id, sum(launches) AS launches,
       sum(cycles) AS cycles, sum(seconds) AS seconds, sum(energy_j) / sum(seconds) AS avg_w, sum(energy_j) AS energy_j,
       total(seconds * (rest = '')) AS own_seconds, total(energy_j * (rest = '')) AS own_energy_j
FROM steps WHERE depth > 0 GROUP BY run_id, steps.path;

DROP VIEW IF EXISTS interval_power;
CREATE VIEW interval_power AS
SELECT run_id, start_cycle, cycles, start_s, seconds, sum(energy_j) / seconds AS total_w, sum(energy_j) AS energy_j,
       coalesce(min(min_w), sum(energy_j) / seconds) AS min_w, coalesce(max(max_w), sum(energy_j) / seconds) AS max_w
FROM intervals GROUP BY run_id, start_cycle;

DROP VIEW IF EXISTS interval_counters;
CREATE VIEW interval_counters AS
SELECT run_id, start_cycle, kernel_id, seconds, price_id, counter, {value chip} AS value
FROM intervals w CROSS JOIN counters WHERE counter NOT GLOB 'module_[1-8]'
UNION ALL SELECT run_id, start_cycle, kernel_id, seconds, price_id, counter, {module value}
FROM module_counters CROSS JOIN intervals USING (run_id);

DROP VIEW IF EXISTS interval_components;
CREATE VIEW interval_components AS
SELECT run_id, start_cycle, kernel_id, component, group_name, energy_j / seconds AS avg_w, energy_j
FROM (SELECT run_id, start_cycle, kernel_id, component, group_name, seconds,
             (SELECT total(joules * {value chip}) FROM price_terms t
              WHERE t.run_id = w.run_id AND t.price_id = w.price_id AND t.component_id = c.component_id) AS energy_j
      FROM intervals w CROSS JOIN components c USING (run_id));

DROP VIEW IF EXISTS sm_counters;
CREATE VIEW sm_counters AS
SELECT run_id, kernel_id, sm, counter, {value sm} AS value
FROM kernel_sms w CROSS JOIN counters WHERE per_sm AND counter NOT GLOB 'module_[1-8]'
UNION ALL SELECT run_id, kernel_id, sm, counter, {module value} FROM module_counters CROSS JOIN kernel_sms USING (run_id) WHERE per_sm;

DROP VIEW IF EXISTS instruction_profile;
CREATE VIEW instruction_profile AS
SELECT name, i.* FROM instructions i CROSS JOIN codes USING (run_id, code_id);

DROP VIEW IF EXISTS profile_remainder;
CREATE VIEW profile_remainder AS
SELECT run_id, 'work of no one instruction' AS remainder, dynamic_energy_j - profiled_energy_j AS dynamic_energy_j
FROM runs;

DROP VIEW IF EXISTS sweep_points;
CREATE VIEW sweep_points AS
SELECT p.rowid AS point_id, sweep, workload, design, p.model, {swept keys}
       CASE WHEN r.run_id THEN status WHEN error NOTNULL THEN 'failed' ELSE 'pending' END AS state,
       r.run_id, m.cycles, m.seconds, m.avg_w, m.energy_j, CASE WHEN r.run_id ISNULL THEN error END AS error
FROM sweep_plan p LEFT JOIN runs r ON r.point_key = p.point_key AND finished
     LEFT JOIN run_inputs USING (run_id) LEFT JOIN measured_summary m ON m.run_id = r.run_id
     LEFT JOIN sweep_failures f ON f.point_key = p.point_key;

DROP VIEW IF EXISTS sweep_kernels;
CREATE VIEW sweep_kernels AS
SELECT p.rowid AS point_id, sweep, workload, design, p.model, {swept keys} k.*
FROM sweep_plan p CROSS JOIN runs r ON r.point_key = p.point_key AND finished
     CROSS JOIN run_inputs USING (run_id) CROSS JOIN kernel_summary k USING (run_id);

DROP VIEW IF EXISTS advice;
CREATE VIEW advice AS
SELECT coalesce(name, '(program)') AS kernel, t.* FROM advice_trials t LEFT JOIN codes USING (run_id, code_id) WHERE helps;

DROP VIEW IF EXISTS region_summary;
CREATE VIEW region_summary AS
SELECT run_id, region, start_cycle, cycles, seconds, warp_insts, energy_j / seconds AS avg_w, energy_j
FROM (SELECT run_id, region, start_cycle, cycles, warp_insts,
             cycles / (SELECT 1e6 * clock_mhz FROM runs r WHERE r.run_id = w.run_id) AS seconds,
             (SELECT total(joules * {value chip}) FROM price_terms t
              WHERE t.run_id = w.run_id AND t.price_id = 1) AS energy_j
      FROM region_totals w);

-- What runs are compared by: the regions that the program measured, or the whole run if it measured none.
DROP VIEW IF EXISTS measured_summary;
CREATE VIEW measured_summary AS
SELECT run_id, count(*) AS regions, sum(cycles) AS cycles, sum(seconds) AS seconds, sum(warp_insts) AS warp_insts,
       sum(energy_j) / sum(seconds) AS avg_w, sum(energy_j) AS energy_j
FROM region_summary GROUP BY run_id
UNION ALL
SELECT run_id, 0, cycles, seconds, warp_insts, energy_j / seconds, energy_j
FROM runs WHERE run_id NOT IN (SELECT run_id FROM region_totals);
