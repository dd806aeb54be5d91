/* The regions that a program measures, and the platform's report of them. A store to the timer takes 3 cycles. */
#include "timing/pulp/log.h"

#define RESET "sw a4, 1056(s0) a4:00000001 s0:10200000 PA:10200420; csrrw 0, s1, pccr s1:00000000;"
#define START "sw a4, 1048(s0) a4:00000001 s0:10200000 PA:10200418; csrrw 0, a4, pccr a4:00000003;"
#define STOP "sw 0, 1024(s0) s0:10200001 PA:10200400; csrrw 0, s1, pccr s1:00000000;"
#define WORK "lw a0, 0(a1) a0=00000000 a1:1c010000 PA:1c010000; addi a2, a0, 1 a2=00000001 a0:00000000;"

static const char sample[] = "traces/pulp-rows/trace.log";

static const char *report(void)
{
    return WARPWATT_OK("report", "pulp", "--db", results_path());
}

Test(pulp_regions, the_report_has_the_platforms_form)
{
    on_core(0, WORK RESET START WORK STOP WORK);
    CYCLES();
    cr_assert_str_eq(report(), "[0] cycles = 21\n[0] instr = 4\n[0] active cycles = 21\n[0] ext load = 1\n"
                               "[0] TCDM cont = 0\n[0] ld stall = 1\n[0] imiss = 0\n");
    cr_assert_eq(sql_number(results_path(), "SELECT reported_cycles FROM run_summary"), 3 + 1 + 15 + 2);
}

Test(pulp_regions, regions_add_up_until_a_reset)
{
    on_core(0, RESET START WORK STOP WORK START WORK STOP RESET START STOP);
    CYCLES();
    assert_contains(report(), "Region 2:\n[0] cycles = 42\n[0] instr = 8\n");
    assert_contains(report(), "Region 3:\n[0] cycles = 4\n[0] instr = 2\n");
}

Test(pulp_regions, a_regions_energy_is_the_whole_clusters_while_it_is_open)
{
    on_core(0, WORK RESET START WORK STOP WORK);
    for (int i = 0; i < 100; i++)
        on_core(1, "nop");
    CYCLES();
    /* Core 1 measures nothing, but runs an instruction in each of the 21 cycles. Two cores and 16 banks leak. */
    cr_assert_str_eq(sql_text(results_path(), "SELECT regions, cycles, warp_insts FROM measured_summary"), "1|21|25");
    cr_assert_float_eq(sql_number(results_path(), "SELECT energy_j FROM region_summary"),
                       25 * 4.98e-12 + (2 * 35.5e-6 + 16 * 5.2e-6) * 21 / 72e6, 1e-15);
}

Test(pulp_regions, without_a_region_the_whole_trace_is_reported)
{
    on_core(0, WORK);
    on_core(1, "nop");
    CYCLES();
    assert_contains(report(), "measured no region:\n[0] cycles = 17\n[0] instr = 2\n");
    assert_contains(report(), "[0] imiss = 0\n[1] cycles = 17\n[1] instr = 1\n");
}

Test(pulp_regions, a_gpu_run_is_refused)
{
    WARPWATT_OK("run", "traces/stencil", "--db", results_path());
    assert_contains(WARPWATT("report", "pulp", "--db", results_path()).err, "PULP trace");
}

Test(pulp_sample, every_slot_and_joule_is_accounted_for_in_every_interval)
{
    assert_contains(WARPWATT_OK("run", sample, "--db", results_path(), "--set", "clock.sample_cycles=10"),
                    "uncalibrated");
    cr_assert_eq(sql_number(results_path(),
                            "SELECT count(*) FROM intervals WHERE 4 * cycles <> issue_lanes_1_4 + stall_idle"
                            " + stall_fetch + stall_barrier + stall_pipe + stall_memory_pipe + stall_int"
                            " + stall_fp + stall_shared + stall_l2"),
                 0);
    cr_assert_str_eq(sql_text(results_path(), "SELECT warp_insts, load_insts, store_insts FROM kernels"), "208|68|20");
    cr_assert_float_eq(sql_number(results_path(), "SELECT sum(dynamic_energy_j) FROM instruction_profile"),
                       208 * 4.98e-12 + 68 * 2.124e-12, 1e-18);
}

Test(pulp_sample, the_profile_sums_by_function)
{
    WARPWATT_OK("run", sample, "--db", results_path());
    const char *csv = WARPWATT_OK("report", "functions", "--db", results_path(), "--format", "csv");
    assert_contains(csv, "\nsum_row,160,");
    assert_contains(csv, "\nmain,48,");
}

Test(pulp_sample, cycles_do_not_depend_on_the_sample_period_and_a_repeat_keeps_the_caches)
{
    WARPWATT_OK("run", sample, "--db", results_path(), "--set", "clock.sample_cycles=10");
    const double cycles = counted("cycles");
    WARPWATT_OK("run", sample, "--db", results_path(), "--repeat", "2");
    cr_assert_eq(sql_number(results_path(), "SELECT cycles FROM kernels WHERE run_id = 2 AND kernel_id = 1"), cycles);
    cr_assert_lt(sql_number(results_path(), "SELECT cycles FROM kernels WHERE run_id = 2 AND kernel_id = 2"),
                 cycles / 2);
}
