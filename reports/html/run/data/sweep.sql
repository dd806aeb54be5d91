-- The sweep that is asked for, or that the run is a point of, if any.
{need_sweep} AND :sweep NOTNULL;
SELECT sweep, count(*) AS points, count(run_id) AS complete FROM sweep_points WHERE sweep = {sweep_name} AND {in_sweep}
GROUP BY sweep;
