-- Each distinct kernel's time and energy by clock, with the other keys as in the baseline. The 200 longest are kept.
WITH clocks AS MATERIALIZED (SELECT * FROM ({sweep_clocks}) WHERE {in_sweep}),
held AS MATERIALIZED (
    SELECT * FROM clocks WHERE others = (SELECT others FROM clocks ORDER BY run_id IS NOT :baseline, point_id)
),
ranks AS (SELECT work, code_id, row_number() OVER (ORDER BY max(seconds) DESC) AS rank FROM held GROUP BY 1, 2)
SELECT rank, workload, others, name, clock_mhz, voltage, seconds, energy_j
FROM held JOIN ranks USING (work, code_id) CROSS JOIN codes USING (run_id, code_id) WHERE rank <= 200 ORDER BY rank, clock_mhz;
