-- A timeline for ui.perfetto.dev: kernels by stream, with tracks of power and counters
-- format: text
-- It is the JSON form of Chrome's trace events, whose times are in microseconds.
SELECT printf('{"displayTimeUnit": "ns", "otherData": {"caveats": %s}, "traceEvents": [',
              (SELECT json_group_array(printable(caveat)) FROM ({run_caveats}) WHERE run_id = :run)),
       ' ' || json_object('ph', 'M', 'pid', 1, 'name', 'process_name',
                          'args', json_object('name', printable(printf('%s on %s', coalesce(label, trace), model))))
FROM runs WHERE run_id = :run;

CREATE TEMP TABLE streams (tid INTEGER PRIMARY KEY, stream INTEGER UNIQUE);
INSERT INTO streams (stream) SELECT stream FROM kernels WHERE run_id = :run GROUP BY stream ORDER BY min(kernel_id);

SELECT ',' || json_object('ph', 'M', 'pid', 1, 'tid', tid + 1, 'name', 'thread_name',
                          'args', json_object('name', printf('stream %llu', stream)))
FROM streams;

-- Both ends are rounded to nanoseconds, so that a kernel never seems to overlap the next.
SELECT ',' || json_object('ph', 'X', 'pid', 1, 'tid', tid + 1, 'cat', 'kernel', 'name', printable(name),
                          'ts', round(start_s * 1e6, 3),
                          'dur', round(round((start_s + seconds) * 1e6, 3) - round(start_s * 1e6, 3), 3),
                          'args', json_object('kernel_id', kernel_id, 'cycles', cycles, 'warp_insts', warp_insts,
                                              'avg_w', energy_j / seconds, 'energy_j', energy_j, 'finding', finding))
FROM ({launches}) JOIN streams USING (stream) LEFT JOIN ({limits}) USING (kernel_id) ORDER BY kernel_id;

WITH sums AS (
    SELECT start_s, seconds, cycles, sum(energy_j) AS energy_j, {group_sums}, total(warp_insts) AS warp_insts,
           total(active_sm_cycles) AS active_sm_cycles, total(resident_warp_cycles) AS resident_warp_cycles,
           sum(dram_reads) * sector_bytes / 1e9 AS read_gb, sum(dram_writes) * sector_bytes / 1e9 AS write_gb
    FROM intervals, (SELECT sector_bytes FROM runs WHERE run_id = :run)
    WHERE run_id = :run AND kernel_id = coalesce(:kernel, kernel_id) GROUP BY start_cycle
), names AS MATERIALIZED (
    SELECT group_id, json_quote(printable(group_name)) AS name FROM component_groups WHERE run_id = :run
), events AS (
    SELECT *, printf(',{"ph":"C","pid":1,"ts":%.3f,"name":', start_s * 1e6) AS head FROM sums
)
SELECT head || printf('"Power (W)","args":{"total":%.6g,%s}}', energy_j / seconds,
                      (SELECT group_concat(printf('%s:%.6g', name, {group_energy} / seconds)) FROM names)),
       head || printf('"Activity","args":{"IPC":%.4g,"active SMs":%.4g,"resident warps":%.5g}}', warp_insts / cycles,
                      active_sm_cycles / cycles, resident_warp_cycles / cycles),
       head || iif(read_gb IS NULL, NULL,
                   printf('"DRAM (GB/s)","args":{"read":%.5g,"written":%.5g}}', read_gb / seconds, write_gb / seconds))
FROM events;

SELECT ']}';
