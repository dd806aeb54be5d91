-- Each DRAM channel's traffic, utilization, row hits and dynamic energy, with the L2 in front of it
SELECT fail('a PULP cluster has no DRAM') FROM runs WHERE run_id = :run AND machine = 'pulp';
{need_detail};
SELECT channel, sum(l2_read_hits + l2_read_merges + l2_read_misses) AS l2_reads,
       sum(l2_write_hits + l2_write_merges + l2_write_misses) AS l2_writes,
       sum(dram_reads) AS dram_reads, sum(dram_writes) AS dram_writes,
       round(100.0 * sum(dram_busy_cycles) / (SELECT sum(cycles) FROM ({detailed})), 1) AS utilization_percent,
       round(100.0 * sum(dram_busy_cycles) / sum(dram_pending_cycles), 1) AS efficiency_percent,
       round(100.0 * sum(dram_row_hits) / sum(dram_reads + dram_writes), 1) AS row_hit_percent,
       sum(dynamic_energy_j) AS dynamic_energy_j
FROM kernel_channels WHERE run_id = :run AND kernel_id = coalesce(:kernel, kernel_id) GROUP BY channel ORDER BY channel;
