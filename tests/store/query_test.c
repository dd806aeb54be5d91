#include "store/made_run.h"
#include <unistd.h>

static const char *one_run(void)
{
    return store_made_run(scratch_path("results.db"), 1, (struct run_description){.label = "first"});
}

Test(query, cannot_write)
{
    const char *db = one_run(), *other = scratch_path("other.db");
    const char *attempts[] = {"DELETE FROM runs",
                              "SELECT 1; UPDATE runs SET label = 'x'",
                              "WITH one AS (SELECT 1) INSERT INTO layout SELECT * FROM one",
                              "DROP TABLE kernels",
                              "DROP VIEW run_summary",
                              "CREATE TABLE mine (a)",
                              "CREATE INDEX mine ON kernels (cycles)",
                              "ALTER TABLE runs ADD COLUMN mine",
                              "UPDATE sqlite_master SET sql = ''",
                              "PRAGMA user_version = 9",
                              "PRAGMA writable_schema = ON",
                              "PRAGMA journal_mode = DELETE",
                              "ANALYZE",
                              "REINDEX",
                              "VACUUM",
                              text_of("VACUUM INTO '%s'", other),
                              text_of("ATTACH '%s' AS other", other)};
    const char *state =
        "SELECT count(*), label, (SELECT * FROM pragma_schema_version), (SELECT count(*) FROM layout) FROM runs";
    const char *before = sql_text(db, state);
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++)
        cr_assert_eq(WARPWATT("query", attempts[i], "--db", db).status, 1, "%s", attempts[i]);
    assert_row(db, state, before);
    cr_assert_neq(access(other, F_OK), 0);
    cr_assert_eq(WARPWATT("query", "SELECT 1", "--db", db, "-o", db).status, 1);
    assert_row(db, "PRAGMA integrity_check", "ok");
}

Test(query, may_use_temporary_tables_and_json)
{
    cr_assert_str_eq(
        WARPWATT_OK("query", "--db", one_run(), "--format", "csv",
                    "CREATE TEMP TABLE t AS SELECT * FROM run_parameters; CREATE INDEX temp.i ON t (key);"
                    "CREATE TEMP VIEW v AS SELECT value FROM t WHERE key = 'model.name'; SELECT * FROM v; -- done"),
        "value\nmade\n");
}

Test(query, leaves_no_files_beside_the_database)
{
    const char *db = one_run();
    WARPWATT_OK("query", "SELECT * FROM run_summary", "--db", db);
    cr_assert(access(text_of("%s-wal", db), F_OK) != 0 && access(text_of("%s-shm", db), F_OK) != 0);
}

Test(query, suggests_the_table_or_column_that_was_meant)
{
    const char *db = one_run();
    assert_contains(WARPWATT("query", "SELECT * FROM kernel_sumary", "--db", db).err, "did you mean 'kernel_summary'");
    assert_contains(WARPWATT("query", "SELECT k.cyles FROM kernels k", "--db", db).err, "did you mean 'cycles'");
}

Test(query, a_failed_query_leaves_the_old_output_file)
{
    const char *db = one_run(), *file = scratch_file("out.csv", "old");
    cr_assert_eq(WARPWATT("query", "SELECT 1; SELECT nothing", "--db", db, "-o", file).status, 1);
    cr_assert_str_eq(file_text(file), "old");
    WARPWATT_OK("query", "SELECT 1 AS a, 2 AS b", "--db", db, "-o", file);
    cr_assert_str_eq(file_text(file), "a,b\n1,2\n");
}

Test(query, does_not_make_a_missing_database)
{
    assert_contains(WARPWATT("query", "SELECT 1", "--db", scratch_path("none.db")).err, "no such database");
    cr_assert_neq(access(scratch_path("none.db"), F_OK), 0);
}

Test(runs, are_found_by_id_or_by_label_or_as_the_latest)
{
    const char *db = store_made_run(scratch_path("results.db"), 1, (struct run_description){.label = "3"});
    store_made_run(one_run(), 1, (struct run_description){.label = "first"});
    store_made_run(db, 1, (struct run_description){.label = "3"});
    ww_results *results = open_results(db, WW_READ);
    ww_error error;
    int64_t run_id;
    cr_assert(ww_results_find_run(results, "id:3", &run_id, &error) && run_id == 3);
    cr_assert(ww_results_find_run(results, "label:3", &run_id, &error) && run_id == 4);
    cr_assert(ww_results_find_run(results, "first", &run_id, &error) && run_id == 3);
    cr_assert(ww_results_find_run(results, NULL, &run_id, &error) && run_id == 4);
    cr_assert_not(ww_results_find_run(results, "1st", &run_id, &error));
    ww_results_close(results);
}

Test(runs, are_deleted_all_or_none_and_their_ids_are_not_used_again)
{
    const char *db = store_made_run(one_run(), 2, PLAIN);
    cr_assert_eq(WARPWATT("delete", "2", "9", "--db", db).status, 1);
    assert_row(db, "SELECT count(*) FROM runs", "2");
    WARPWATT_OK("delete", "2", "--compact", "--db", db);
    assert_row(store_made_run(db, 1, PLAIN), "SELECT group_concat(run_id) FROM kernels", "1,3");
    assert_contains(WARPWATT_OK("runs", "--db", db, "--format", "csv"), "\n1,first,complete,");
}
