-- How time and energy follow each key of a sweep, with the other keys held
{need_sweep};
SELECT key, value, pairs, time_ratio, energy_ratio, round(ln(time_ratio) / log_change, 4) AS time_elasticity,
       round(ln(energy_ratio) / log_change, 4) AS energy_elasticity, within_spread
FROM ({sweep_sensitivity}) ORDER BY key_id, value;
