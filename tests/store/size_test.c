/* By default a long run keeps fewer rows, and the same totals and peaks. */
#include "sweep/support.h"

#define DB scratch_path("results.db")
#define FULL scratch_path("full.db")
#define TOTALS "SELECT cycles, warp_insts, round(energy_j, 9), min_w, max_w FROM runs"

TestSuite(size, .timeout = 600);

Test(size, intervals_widen_and_keep_their_peaks_and_later_launches_keep_no_sms)
{
    store_made_run(DB, 10000, PLAIN);
    store_made_run(FULL, 10000, (struct run_description){.interval_cycles = 500});
    assert_row(DB, TOTALS, sql_text(FULL, TOTALS));
    assert_row(FULL, "SELECT count(*), max(cycles), (SELECT count(DISTINCT kernel_id) FROM kernel_sms) FROM intervals",
               "30000|500|10000");
    assert_row(DB, "SELECT max(cycles) FROM intervals WHERE start_cycle < 8192 * 500", "500");
    assert_row(DB, "SELECT cycles, round(min_w, 6), round(max_w, 6) FROM interval_power ORDER BY start_cycle DESC",
               "1200|10.2|11.2");
    assert_row(DB, "SELECT interval_cycles, abs(energy_j / (SELECT sum(energy_j) FROM intervals) - 1) < 1e-9 FROM runs",
               "2000|1");
    cr_assert_lt(sql_number(DB, "SELECT max(kernel_id) FROM kernel_sms"), 9000);
    cr_assert_lt(sql_number(DB, "SELECT max(kernel_id) FROM kernel_extremes"), 9000);

    ww_results *results = open_results(DB, WW_READ);
    ww_error error;
    uint64_t value;
    cr_assert_not(ww_results_counter(results, 1, WW_ALL, 0, "warp_insts", &value, &error));
    assert_contains(error.message, "only for its first launches");
    ww_results_close(results);
}

Test(size, pricing_again_keeps_each_interval_as_it_is)
{
    WARPWATT_OK("run", TINY, "--db", DB, "--repeat", "40", "--set", "clock.sample_cycles=10");
    WARPWATT_OK("power", "--run", "1", "--db", DB);
    assert_row(DB, "SELECT count(DISTINCT cycles) > 3 FROM intervals", "1");
    assert_row(DB, "SELECT count(*) FROM (SELECT 1 FROM intervals GROUP BY start_cycle, cycles HAVING count(*) != 2)",
               "0");
}

Test(size, an_interval_that_will_take_much_disk_is_told_and_is_no_caveat)
{
    const struct outcome outcome =
        WARPWATT("run", TINY, "--db", DB, "--repeat", "200", "--set", "clock.sample_cycles=10", "--interval", "10");
    const char *told = strstr(outcome.err, "will take about ");
    cr_assert_not_null(told, "%s", outcome.err);
    const double megabytes =
        sql_number(DB, "SELECT page_count * page_size / 1e6 FROM pragma_page_count, pragma_page_size");
    cr_assert_float_eq(strtod(told + strlen("will take about "), NULL) / megabytes, 1, 0.3, "%s %g", told, megabytes);
    assert_row(DB, "SELECT caveats FROM run_summary", "0");
}
