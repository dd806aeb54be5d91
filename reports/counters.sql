-- Every counter's total, with its unit and meaning
SELECT counter, value, unit, meaning FROM (
    SELECT coalesce(m.counter, c.counter) AS counter, value, coalesce(m.unit, c.unit) AS unit, coalesce(m.meaning, c.meaning) AS meaning
    FROM (SELECT counter, {counter_value} AS value, unit, meaning FROM (SELECT {counter_sums} FROM ({launches})) CROSS JOIN counters) c
    LEFT JOIN module_counters m ON m.run_id = :run AND place = c.counter
) WHERE value IS NOT NULL AND counter NOT GLOB 'module_[1-8]';
