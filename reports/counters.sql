-- Every counter's total, with its unit and meaning
SELECT name AS counter, value, unit, meaning
FROM (SELECT name, {counter_value} AS value, unit, meaning
      FROM (SELECT {counter_sums} FROM ({launches})) CROSS JOIN ({counter_names}) WHERE run_id = :run)
WHERE value IS NOT NULL;
