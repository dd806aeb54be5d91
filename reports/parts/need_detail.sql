SELECT warn(printf('this covers only the %d of %d launches that the run kept by SM; `run --interval CYCLES` keeps all that it replays',
                   kept, launches))
FROM (SELECT (SELECT count(*) FROM ({detailed})) AS kept, count(*) AS launches FROM ({launches})) WHERE kept < launches
