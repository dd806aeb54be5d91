-- Geometric means over all pairs of points that differ only in one key: one at this value, one at the key's first.
WITH settings AS MATERIALIZED ({sweep_values}),
firsts AS MATERIALIZED (
    SELECT key, value AS first_value FROM (
        SELECT key, value, min(iif(run_id = :baseline, 0, point_id)) FROM settings WHERE value NOTNULL GROUP BY key)
),
pairs AS (
    SELECT key_id, key, value, first_value,
           max(spread, coalesce(max(iif(value = first_value, spread, NULL)) OVER alike, 0)) AS spread,
           seconds / max(iif(value = first_value, seconds, NULL)) OVER alike AS time_ratio,
           energy_j / max(iif(value = first_value, energy_j, NULL)) OVER alike AS energy_ratio
    FROM settings JOIN firsts USING (key) WINDOW alike AS (PARTITION BY key, work, others)
)
SELECT key_id, key, value, count(*) AS pairs, exp(avg(ln(time_ratio))) AS time_ratio,
       exp(avg(ln(energy_ratio))) AS energy_ratio, iif(value = first_value, NULL, {within_spread}) AS within_spread,
       iif(typeof(value) = 'text', NULL, ln(1.0 * value / first_value)) AS log_change
FROM pairs WHERE time_ratio NOTNULL GROUP BY key, value
