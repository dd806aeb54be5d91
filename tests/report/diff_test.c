/* Comparing two runs. In the second, kernel 2 takes twice as long, with half the DRAM reads. */
#include "report/fixture.h"

#define DIFF(...) WARPWATT_OK("diff", "first", "second", "--db", fixture_path(), __VA_ARGS__)

static void make_two_runs(void)
{
    fixture_make();
    fixture_copy_run();
    fixture_change("UPDATE kernels SET cycles = 6000, seconds = 6e-6, dram_reads = 6000, blocks = 1, energy_j = 120e-6 "
                   "WHERE run_id = 2 AND kernel_id = 2;"
                   "UPDATE runs SET cycles = 7000 WHERE run_id = 2;"
                   "UPDATE instructions SET stall_cycles = 400 WHERE run_id = 2 AND instruction_id = 1");
}

TestSuite(report_diff, .init = make_two_runs);

Test(report_diff, the_kernel_that_moved_most_comes_first)
{
    const char *csv = DIFF("--format", "csv");
    assert_cell(csv, 1, "kernel_id", 2);
    assert_cell(csv, 1, "time_percent", 100);
    assert_cell(csv, 1, "energy_percent", -20);
    assert_cell(csv, 2, "cycles_after", 1000);
}

Test(report_diff, the_table_has_totals_counters_and_components)
{
    const char *text = DIFF("--limit", "3");
    assert_contains(line_of(text, 2), "75");
    assert_contains(text, "\ndram_reads ");
    assert_contains(text, "\nDRAMP ");
    cr_assert_null(strstr(text, "RFP"));
}

Test(report_diff, lines_sum_their_instructions)
{
    const char *csv = DIFF("--by", "line", "--format", "csv");
    assert_cell(csv, 1, "line", 3);
    assert_cell(csv, 1, "stall_percent", -50);
}

Test(report_diff, a_kernel_of_one_run_alone_has_no_partner)
{
    fixture_change("UPDATE codes SET name = 'new' WHERE run_id = 2 AND code_id = 2");
    const char *csv = DIFF("--format", "csv");
    cr_assert_eq(count_of_parts(csv, "\n"), 4);
    assert_contains(csv, "\n2,new,,6000,");
}

Test(report_diff, runs_that_share_no_name_pair_in_order)
{
    fixture_change("UPDATE codes SET name = 'new' || code_id WHERE run_id = 2");
    assert_contains(DIFF("--format", "csv"), "\n2,new2,3000,6000,100,");
}

/* Two overloads of one name, launched as f(float), f(double), f(float), in runs "first" and "second". */
static void launch_overloads(void)
{
    fixture_change("UPDATE runs SET trace_identity = 'same';"
                   "UPDATE codes SET name = 'f', signature = iif(code_id = 1, 'f(float)', 'f(double)');"
                   "INSERT INTO kernels (run_id, kernel_id, code_id, cycles, seconds, energy_j, warp_insts)"
                   " SELECT run_id, 3, 1, 700 + run_id, 7e-7, 1e-6, 10 FROM runs;"
                   "UPDATE kernels SET position = kernel_id, traced_id = kernel_id");
}

Test(report_diff, overloads_pair_by_their_parameters)
{
    launch_overloads();
    fixture_change("UPDATE runs SET trace_identity = run_id; UPDATE codes SET signature = iif(code_id = 2, 'f(float)', "
                   "'f(double)') WHERE run_id = 2;"
                   "DELETE FROM kernels WHERE kernel_id = 3");
    const char *csv = DIFF("--format", "csv");
    assert_contains(csv, "\n2,f(float),1000,6000,");
    assert_contains(csv, "\n1,f(double),3000,1000,");
}

Test(report_diff, a_launch_that_was_replayed_alone_pairs_with_itself)
{
    launch_overloads();
    fixture_change(
        "DELETE FROM kernels WHERE run_id = 2 AND kernel_id < 3; UPDATE kernels SET kernel_id = 1 WHERE run_id = 2");
    const struct outcome outcome = WARPWATT("diff", "1", "2", "--db", fixture_path(), "--format", "csv");
    assert_contains(outcome.out, "\n1,f(float),701,702,");
    assert_contains(outcome.err, "only 1 of run 1's 3 launches and run 2's 1 pair up");
    assert_contains(line_of(DIFF("--kernel", "1"), 2), " 701 ");
}

Test(report_diff, the_totals_have_the_share_of_launches_and_the_program_by_itself)
{
    fixture_change("UPDATE run_inputs SET parameters_json = json_object('launch.repeat_latency_cycles', 100)");
    const char *csv = REPORT_CSV("diff/totals", "--baseline", "1");
    assert_contains(csv, "\nlaunch_percent,12.5,7.1,");
    assert_cell(csv, 7, "before", 3.6e-6);
    assert_cell(csv, 8, "before", 166e-6);
}

Test(report_diff, ranges_compare_by_their_paths)
{
    assert_refused(WARPWATT("diff", "1", "2", "--by", "range", "--db", fixture_path()), "run 1 has no ranges");
    fixture_change("INSERT INTO kernel_ranges SELECT run_id, kernel_id, 'net/layer' || kernel_id FROM kernels");
    const char *csv = DIFF("--by", "range", "--format", "csv");
    assert_contains(csv, "\nnet/layer2,3e-06,6e-06,100,");
    assert_contains(csv, "\nnet,4e-06,7e-06,75,");
    assert_contains(DIFF("--limit", "3"), "\nnet/layer1 ");
}
