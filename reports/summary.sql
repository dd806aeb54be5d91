-- The screenful that `run` prints
-- format: text
SELECT fail('there is no run ' || :run) WHERE NOT EXISTS (SELECT 1 FROM runs WHERE run_id = :run);
CREATE TEMP TABLE code_sums AS
SELECT code_id, count(*) AS launches, sum(cycles) AS cycles, sum(seconds) AS seconds, total(warp_insts) AS warp_insts,
       sum(energy_j) AS energy_j, min(clock_mhz) AS slowest, max(clock_mhz) AS fastest, {launch_costs}
FROM ({own_launch}) CROSS JOIN kernels USING (run_id) GROUP BY code_id;

SELECT printf('Run %d%s: %s; %,d kernel%s, %,d warp instructions, in %s', run_id, ', ' || printable(nullif(label, ''), 40),
              status, kernels, iif(kernels = 1, '', 's'), warp_insts, with_unit(wall_s, 's')),
       printf('  model   %s at %g%s MHz', printable(model, 40), slowest, iif(slowest < fastest, printf(' to %g', fastest), '')),
       printf('  timing  %s', printable(time_trust)),
       printf('  prices  %s: %s', printable(energies, 40), power_trust),
       printf('  time    %,d cycles, %s%s%s%s', cycles, with_unit(seconds, 's'),
              iif(spread_percent NOTNULL, printf(', with a spread of %.2f%%', spread_percent), ''),
              iif(launch_share >= 0.005, printf('; launches take %.0f%% of it', 100 * launch_share), ''),
              iif(reported_cycles <> cycles, printf('; the platform would report %,d cycles', reported_cycles), '')),
       printf('  power   %s on average, from %s to %s', with_unit(energy_j / seconds, 'W'), with_unit(min_w, 'W'),
              with_unit(max_w, 'W')),
       printf('  energy  %s%s', with_unit(energy_j, 'J'), ': ' || (
           SELECT group_concat(printf('%s %.0f%%', printable(group_name, 40), share), ', ')
           FROM (SELECT group_name, 100 * g.energy_j / runs.energy_j AS share FROM component_groups g
                 WHERE run_id = :run AND share >= 0.5 ORDER BY share DESC LIMIT 4))),
       iif(profiler_s > 0, printf('  alone   %s and %s, without what a profiler adds to each launch',
                                  with_unit(seconds - profiler_s, 's'), with_unit(energy_j - profiler_j, 'J')), NULL)
FROM runs, ({trust}), (SELECT min(slowest) AS slowest, max(fastest) AS fastest, sum(launch_s) / sum(seconds) AS launch_share,
                              sum(profiler_s) AS profiler_s, sum(profiler_j) AS profiler_j FROM code_sums)
WHERE run_id = :run;

WITH measured AS MATERIALIZED (SELECT cycles, seconds, energy_j FROM region_summary WHERE run_id = :run)
SELECT printf('  region  %,d cycles, %s, %s and %s, without start-up code', sum(cycles), with_unit(sum(seconds), 's'),
              with_unit(sum(energy_j) / sum(seconds), 'W'), with_unit(sum(energy_j), 'J'))
FROM measured HAVING count(*);

SELECT '  modules ' || group_concat(printable(module, 40), ', ') FROM run_modules WHERE run_id = :run;
SELECT '  ranges  `warpwatt report ranges` gives the time and energy of each' FROM kernel_ranges WHERE run_id = :run LIMIT 1;
SELECT '  caveat  ' || caveat FROM ({run_caveats}) WHERE run_id = :run ORDER BY caveat_id;

SELECT '', printf('  %-32s %6s %11s %6s %9s %9s', 'kernel', 'calls', 'cycles', 'IPC', 'power', 'energy');
SELECT printf('  %!-32s %,6d %,11d %6.1f %9s %9s', printable(short_name), launches, cycles, warp_insts / cycles,
              with_unit(energy_j / seconds, 'W'), with_unit(energy_j, 'J'))
FROM code_sums JOIN short_names USING (code_id) ORDER BY cycles DESC, code_id LIMIT 6;
SELECT printf('  and %d more', count(*) - 6) FROM code_sums HAVING count(*) > 6;
