-- The run's row, with the peak rates of its model. A rate that the machine does not have is NULL.
SELECT runs.*,
       (parameters_json ->> '$."int.lanes"') AS int_width,
       (parameters_json ->> '$."fp16.lanes"') AS fp16_width,
       (parameters_json ->> '$."fp32.lanes"') AS fp32_width,
       (parameters_json ->> '$."fp64.lanes"') AS fp64_width,
       (parameters_json ->> '$."sfu.lanes"') AS sfu_width,
       (parameters_json ->> '$."tensor.fp16_fma_per_cycle"') AS tensor_width,
       (parameters_json ->> '$."l1.bytes_per_cycle"') AS l1_bytes_per_cycle,
       (parameters_json ->> '$."l1.interval_cycles"') AS l1_interval_cycles,
       coalesce(parameters_json ->> '$."shared.pass_cycles"', 1) AS shared_pass_cycles,
       (parameters_json ->> '$."l2.bytes_per_cycle"') * (parameters_json ->> '$."l2.slices_per_channel"') * channels
           * coalesce(nullif((parameters_json ->> '$."clock.l2_mhz"'), 0) / clock_mhz, 1) AS l2_bytes_per_cycle,
       ((parameters_json ->> '$."l2.latency_cycles"')
        + (parameters_json ->> '$."l2.split"') * (parameters_json ->> '$."l2.far_latency_cycles"'))
           / coalesce(nullif((parameters_json ->> '$."clock.l2_mhz"'), 0) / clock_mhz, 1) AS idle_l2_cycles,
       iif(machine = 'nvidia',
           (parameters_json ->> '$."dram.bus_bits"') / 8 * (parameters_json ->> '$."dram.transfers_per_cycle"')
               * coalesce(nullif((parameters_json ->> '$."clock.dram_mhz"'), 0), clock_mhz),
           -- Vortex's simulator moves a line in fewer bursts than it has bytes for.
           (SELECT sum(dram_reads + dram_writes) * sector_bytes * runs.clock_mhz / sum(dram_busy_cycles)
            FROM kernels WHERE run_id = :run)) * channels * 1e6 AS peak_dram_bytes_per_s
FROM runs LEFT JOIN run_inputs USING (run_id) WHERE run_id = :run
