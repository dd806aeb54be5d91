/* A real sweep of two workloads, whose results are then replaced by round figures:
 *
 *     SMs   MHz   seconds  joules      The second workload takes twice the time and energy,
 *       1   500         8       4      and at 2 SMs a quarter of that time again.
 *       1  1000         4       6
 *       2   500         8       8
 *       2  1000         4      12 */
#include "sweep/support.h"

#define DB scratch_path("sweep.db")

static void make_sweep(void)
{
    WARPWATT_OK("sweep", TINY, "traces/sgemm", "--db", DB, "--vary", "gpu.sms=1,2", "--vary", "clock.core_mhz=500,1000",
                "--threads", "1");
    sql_text(DB, "UPDATE sweep_plan SET workload = iif(rowid > 4, 'b', 'a')");
    sql_text(DB, "UPDATE runs SET seconds = 4000.0 / clock_core_mhz * iif(workload = 'a', 1, iif(gpu_sms = 1, 2, 0.5)),"
                 " energy_j = (2 + clock_core_mhz / 250.0) * gpu_sms * iif(workload = 'a', 1, 2)"
                 " FROM sweep_points p WHERE p.run_id = runs.run_id");
    sql_text(
        DB,
        "UPDATE kernels SET seconds = r.seconds, energy_j = r.energy_j FROM runs r WHERE r.run_id = kernels.run_id");
}

TestSuite(sweep_reports, .init = make_sweep);

/* Some columns of a report, as "a|b;c|d;". */
static void assert_report(const char *report, const char *option, const char *columns, const char *rows)
{
    const char *path = scratch_path("report.json");
    WARPWATT_OK("report", report, "--db", DB, "-o", path, option);
    assert_row(DB,
               text_of("SELECT group_concat(printf(%s) || ';', '') FROM (SELECT value AS r FROM json_each('%s'))",
                       columns, file_text(path)),
               rows);
}

Test(sweep_reports, pareto_leaves_out_a_point_that_is_no_faster_and_costs_more)
{
    assert_report("pareto", NULL, "'%.1s %.3g %.3g', r ->> 'workload', r ->> 'speedup', r ->> 'energy_ratio'",
                  "g 4 3;g 2 1.5;g 1 1;a 2 1.5;a 1 1;b 8 3;b 4 2;b 2 1.5;b 1 1;");
}

Test(sweep_reports, speedup_is_a_geometric_mean_against_the_first_design_or_the_baseline)
{
    const char *columns =
        "'%d %d %.3g %.3g', r ->> 'is_baseline', r ->> 'workloads', r ->> 'speedup', r ->> 'energy_ratio'";
    assert_report("speedup", NULL, columns, "1 2 1 1;0 2 2 1.5;0 2 2 2;0 2 4 3;");
    assert_report("speedup", "--baseline=gpu.sms=2 clock.core_mhz=500", columns,
                  "0 2 0.5 0.5;0 2 1 0.75;1 2 1 1;0 2 2 1.5;");
}

Test(sweep_reports, sensitivity_holds_the_other_keys)
{
    assert_report("sensitivity", NULL,
                  "'%s=%s %d %.3g %.3g %s', r ->> 'key', r ->> 'value', r ->> 'pairs', r ->> 'time_ratio', r ->> "
                  "'energy_ratio', r ->> 'time_elasticity'",
                  "gpu.sms=1 4 1 1 ;gpu.sms=2 4 0.5 2 -1;clock.core_mhz=500 4 1 1 ;clock.core_mhz=1000 4 0.5 1.5 -1;");
}

Test(sweep_reports, dvfs_finds_the_least_energy_and_the_least_energy_delay_product)
{
    assert_report("dvfs", NULL,
                  "'%s %s %g %g %g %g', r ->> 'workload', r ->> 'others', r ->> 'least_energy_mhz', r ->> "
                  "'slower_percent', r ->> 'least_edp_mhz', r ->> 'least_edp_js'",
                  "a gpu.sms=1 500 100 1000 24;a gpu.sms=2 500 100 1000 48;b gpu.sms=1 500 100 1000 96;b gpu.sms=2 500 "
                  "100 1000 48;");
}

Test(sweep_reports, dvfs_takes_a_kernels_launches_together_unless_one_is_chosen)
{
    WARPWATT_OK("sweep", TINY, "--db", DB, "--vary", "clock.core_mhz=500,1000", "--repeat", "3", "--label", "loop");
    assert_report("dvfs", NULL, "'%s %d', r ->> 'name', r ->> 'launches'", "final_sum 3;");
    assert_report("dvfs", "--kernel=2", "'%s %d', r ->> 'name', r ->> 'launches'", "final_sum 1;");
}

Test(sweep_reports, cover_the_sweep_of_the_run_or_the_one_that_is_named)
{
    assert_contains(WARPWATT_OK("sweep", TINY, "--db", DB, "--vary", "gpu.sms=3", "--label", "02"),
                    "report pareto --sweep 02 --db");
    assert_report("sweep", NULL, "'%s', r ->> 'gpu_sms'", "3;");
    assert_report("sweep", "--run=1", "'%s', r ->> 'gpu_sms'", "1;1;2;2;1;1;2;2;");
    assert_report("sweep", "--sweep=02", "'%s', r ->> 'clock_core_mhz'", "1447;");
    assert_contains(WARPWATT("report", "dvfs", "--db", DB).err, "only one clock");
    assert_contains(WARPWATT("report", "speedup", "--db", DB, "--baseline", "1").err, "no point of the sweep");
    assert_contains(WARPWATT("report", "pareto", "--db", DB, "--sweep", "x").err, "no such sweep");
}

Test(sweep_reports, the_page_holds_a_sweep_only_for_one_of_its_points_or_by_name)
{
    assert_contains(WARPWATT_OK("report", "html", "--db", DB), "\"geometric mean\"");
    WARPWATT_OK("run", TINY, "--db", DB);
    cr_assert_null(strstr(WARPWATT_OK("report", "html", "--db", DB), "\"geometric mean\""));
    assert_contains(WARPWATT_OK("report", "html", "--db", DB, "--sweep", "sweep"), ",\"gpu.sms=1\",");
    assert_contains(WARPWATT("report", "html", "--db", DB, "--sweep", "x").err, "no such sweep");
}
