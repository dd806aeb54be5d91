-- The sweep's points, with the results of those that have finished: of the regions that a program measured, if any.
-- `work` is the same for points that replay the same.
SELECT p.rowid AS point_id, p.trace_identity || p.options AS work, workload, design, p.model, settings_json, r.run_id,
       m.seconds, m.energy_j, regions, spread_percent AS spread, area_mm2 AS area
FROM sweep_plan p LEFT JOIN runs r ON r.point_key = p.point_key AND finished LEFT JOIN measured_summary m USING (run_id)
WHERE sweep = {sweep_name}
