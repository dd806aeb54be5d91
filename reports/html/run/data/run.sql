-- The run's totals and its machine.
SELECT run_id, label, model, machine, trace, energies, time_trust, power_trust, sms, schedulers_per_sm, channels, sector_bytes,
       cycles, seconds, energy_j, profiler_s, profiler_j, spread_percent, area_mm2, interval_cycles, peak_dram_bytes_per_s,
       EXISTS (SELECT 1 FROM interval_sms WHERE run_id = :run) AS has_interval_units
FROM ({machine}), ({trust}), (SELECT {launch_costs} FROM ({own_launch}) CROSS JOIN kernels USING (run_id) WHERE run_id = :run);
