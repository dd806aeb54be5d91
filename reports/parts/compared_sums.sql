-- The counters that are compared, for each price list of the baseline and the run. It needs {pair_launches}.
SELECT run_id, price_id, {counter_sums} FROM ({compared}) WHERE NOT {by_region} GROUP BY run_id, price_id
UNION ALL
SELECT run_id, 1, {counter_sums} FROM region_totals WHERE run_id IN (:baseline, :run) AND {by_region} GROUP BY run_id
