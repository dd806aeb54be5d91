-- Time and energy by layer, operator or other named range, as a tree
{need_ranges};
SELECT printf('%*s%s', 2 * depth - 2, '', name) AS "range", launches, seconds,
       round(100 * seconds / sum(own_seconds) OVER (), 1) AS time_percent, energy_j / seconds AS avg_w, energy_j,
       round(100 * energy_j / sum(own_energy_j) OVER (), 1) AS energy_percent
FROM ({range_tree}) ORDER BY place;
