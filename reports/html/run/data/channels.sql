-- The cells of the DRAM channels' heat map.
{make_heat_parts};
WITH cells AS (
    SELECT c.*, channel, dram_busy_cycles, dram_row_hits, dram_reads, dram_writes, l2_read_hits
    FROM heat_parts c CROSS JOIN kernel_channels USING (kernel_id) WHERE run_id = :run AND start_cycle IS NULL
    UNION ALL
    SELECT c.*, channel, dram_busy_cycles, dram_row_hits, dram_reads, dram_writes, l2_read_hits
    FROM heat_parts c CROSS JOIN interval_channels USING (start_cycle) WHERE run_id = :run
)
SELECT column_id, channel AS unit, 100.0 * sum(dram_busy_cycles) / column_cycles AS busy_percent,
       100.0 * sum(dram_row_hits) / sum(dram_reads + dram_writes) AS row_hit_percent, sum(l2_read_hits) AS l2_read_hits
FROM cells GROUP BY column_id, channel;
