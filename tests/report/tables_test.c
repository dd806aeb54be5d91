/* The built-in reports that are tables. */
#include "report/fixture.h"

TestSuite(report_tables, .init = fixture_make);

Test(report_tables, power_splits_each_kernel_by_group)
{
    const char *csv = REPORT_CSV("power");
    cr_assert_eq(count_of_parts(csv, "\n"), 3);
    assert_cell(csv, 1, "avg_w", 20);
    assert_cell(csv, 1, "registers_w", 10);
    assert_cell(csv, 2, "constant_w", 10);
    assert_cell(csv, 2, "dram_w", 40);
    cr_assert_str_empty(csv_cell(csv, 2, "l2_w"));
}

Test(report_tables, intervals_join_the_kernels_that_overlap)
{
    fixture_change("INSERT INTO intervals (run_id, start_cycle, kernel_id, cycles, seconds, energy_j, warp_insts) "
                   "VALUES (1, 500, 2, 500, 5e-7, 5e-6, 100)");
    const char *csv = REPORT_CSV("intervals");
    cr_assert_eq(count_of_parts(csv, "\n"), 9);
    assert_cell(csv, 2, "total_w", 40);
    assert_cell(csv, 2, "ipc", 1);
}

Test(report_tables, components_come_largest_first)
{
    const char *csv = REPORT_CSV("components");
    cr_assert_str_eq(csv_cell(csv, 1, "component"), "DRAMP");
    assert_cell(csv, 1, "avg_w", 30);
    assert_cell(csv, 2, "energy_j", 40e-6);
    assert_cell(REPORT_CSV("components", "--kernel", "2"), 1, "percent", 80);
}

Test(report_tables, stalls_are_shares_of_all_slots)
{
    const char *csv = REPORT_CSV("stalls");
    assert_cell(csv, 1, "issued", 10);
    assert_cell(csv, 1, "idle", 50);
    assert_cell(csv, 1, "l2", 40);
    assert_cell(csv, 2, "dram", 95);
}

Test(report_tables, memory_gives_bandwidth_and_no_rate_without_accesses)
{
    const char *csv = REPORT_CSV("memory");
    assert_cell(csv, 2, "dram_gb_per_s", 128);
    assert_cell(csv, 2, "dram_utilization_percent", 90);
    cr_assert_str_empty(csv_cell(csv, 1, "l2_read_hit_percent"));
}

Test(report_tables, latency_stages_add_up_to_the_mean)
{
    cr_assert_str_eq(line_of(REPORT_CSV("latency"), 2), "2,\"'=SUM(A1)\",load,12000,300,20,30,0,0,250,0");
}

Test(report_tables, a_steady_state_is_longer_than_the_models_minimum)
{
    const char *csv = REPORT_CSV("steady");
    cr_assert_eq(count_of_parts(csv, "\n"), 2);
    assert_cell(csv, 1, "start_cycle", 1000);
    assert_cell(csv, 1, "intervals", 6);
    assert_cell(csv, 1, "avg_w", 50);
    fixture_change(
        "UPDATE run_inputs SET parameters_json = json_set(parameters_json, '$.\"power.steady_intervals\"', 6)");
    cr_assert_eq(count_of_parts(REPORT_CSV("steady"), "\n"), 1);
}

Test(report_tables, the_hottest_instruction_names_the_one_it_waits_for)
{
    const char *csv = REPORT_CSV("instructions", "--limit", "1");
    cr_assert_eq(count_of_parts(csv, "\n"), 2);
    cr_assert_str_eq(csv_cell(csv, 1, "instruction"), "FADD");
    cr_assert_str_eq(csv_cell(csv, 1, "main_stall"), "l2");
    assert_cell(csv, 1, "stall_percent", 90);
    assert_contains(csv, "LDG.E at 0000, line 2");
}

Test(report_tables, bank_collisions_pair_two_functions)
{
    assert_refused(TRY_REPORT("banks"), "only PULP");
    fixture_change("UPDATE runs SET machine = 'pulp'; UPDATE instructions SET function = 'f' || instruction_id;"
                   "INSERT INTO waits VALUES (1, 1, 2, 0, 'bank', 7)");
    cr_assert_str_eq(line_of(REPORT_CSV("banks"), 2), "f2,0020,3,STG.E,f0,0000,2,LDG.E,7,100");
    cr_assert_str_eq(csv_cell(REPORT_CSV("functions"), 1, "name"), "f1");
}

Test(report_tables, a_run_without_an_issue_log_says_how_to_get_one)
{
    assert_refused(TRY_REPORT("issues"), "--log-sm");
}

static const char *finding_after(const char *assignments)
{
    fixture_change(text_of("UPDATE kernels SET %s WHERE kernel_id = 2", assignments));
    return REPORT("limits", "--kernel", "2");
}

Test(report_tables, a_short_kernel_is_limited_by_its_launch)
{
    assert_contains(REPORT("limits", "--kernel", "1"),
                    "Limited by its launch (50% of the time), then by L2 latency: 80%");
}

Test(report_tables, the_busiest_resource_is_the_limit)
{
    assert_contains(finding_after("shared_passes = 4200"),
                    "DRAM bandwidth: 90% of the data bus is in use, moving 128 GB/s.");
    assert_contains(finding_after("dram_busy_cycles = 0, shared_bank_conflicts = 2100"),
                    "shared-memory bandwidth: 70% of the peak rate, and bank conflicts are 50% of its passes.");
    assert_contains(finding_after("fp_mul_lanes = 307200, fp32_flops = 614400"),
                    "FP32 throughput: 80% of the peak rate.");
}

Test(report_tables, with_no_busy_resource_idle_sms_and_then_stalls_are_the_limit)
{
    assert_contains(finding_after("dram_busy_cycles = 0"),
                    "DRAM latency: 95% of occupied scheduler slots wait for DRAM, with 8.0 warps per SM.");
    assert_contains(finding_after("active_sm_cycles = 2400, grid_x = 1"),
                    "parallelism: 60% of the chip has no work, with 1 block for 2 SMs.");
}

Test(report_tables, a_busy_l2_is_no_limit_unless_requests_queue_there)
{
    fixture_change(
        "UPDATE run_inputs SET parameters_json = json_object('l2.bytes_per_cycle', 100, 'l2.slices_per_channel', 1,"
        " 'l2.latency_cycles', 100, 'l2.split', 0, 'l2.far_latency_cycles', 0)");
    assert_contains(finding_after("dram_busy_cycles = 0, load_l2_cycles = 110 * load_requests"), "DRAM latency");
    assert_contains(finding_after("crossbar_stalls = 205 * load_requests"),
                    "crossbar bandwidth: 50% of a request's time");
    assert_contains(finding_after("load_l2_cycles = 200 * load_requests"), "L2 bandwidth: 64% of the peak rate.");
}

Test(report_tables, a_long_queue_is_the_limit_though_the_mean_load_is_low)
{
    assert_contains(finding_after("dram_busy_cycles = 0, load_dram_queue_cycles = 300 * load_requests"),
                    "DRAM bandwidth: 50% of a request's time is a wait at DRAM");
}

Test(report_tables, two_resources_that_are_about_as_busy_limit_together)
{
    assert_contains(finding_after("shared_passes = 5100"), "DRAM bandwidth and shared-memory bandwidth together: 90%");
}

Test(report_tables, a_stall_of_few_slots_is_not_called_the_limit)
{
    assert_contains(finding_after("dram_busy_cycles = 0, stall_dram = 2400, stall_l2 = 1200"),
                    "no one thing: 20% of occupied scheduler slots wait for DRAM");
}

Test(report_tables, what_advise_found_overrules_the_rules)
{
    fixture_change("INSERT INTO advice_trials (run_id, trial_id, code_id, kind, change, description, "
                   "time_saved_percent, noise_percent)"
                   " VALUES (1, 1, 2, 'machine', 'dram-bandwidth', 'a wider bus', 0.5, 1), (1, 2, 2, 'machine', "
                   "'fp32-pipe', 'more lanes', 5, 1)");
    assert_contains(REPORT("limits", "--kernel", "2"), "Limited by DRAM latency");
    fixture_change("UPDATE advice_trials SET time_saved_percent = 30 WHERE trial_id = 2");
    assert_contains(REPORT("limits", "--kernel", "2"), "FP32 throughput: 30% of its time was saved by more lanes.");
}
