#include "store/made_run.h"

static const char *two_kernels(struct run_description description)
{
    return store_made_run(scratch_path("results.db"), 2, description);
}

Test(recorder, sums_a_run)
{
    assert_row(
        two_kernels((struct run_description){.label = "it's"}),
        "SELECT run_id, label, status, model, cycles, reported_cycles, round(seconds * 1e9), warp_insts, thread_insts,"
        " round(avg_w, 3), round(min_w, 3), round(max_w, 3), round(energy_j * 1e9) FROM run_summary",
        "1|it's|complete|made|2400|2400|2400.0|1200|38400|10.667|10.2|11.2|25600.0");
}

Test(recorder, describes_each_kernel)
{
    const char *db = two_kernels(PLAIN);
    assert_row(db,
               "SELECT code_id, name, stream, start_cycle, cycles, launch_cycles, ipc, achieved_occupancy,"
               " theoretical_occupancy, round(energy_j * 1e9) FROM kernel_summary WHERE kernel_id = 2",
               "1|scale|7|1200|1200|300|0.5|0.25|0.75|12800.0");
    assert_row(db, "SELECT signature, mangled_name FROM codes", "scale(float*, int)|_Z5scalePfi");
}

Test(recorder, prices_components_in_plain_sql)
{
    const char *db = two_kernels(PLAIN);
    assert_row(db,
               "SELECT group_concat(component || ' ' || round(energy_j * 1e9)) FROM kernel_power WHERE kernel_id = 1",
               "ISSUE 600.0,DRAM 200.0,BOARD 12000.0");
    assert_row(db, "SELECT group_concat(round(avg_w, 3)) FROM interval_components WHERE start_cycle = 500",
               "0.8,0.4,10.0");
}

Test(recorder, counts_a_short_last_interval_for_its_true_length)
{
    assert_row(two_kernels(PLAIN),
               "SELECT group_concat(start_cycle || '+' || cycles || '=' || round(total_w, 3), ' ') FROM interval_power",
               "0+500=10.2 500+500=11.2 1000+200=10.5 1200+500=10.2 1700+500=11.2 2200+200=10.5");
}

Test(recorder, stores_each_group_of_an_interval)
{
    const char *db = two_kernels(PLAIN);
    assert_row(db,
               "SELECT round(group1_j * 1e9), round(group2_j * 1e9), round(group3_j * 1e9), group4_j FROM intervals"
               " WHERE start_cycle = 500",
               "400.0|200.0|5000.0|NULL");
    assert_row(db, "SELECT group_name, round(energy_j * 1e9) FROM component_groups WHERE group_id = 2", "memory|400.0");
}

Test(recorder, the_interval_changes_no_total_and_no_extreme)
{
    const char *db = two_kernels(PLAIN);
    two_kernels((struct run_description){.interval_cycles = 1000});
    two_kernels((struct run_description){.interval_cycles = WW_INTERVAL_KERNEL});
    two_kernels((struct run_description){.kernels_only = true});
    assert_row(db, "SELECT group_concat(n) FROM (SELECT count(*) AS n FROM interval_power GROUP BY run_id)", "6,4,2,2");
    assert_row(db, "SELECT count(*) FROM (SELECT DISTINCT cycles, seconds, energy_j, min_w, max_w FROM run_summary)",
               "1");
    assert_row(db, "SELECT count(*) FROM (SELECT DISTINCT cycles, energy_j, min_w, max_w FROM kernel_summary)", "1");
    assert_row(
        db,
        "SELECT start_cycle, dram_reads FROM kernel_extremes WHERE run_id = 3 AND kernel_id = 2 AND extreme = 'max'",
        "1700|20");
}

Test(recorder, kernels_only_leaves_out_units_and_instructions)
{
    assert_row(two_kernels((struct run_description){.kernels_only = true}),
               "SELECT (SELECT count(*) FROM kernel_sms), (SELECT count(*) FROM instructions)", "0|0");
}

Test(recorder, sums_units_over_a_long_interval_and_keeps_the_last_pcs)
{
    const char *db = two_kernels((struct run_description){.interval_cycles = 1000});
    assert_row(db, "SELECT group_concat(start_cycle || ':' || warp_insts) FROM interval_sms WHERE sm = 1",
               "0:500,1000:100");
    assert_row(db, "SELECT group_concat(pc || 'x' || warps) FROM interval_pcs", "0x1,16x2");
}

Test(recorder, prices_each_sm_and_channel)
{
    const char *db = two_kernels(PLAIN);
    assert_row(db, "SELECT group_concat(round(dynamic_energy_j * 1e9)) FROM kernel_sms WHERE kernel_id = 1",
               "400.0,200.0");
    assert_row(db, "SELECT dram_reads, round(dynamic_energy_j * 1e9) FROM kernel_channels", "20|200.0");
    assert_row(db, "SELECT kind, from_cycles, until_cycles, requests FROM latencies", "load|384|512|5");
}

Test(recorder, the_profile_and_its_remainder_sum_to_the_dynamic_energy)
{
    const char *db = two_kernels(PLAIN);
    assert_row(db,
               "SELECT name, source_line, opcode, warp_insts, stall_cycles, round(dynamic_energy_j * 1e9)"
               " FROM instruction_profile WHERE pc = 0",
               "scale|12|FADD|900|34|900.0");
    assert_row(db, "SELECT source_line, round(dynamic_energy_j * 1e9) FROM instruction_profile WHERE pc = 16",
               "NULL|600.0");
    assert_row(db, "SELECT round(sum(dynamic_energy_j) * 1e9) FROM profile_remainder", "100.0");
}

Test(recorder, every_counter_reads_the_same_in_wide_and_long_form)
{
    const char *db = two_kernels(PLAIN);
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const char *name = counter_table[i].name;
        const bool covered = counter_table[i].machines & NVIDIA;
        if (i >= COUNTER_module_1 && i <= COUNTER_module_8) /* these appear under a module's names */
            continue;
        assert_row(
            db,
            text_of("SELECT value IS %s, value IS NOT NULL FROM kernel_counters JOIN kernels USING (run_id, kernel_id)"
                    " WHERE counter = '%s'",
                    name, name),
            covered ? "1|1" : "1|0");
    }
}

Test(recorder, prices_each_kernel_at_its_own_clock_and_voltage)
{
    const char *db = scratch_path("results.db");
    ww_results *results = open_results(db, WW_CREATE);
    struct made_run *run = made_run_start(results, PLAIN);
    cr_assert(made_run_add_kernel(run, 1000) && made_run_add_kernel(run, 500) && made_run_add_kernel(run, 1000));
    made_run_finish(run, false);
    ww_results_close(results);

    /* At half the clock and voltage: 24 uJ constant, a quarter of 600 nJ, and 200 nJ of DRAM. */
    assert_row(db, "SELECT voltage, round(energy_j * 1e9), price_id FROM kernels WHERE kernel_id = 2", "0.5|24350.0|2");
    assert_row(db, "SELECT round(sum(energy_j) * 1e9) FROM kernel_power WHERE kernel_id = 2", "24350.0");
    assert_row(db, "SELECT group_concat(round(start_s * 1e9)) FROM kernels", "0.0,1200.0,3600.0");
    assert_row(db, "SELECT round(seconds * 1e9), round(min_w, 3) FROM runs", "4800.0|10.025");
}

Test(recorder, splits_a_shared_interval_between_overlapping_kernels)
{
    const char *db = scratch_path("results.db");
    ww_results *results = open_results(db, WW_CREATE);
    struct made_run *run = made_run_start(results, PLAIN);
    struct sample_share shares[] = {{1, {{.warp_insts = 100, .resident_warp_cycles = 300}}},
                                    {2, {{.warp_insts = 100, .resident_warp_cycles = 100}}}};
    for (uint32_t id = 1; id <= 2; id++) {
        const struct kernel_record start = {.kernel_id = id, .code_id = 1, .name = "k", .clock_mhz = 1000};
        cr_assert(OBSERVE(&run->observer, kernel_start, &start, &run->error));
    }
    const struct sample_record sample = {.cycles = 500, .shares = shares, .share_count = 2};
    cr_assert(OBSERVE(&run->observer, sample, &sample, &run->error));
    for (uint32_t id = 2; id >= 1; id--) {
        const struct kernel_end_record end = {.kernel_id = id, .cycles = 500};
        cr_assert(OBSERVE(&run->observer, kernel_end, &end, &run->error));
    }
    made_run_finish(run, false);
    ww_results_close(results);

    assert_row(db, "SELECT count(*), cycles, round(total_w, 3) FROM interval_power", "1|500|10.4");
    assert_row(db, "SELECT group_concat(round(energy_j * 1e9)) FROM kernel_summary", "3850.0,1350.0");
    assert_row(db, "SELECT cycles, round(max_w, 3) FROM run_summary", "500|10.4");
}

Test(recorder, keeps_the_model)
{
    assert_row(two_kernels(PLAIN), "SELECT value + 1 FROM run_parameters WHERE key = 'clock.sample_cycles'", "501");
}

Test(recorder, a_thread_of_its_own_writes_the_same_rows)
{
    const char *db = store_made_run(scratch_path("results.db"), 500, PLAIN);
    store_made_run(db, 500, (struct run_description){.threaded = true});
    assert_row(
        db,
        "SELECT count(*), min(n) FROM (SELECT count(*) AS n FROM intervals GROUP BY start_cycle, energy_j, warp_insts)",
        "1500|2");
}

Test(recorder, reads_a_counter_for_one_sm_and_for_all)
{
    ww_results *results = open_results(two_kernels(PLAIN), WW_READ);
    ww_error error;
    uint64_t value;
    cr_assert(ww_results_counter(results, 1, WW_ALL, WW_ALL, "warp_insts", &value, &error) && value == 1200);
    cr_assert(ww_results_counter(results, 1, 2, 1, "warp_insts", &value, &error) && value == 200);
    cr_assert_not(ww_results_counter(results, 1, 3, WW_ALL, "warp_insts", &value, &error));
    cr_assert_not(ww_results_counter(results, 1, 1, 2, "warp_insts", &value, &error));
    cr_assert_not(ww_results_counter(results, 1, 1, 0, "dram_reads", &value, &error));
    cr_assert_not(ww_results_counter(results, 1, 1, 0, "warp_inst", &value, &error));
    assert_contains(error.message, "did you mean 'warp_insts'");
    ww_results_close(results);
}
