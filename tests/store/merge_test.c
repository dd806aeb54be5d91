#include "store/made_run.h"
#include "store/schema.h"

static const char *file_with(const char *name, uint32_t kernels, const char *point_key)
{
    return store_made_run(scratch_path(name), kernels, (struct run_description){.label = name, .point_key = point_key});
}

Test(merge, copies_every_table_under_new_ids)
{
    const char *all = file_with("all", 1, NULL), *more = file_with("more", 3, NULL);
    cr_assert_str_eq(WARPWATT_OK("merge", more, "--db", all), "Added 1 run, skipped 0\n");
    for (enum table_id table = 0; table < TABLE_COUNT; table++) {
        const char *name = table_list[table].name;
        if (*sql_text(more, text_of("SELECT 1 FROM pragma_table_info('%s') WHERE name = 'run_id'", name))) {
            const char *row = sql_text(more, text_of("SELECT count(*), * FROM %s", name));
            const char *copy = sql_text(all, text_of("SELECT count(*), * FROM %s WHERE run_id = 2", name));
            cr_assert(atoi(row) == atoi(copy) && strcmp(strchr(row, '|') + 2, strchr(copy, '|') + 2) == 0, "%s", name);
        }
    }
}

Test(merge, twice_or_into_itself_changes_nothing)
{
    const char *a = file_with("a", 1, NULL), *b = file_with("b", 1, NULL), *all = scratch_path("all");
    cr_assert_str_eq(WARPWATT_OK("merge", a, b, a, "--db", all), "Added 2 runs, skipped 1\n");
    cr_assert_str_eq(WARPWATT_OK("merge", b, all, "--db", all), "Added 0 runs, skipped 3\n");
    assert_row(all, "SELECT group_concat(run_id || label) FROM runs", "1a,2b");
}

Test(merge, is_all_or_nothing)
{
    const char *all = file_with("all", 1, NULL);
    const struct outcome outcome =
        WARPWATT("merge", file_with("a", 1, NULL), scratch_file("b", "not a database"), "--db", all);
    cr_assert_eq(outcome.status, 1);
    assert_contains(outcome.err, "/b: this is not a warpwatt database");
    assert_row(all, "SELECT count(*) FROM kernels", "1");
}

Test(merge, keeps_one_run_of_a_point_and_prefers_a_finished_one)
{
    const char *all = file_with("all", 1, "p");
    sql_text(all, "UPDATE runs SET status = 'partial', finished = 0");
    WARPWATT_OK("merge", file_with("a", 2, "p"), file_with("b", 3, "p"), "--db", all);
    assert_row(all, "SELECT count(*), label, (SELECT count(*) FROM kernels) FROM runs", "1|a|2");
}

Test(merge, says_which_tables_it_does_not_know)
{
    const char *source = file_with("a", 1, NULL);
    sql_text(source, "CREATE TABLE notes (run_id, note)");
    assert_contains(WARPWATT("merge", source, "--db", scratch_path("all")).err, "its table notes is unknown");
}

Test(merge, leaves_out_a_run_that_was_killed)
{
    const char *killed = file_with("killed", 1, NULL);
    sql_text(killed, "UPDATE runs SET status = 'partial', finished = 0");
    const struct outcome outcome = WARPWATT("merge", killed, "--db", scratch_path("all"));
    cr_assert_str_eq(successful(outcome), "Added 0 runs, skipped 1\n");
    assert_contains(outcome.err, "run 1 is left out");
}

Test(merge, keeps_the_counters_of_a_later_build)
{
    const char *all = file_with("all", 1, NULL), *later = file_with("later", 1, NULL);
    sql_text(later, "INSERT INTO counters VALUES ('rays', 999, 'rays', 'nvidia', 0, 0, 0, 'Rays cast')");
    sql_text(later, "ALTER TABLE kernels ADD COLUMN rays INTEGER");
    sql_text(later, "UPDATE kernels SET rays = 42");
    sql_text(later, "UPDATE layout SET digest = 1");
    WARPWATT_OK("merge", later, "--db", all);
    assert_row(store_made_run(all, 1, PLAIN),
               "SELECT group_concat(quote(value)) FROM kernel_counters WHERE counter = 'rays'", "NULL,42,NULL");
}
