/* A result never goes out without its caveats. */
#include "report/fixture.h"

static void make_doubtful_run(void)
{
    fixture_make();
    fixture_change("INSERT INTO caveats (run_id, caveat_id, caveat) VALUES (1, 1, 'an opcode was guessed')");
}

TestSuite(report_caveats, .init = make_doubtful_run);

Test(report_caveats, every_report_of_the_run_gives_them_once)
{
    fixture_change("UPDATE runs SET status = 'partial'; INSERT INTO kernel_ranges VALUES (1, 1, 'a')");
    const char *list = WARPWATT_OK("report", "--format", "csv");
    int written = 0;
    for (int row = 1; *csv_cell(list, row, "report"); row++) {
        const char *name = csv_cell(list, row, "report");
        const struct outcome outcome = TRY_REPORT(name);
        const char *shown = *outcome.err ? outcome.err : outcome.out;
        written += !outcome.status;
        cr_assert(outcome.status || count_of_parts(shown, "an opcode was guessed") == 1, "%s", name);
        cr_assert(outcome.status || count_of_parts(shown, "the run is partial") == 1, "%s", name);
    }
    cr_assert_geq(written, 25);
}

Test(report_caveats, the_files_that_are_passed_on_hold_them)
{
    assert_contains(REPORT("html"), "an opcode was guessed");
    assert_contains(REPORT("perfetto"), "an opcode was guessed");
    assert_contains(REPORT("summary"), "\n  caveat  an opcode was guessed\n");
}

Test(report_caveats, diff_names_the_runs_that_they_are_of)
{
    fixture_copy_run();
    fixture_change("UPDATE runs SET status = 'partial', finished = 0 WHERE run_id = 2");
    cr_assert_str_eq(WARPWATT("diff", "1", "2", "--db", fixture_path()).err,
                     "warpwatt: warning: run 2: the run is partial, as it was killed or is still being written\n"
                     "warpwatt: warning: runs 1 and 2: an opcode was guessed\n");
}

Test(report_caveats, a_sweep_counts_the_points_that_have_each_and_those_without_a_result)
{
    fixture_change("UPDATE runs SET point_key = 'a';"
                   "INSERT INTO sweep_plan (sweep, point_key, design, trace_identity, options)"
                   " VALUES ('s', 'a', 'one', 't', ''), ('s', 'b', 'two', 't', '')");
    cr_assert_str_eq(TRY_REPORT("speedup").err,
                     "warpwatt: warning: the sweep is partial: 1 of its 2 points have no result\n"
                     "warpwatt: warning: 1 of 1 points: an opcode was guessed\n");
}

Test(report_caveats, a_whole_run_without_any_gets_no_warning)
{
    fixture_change("DELETE FROM caveats");
    cr_assert_str_empty(TRY_REPORT("power").err);
}

Test(report_caveats, the_summary_says_what_the_time_is_of_and_how_far_to_trust_it)
{
    assert_contains(REPORT("summary"), "timing  no measured error\n");
    fixture_change("UPDATE run_inputs SET parameters_json = json_object('launch.repeat_latency_cycles', 100,"
                   " 'model.time_error_percent', 4.25, 'model.checked_against', 'nine programs')");
    const char *summary = REPORT("summary");
    assert_contains(summary, "4.3% error on nine programs\n");
    assert_contains(summary, "4,000 cycles, 4.00 us; launches take 13% of it\n");
    assert_contains(summary, "  alone   3.60 us and 166.0 uJ");
}

Test(report_caveats, a_change_within_the_spread_is_marked)
{
    fixture_copy_run();
    fixture_change("UPDATE runs SET seconds = 4.04e-6, spread_percent = 2 WHERE run_id = 2;"
                   "UPDATE runs SET point_key = run_id;"
                   "INSERT INTO sweep_keys VALUES ('s', 'gpu.sms');"
                   "INSERT INTO sweep_plan (sweep, point_key, design, trace_identity, options, settings_json)"
                   " SELECT 's', run_id, run_id, 't', '', json_object('gpu.sms', run_id) FROM runs");
    const struct outcome diff = WARPWATT("diff", "1", "2", "--db", fixture_path());
    assert_contains(line_of(diff.out, 3), "within the spread");
    assert_contains(diff.err, "+1.00%, lies within the spread of 2.00%");
    assert_cell(REPORT_CSV("speedup"), 2, "within_spread", 1);
    assert_cell(REPORT_CSV("sensitivity"), 2, "within_spread", 1);

    fixture_change("UPDATE runs SET spread_percent = 0.5");
    cr_assert_null(strstr(WARPWATT("diff", "1", "2", "--db", fixture_path()).err, "spread"));
    cr_assert_str_eq(csv_cell(REPORT_CSV("speedup"), 2, "within_spread"), "0");
}

Test(report_caveats, reports_by_unit_say_how_many_launches_they_cover)
{
    fixture_change("INSERT INTO kernel_sms (run_id, kernel_id, sm) VALUES (1, 2, 0);"
                   "INSERT INTO kernel_channels (run_id, kernel_id, channel, dram_busy_cycles) VALUES (1, 2, 0, 1500)");
    assert_contains(TRY_REPORT("sms").err, "only the 1 of 2 launches");
    assert_cell(REPORT_CSV("channels"), 1, "utilization_percent", 50);
}

Test(report_caveats, a_reused_launch_has_the_extremes_of_its_original)
{
    fixture_change(
        "UPDATE kernels SET reused_from = 1 WHERE kernel_id = 2; DELETE FROM kernel_extremes WHERE kernel_id = 2");
    assert_cell(REPORT_CSV("extremes", "--kernel", "2"), 3, "at_max_w", 30);
}

Test(report_caveats, a_trace_without_times_says_that_its_intervals_widen)
{
    fixture_change("UPDATE runs SET interval_cycles = 1000");
    assert_contains(TRY_REPORT("accelwattch-power-trace").err, "widen");
}

Test(report_caveats, a_launch_without_extremes_does_not_get_zeros)
{
    fixture_change("UPDATE kernels SET code_id = 1; DELETE FROM kernel_extremes WHERE kernel_id = 2");
    assert_refused(TRY_REPORT("extremes", "--kernel", "2"), "--interval");
    const struct outcome log = TRY_REPORT("accelwattch");
    assert_contains(log.err, "1 launches show the least and most power of an earlier launch");
    cr_assert_eq(count_of_parts(log.out, "kernel_max_power = 30\n"), 2);
}
