-- Time and energy by the innermost range of each launch, wherever it is called from
{need_ranges};
SELECT name AS operator, sum(own_seconds) AS seconds,
       round(100 * sum(own_seconds) / sum(sum(own_seconds)) OVER (), 1) AS time_percent,
       sum(own_energy_j) / sum(own_seconds) AS avg_w, sum(own_energy_j) AS energy_j,
       round(100 * sum(own_energy_j) / sum(sum(own_energy_j)) OVER (), 1) AS energy_percent
FROM ({range_tree}) WHERE own_seconds > 0 GROUP BY name ORDER BY 2 DESC, name LIMIT coalesce(:limit, -1);
