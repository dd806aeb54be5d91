/* Reports on replays of the samples. */
#include "report/fixture.h"

static void replay(const char *trace)
{
    WARPWATT_OK("run", trace, "--db", fixture_path(), "--interval-units", "--log-sm", "0");
}

/* The source text of the line with the most of a column of the report `lines`. */
static const char *line_with_most(const char *column, const char *source)
{
    const char *sql = text_of("-- format: text\nSELECT trim(text) FROM (SELECT file, line, {profile} FROM ({located}) "
                              "GROUP BY file, line) JOIN source_lines USING (file, line) ORDER BY %s DESC LIMIT 1",
                              column);
    return line_of(REPORT(scratch_file("most.sql", sql), "--source", source), 1);
}

Test(report_samples, sgemm_spends_in_its_inner_product_and_waits_for_its_tiles)
{
    const char *source = "traces/sgemm/sgemm.cu";
    replay("traces/sgemm");
    cr_assert_str_eq(line_with_most("warp_insts", source), "sum += a_tile[ty][i] * b_tile[i][tx];");
    cr_assert_str_eq(line_with_most("energy_percent", source), "sum += a_tile[ty][i] * b_tile[i][tx];");
    assert_contains(line_with_most("caused_percent * (sectors_per_request > 0)", source), "_tile[ty][tx] = ");
    cr_assert_eq(sql_number(fixture_path(), "SELECT sum(shared_bank_conflicts) FROM instructions"), 0);
}

Test(report_samples, histogram_conflicts_in_its_atomic_and_waits_for_its_input)
{
    const char *source = "traces/histogram/histogram.cu";
    replay("traces/histogram");
    cr_assert_str_eq(line_with_most("bank_conflicts", source), "atomicAdd(&counts[bin], 1);");
    cr_assert_str_eq(line_with_most("stall_percent", source), "atomicAdd(&counts[bin], 1);");
    cr_assert_str_eq(line_with_most("caused_percent", source), "unsigned bin = values[i];");
}

Test(report_samples, histogram_ends_with_a_wait_for_its_atomics)
{
    replay("traces/histogram");
    assert_contains(REPORT("limits"), "by atomics");
}

Test(report_samples, the_reports_of_a_gpu_all_have_rows)
{
    replay("traces/reduction");
    const char *const names[] = {"channels",  "components", "counters", "functions", "instructions",
                                 "intervals", "issues",     "kernels",  "latency",   "latency-histogram",
                                 "limits",    "lines",      "memory",   "occupancy", "power",
                                 "sms",       "stalls",     "waits"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        cr_assert_geq(count_of_parts(REPORT_CSV(names[i]), "\n"), 3, "%s", names[i]);
}

Test(report_samples, the_power_trace_prices_each_interval_as_the_run_did)
{
    replay("traces/saxpy");
    const char *trace = REPORT("accelwattch-power-trace");
    for (int row = 2; *line_of(trace, row); row++) {
        char *rest;
        double left_w = strtod(line_of(trace, row), &rest);
        while (rest[1])
            left_w -= strtod(rest + 1, &rest);
        cr_assert_float_eq(left_w, 0, 1e-4, "row %d", row);
    }
    cr_assert_eq(count_of_parts(trace, "\n"), 1 + sql_number(fixture_path(), "SELECT count(*) FROM intervals"));
}

Test(report_samples, each_query_of_the_manual_has_rows)
{
    replay("traces/histogram");
    int count = 0;
    for (const char *text = file_text("docs/queries.md"); (text = strstr(text, "```sql\n")); count++) {
        text += strlen("```sql\n");
        const char *sql = text_of("%.*s", (int)strcspn(text, "`"), text);
        cr_assert_geq(count_of_parts(WARPWATT_OK("query", sql, "--db", fixture_path()), "\n"), 2, "%s", sql);
    }
    cr_assert_eq(count, 10);
}

Test(report_samples, pulp_runs_are_compared_and_judged_by_their_measured_region)
{
    WARPWATT_OK("sweep", "traces/pulp-rows/trace.log", "--vary", "tcdm.banks=16,1", "--db", fixture_path());
    const double ratio = sql_number(fixture_path(), "SELECT 1.0 * max(cycles) / min(cycles) FROM region_summary");
    cr_assert_gt(ratio, 1.01 * sql_number(fixture_path(), "SELECT 1.0 * max(cycles) / min(cycles) FROM runs"));
    assert_cell(REPORT_CSV("speedup"), 2, "speedup", 1 / ratio);
    const char *csv = WARPWATT_OK("diff", "tcdm.banks=16", "tcdm.banks=1", "--db", fixture_path(), "--format", "csv");
    assert_cell(csv, 1, "time_percent", round(1e4 * (ratio - 1)) / 100);
    assert_contains(REPORT("summary"), "\n  region  ");
}
