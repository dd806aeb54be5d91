/* A database that version 1 wrote: runs of the three machines, and a sweep of two clocks. It is never made anew.
 * A change that fails here needs a migration; a counter or a model key may be added, but not renamed. */
#include "sweep/support.h"

#include <sys/stat.h>

#define DB scratch_path("v1.db")

static void unpack_fixture(void)
{
    cr_assert_eq(system(text_of("zstd -dc tests/fixtures/results-v1.db.zst | tee %s.before > %s", DB, DB)), 0);
}

TestSuite(format_1, .init = unpack_fixture);

Test(format_1, every_view_and_the_reports_read_it_without_changing_it)
{
    char *views = (char *)WARPWATT_OK("query", "SELECT DISTINCT name FROM pragma_table_list WHERE type = 'view'",
                                      "--db", DB, "--format", "csv");
    strsep(&views, "\n");
    for (const char *view; *(view = strsep(&views, "\n"));) {
        const char *any =
            WARPWATT_OK("query", text_of("SELECT count(*) > 0 AS any FROM %s", view), "--db", DB, "--format", "csv");
        const bool is_new = !*sql_text(DB, text_of("SELECT 1 FROM sqlite_schema WHERE name = '%s'", view));
        cr_assert(is_new || strcmp(any, "any\n1\n") == 0, "%s", view);
    }
    for (const char *const *run = (const char *[]){"nvidia", "vortex", "pulp", "5", NULL}; *run; run++)
        assert_contains(WARPWATT_OK("report", "html", "--run", *run, "--db", DB), "\"warp_insts\"");
    assert_contains(WARPWATT_OK("report", "dvfs", "--db", DB), "final_sum");
    cr_assert_eq(system(text_of("cmp %s %s.before", DB, DB)), 0);
}

Test(format_1, takes_new_runs_and_merges_whole_into_a_new_database)
{
    const char *fresh = scratch_path("fresh.db");
    WARPWATT_OK("merge", DB, "--db", fresh);
    WARPWATT_OK("run", TINY, "--db", DB);
    WARPWATT_OK("sweep", TINY, "--db", DB, "--vary", "gpu.sms=1");
    WARPWATT_OK("delete", "6", "7", "--db", DB);
    assert_same_runs(DB, fresh);
    assert_row(fresh, "SELECT group_concat(clock_core_mhz) FROM sweep_points WHERE state = 'complete'", "1000,1400");
}

static void assert_priced_again_the_same(void)
{
    for (int run = 1; run <= 3; run++) {
        WARPWATT_OK("power", "--run", text_of("%d", run), "--db", DB);
        assert_row(DB,
                   text_of("SELECT a.cycles = b.cycles, abs(a.energy_j / b.energy_j - 1) < 1e-9 FROM runs a, runs b "
                           "WHERE a.run_id = %d AND b.run_id = %d",
                           run, run + 5),
                   "1|1");
    }
}

Test(format_1, gains_the_columns_that_it_lacks_even_when_it_is_read_only)
{
    sql_text(DB, "ALTER TABLE runs DROP COLUMN wall_s");
    cr_assert_eq(chmod(DB, 0444), 0);
    cr_assert_str_eq(WARPWATT_OK("query",
                                 "SELECT count(wall_s) + sum(caveats) AS n FROM runs JOIN run_summary USING (run_id)",
                                 "--db", DB, "--format", "csv"),
                     "n\n0\n");
}

Test(format_1, its_runs_are_priced_again)
{
    assert_priced_again_the_same();
}

Test(format_1, a_counter_or_a_model_key_may_be_added_later)
{
    sql_text(DB, "UPDATE run_inputs SET model_text = replace(model_text, 'steady_intervals =', '# ')");
    while (*sql_text(DB, "SELECT name FROM sqlite_schema WHERE type = 'view'"))
        sql_text(DB, text_of("DROP VIEW %s", sql_text(DB, "SELECT name FROM sqlite_schema WHERE type = 'view'")));
    for (const char *table;
         *(table = sql_text(
               DB, "SELECT s.name FROM sqlite_schema s, pragma_table_info(s.name) c WHERE c.name = 'dram_row_hits'"));)
        sql_text(DB, text_of("ALTER TABLE %s DROP COLUMN dram_row_hits", table));
    sql_text(DB, "DELETE FROM counters WHERE counter = 'dram_row_hits'");
    sql_text(DB, "UPDATE layout SET digest = 0");

    assert_priced_again_the_same();
    assert_row(DB, "SELECT count(*), count(value) FROM kernel_counters WHERE counter = 'dram_row_hits' AND run_id = 1",
               "2|0");
    assert_row(DB, "SELECT value FROM run_parameters WHERE key = 'power.steady_intervals' AND run_id = 6", "4");
}
