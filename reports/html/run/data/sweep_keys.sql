-- How time and energy follow each of its keys.
SELECT key, value, pairs, time_ratio, energy_ratio, within_spread FROM ({sweep_sensitivity}) WHERE {in_sweep} ORDER BY key_id, value;
