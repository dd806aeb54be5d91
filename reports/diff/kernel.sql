-- Two runs by kernel, the largest change first
{pair_launches};
SELECT kernel_id, name, cycles_before, cycles_after, round(100 * (after_s / before_s - 1), 2) + 0.0 AS time_percent,
       before_j, after_j, round(100 * (after_j / before_j - 1), 2) + 0.0 AS energy_percent
FROM ({pair_figures})
ORDER BY abs(coalesce(after_s, 0) - coalesce(before_s, 0)) DESC, abs(coalesce(after_j, 0) - coalesce(before_j, 0)) DESC, kernel_id
LIMIT coalesce(:limit, -1);
