-- Each complete point's model and swept keys, as rows. `others` names the values of all the other keys that vary.
WITH points AS MATERIALIZED (SELECT * FROM ({sweep_runs}) WHERE run_id),
settings AS MATERIALIZED (
    SELECT point_id, work, workload, run_id, seconds, energy_j, regions, spread, k.rowid AS key_id, key,
           coalesce(json_extract(settings_json, '$."' || key || '"'),
                    (SELECT json_extract(parameters_json, '$."' || key || '"') FROM run_inputs i
                     WHERE i.run_id = p.run_id)) AS value
    FROM points p CROSS JOIN sweep_keys k WHERE sweep = {sweep_name}
    UNION ALL SELECT point_id, work, workload, run_id, seconds, energy_j, regions, spread, 0, 'model', model FROM points
)
SELECT *, coalesce(group_concat(key || '=' || value, ' ') OVER (
           PARTITION BY point_id ORDER BY key_id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
           EXCLUDE CURRENT ROW), '') AS others
FROM settings WHERE key IN (SELECT key FROM settings GROUP BY key, work HAVING min(value) < max(value))
