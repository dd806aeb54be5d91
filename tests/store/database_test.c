#include "store/made_run.h"
#include "store/schema.h"
#include <sys/stat.h>
#include <unistd.h>

enum { SEVERAL_BATCHES = 400 }; /* kernels */

static const char *one_run(const char *name)
{
    return store_made_run(scratch_path(name), 1, PLAIN);
}

static const char *bytes_of(const char *path, size_t *length)
{
    struct stat status;
    cr_assert_eq(stat(path, &status), 0);
    *length = status.st_size;
    return file_text(path);
}

static void assert_refused_untouched(const char *path, const char *message)
{
    size_t length, length_after;
    const char *before = bytes_of(path, &length);
    for (ww_access access = WW_READ; access <= WW_CREATE; access++) {
        ww_error error;
        cr_assert_null(ww_results_open(path, access, &error));
        assert_contains(error.message, message);
    }
    const char *after = bytes_of(path, &length_after);
    cr_assert(length == length_after && memcmp(before, after, length) == 0);
    cr_assert_neq(access(text_of("%s-wal", path), F_OK), 0);
}

Test(database, refuses_a_file_that_is_no_database)
{
    assert_refused_untouched(scratch_file("notes.txt", "kernel,cycles\nsaxpy,100\n"), "not a warpwatt database");
}

Test(database, refuses_the_database_of_another_program)
{
    const char *db = scratch_path("other.db");
    sql_text(db, "CREATE TABLE runs (miles)");
    assert_refused_untouched(db, "not a warpwatt database");
}

Test(database, refuses_a_newer_format)
{
    const char *db = one_run("results.db");
    sql_text(db, text_of("PRAGMA user_version = %d", SCHEMA_VERSION + 1));
    assert_refused_untouched(db, "use a newer warpwatt");
}

Test(database, makes_no_file_until_there_is_a_run)
{
    ww_results_close(open_results(scratch_path("results.db"), WW_CREATE));
    cr_assert_neq(access(scratch_path("results.db"), F_OK), 0);
    ww_error error;
    cr_assert_null(ww_results_open(scratch_path("no/results.db"), WW_CREATE, &error));
    assert_contains(error.message, "No such file");
}

Test(database, takes_any_name_as_a_file_name)
{
    cr_assert_eq(chdir(scratch_path("")), 0);
    const char *names[] = {":memory:", "file:a.db?mode=ro", "50%25 #1 \xc3\xa9.db"};
    for (size_t i = 0; i < 3; i++)
        assert_row(text_of("./%s", store_made_run(names[i], 1, PLAIN)), "SELECT count(*) FROM runs", "1");
}

Test(database, lists_every_table_and_every_view_works)
{
    const char *db = one_run("results.db");
    cr_assert_eq(sql_number(db, "SELECT count(*) FROM sqlite_schema WHERE type = 'table'"
                                " AND name NOT IN ('counters', 'layout', 'sqlite_sequence')"),
                 TABLE_COUNT);
    assert_row(db,
               "SELECT count(*) FROM sqlite_schema s, pragma_table_info(s.name) c"
               " WHERE s.type = 'table' AND c.name = 'run_id' AND c.cid > 0",
               "0");
    const char *view = "";
    while (*(view = sql_text(
                 db, text_of("SELECT name FROM sqlite_schema WHERE type = 'view' AND name > '%s' ORDER BY 1", view))))
        sql_text(db, text_of("SELECT * FROM %s", view));
}

/* As a build without the counter l2_write_merges would have left it. */
static const char *file_with_fewer_counters(void)
{
    const char *db = one_run("older.db");
    const char *view;
    while (*(view = sql_text(db, "SELECT name FROM sqlite_schema WHERE type = 'view'")))
        sql_text(db, text_of("DROP VIEW %s", view));
    sql_text(db, "ALTER TABLE kernels DROP COLUMN l2_write_merges");
    sql_text(db, "DELETE FROM counters WHERE counter = 'l2_write_merges'");
    sql_text(db, "UPDATE layout SET digest = 1");
    return db;
}

Test(database, reads_a_file_with_fewer_counters_without_changing_it)
{
    const char *db = file_with_fewer_counters();
    cr_assert_str_eq(WARPWATT_OK("query", "--db", db, "--format", "csv",
                                 "SELECT counter, value FROM kernel_counters WHERE counter = 'l2_write_merges'"),
                     "counter,value\nl2_write_merges,\n");
    assert_row(db, "SELECT digest FROM layout", "1");
}

Test(database, adds_the_missing_counters_when_it_writes)
{
    const char *db = store_made_run(file_with_fewer_counters(), 1, PLAIN);
    assert_row(db, "SELECT group_concat(quote(value)) FROM kernel_counters WHERE counter = 'l2_write_merges'",
               "NULL,0");
}

Test(database, a_run_is_not_complete_while_it_is_written_and_is_gone_after_a_failure)
{
    const char *db = one_run("results.db");
    ww_results *results = open_results(db, WW_CREATE);
    struct made_run *run = made_run_start(results, PLAIN);
    made_run_add_kernels(run, SEVERAL_BATCHES);
    assert_row(db, "SELECT status, finished, kernels > 0 FROM runs WHERE run_id = 2", "partial|0|1");
    made_run_abandon(run);
    ww_results_close(results);
    assert_row(db, "SELECT count(*), (SELECT count(*) FROM intervals) FROM runs", "1|3");
}

Test(database, another_writer_gets_in_during_a_long_run)
{
    const char *db = scratch_path("results.db");
    ww_results *results = open_results(db, WW_CREATE);
    struct made_run *run = made_run_start(results, PLAIN);
    made_run_add_kernels(run, SEVERAL_BATCHES);
    one_run("results.db");
    made_run_finish(run, false);
    ww_results_close(results);
    assert_row(db, "SELECT group_concat(status || ' ' || kernels) FROM runs", "complete 400,complete 1");
}

Test(database, a_reader_does_not_hold_up_a_writer)
{
    const char *db = one_run("results.db");
    ww_results *reader = open_results(db, WW_READ);
    ww_error error;
    sqlite3_stmt *rows = sql_prepare(reader, &error, "SELECT * FROM intervals");
    cr_assert(sql_next(rows));
    one_run("results.db");
    cr_assert(sql_finish(reader, rows, &error));
    ww_results_close(reader);
    assert_row(db, "SELECT count(*) FROM runs", "2");
}

static void *add_runs(void *results)
{
    for (int i = 0; i < 5; i++) {
        struct made_run *run = made_run_start(results, (struct run_description){.threaded = i % 2});
        made_run_add_kernels(run, 100);
        made_run_finish(run, false);
    }
    return NULL;
}

Test(database, threads_share_one_handle)
{
    const char *db = scratch_path("results.db");
    ww_results *results = open_results(db, WW_CREATE);
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, add_runs, results);
    for (size_t i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    ww_results_close(results);
    assert_row(db, "SELECT count(*), min(n), max(n) FROM (SELECT count(*) AS n FROM intervals GROUP BY run_id)",
               "15|300|300");
}

Test(database, a_run_that_is_deleted_meanwhile_stops)
{
    const char *db = scratch_path("results.db");
    ww_results *results = open_results(db, WW_CREATE);
    struct made_run *run = made_run_start(results, PLAIN);
    made_run_add_kernels(run, SEVERAL_BATCHES);
    WARPWATT_OK("delete", "1", "--db", db);
    while (made_run_add_kernel(run, 1000))
        continue;
    assert_contains(run->error.message, "deleted");
    made_run_abandon(run);
    ww_results_close(results);
    assert_row(db, "SELECT count(*) FROM intervals", "0");
}

Test(database, a_full_disk_leaves_earlier_runs_whole)
{
    const char *db = one_run("results.db");
    for (int threaded = 0; threaded <= 1; threaded++) {
        ww_results *results = open_results(db, WW_CREATE);
        struct made_run *run = made_run_start(results, (struct run_description){.threaded = threaded});
        cr_assert(sql_run(results, &run->error, "PRAGMA max_page_count = 200"));
        while (made_run_add_kernel(run, 1000))
            continue;
        assert_contains(run->error.message, "the disk is full");
        made_run_abandon(run);
        ww_results_close(results);
    }
    assert_row(db, "PRAGMA integrity_check", "ok");
    assert_row(db, "SELECT count(*), status, (SELECT count(*) FROM intervals) FROM runs", "1|complete|3");
}

Test(database, a_point_takes_the_place_of_its_unfinished_run)
{
    const char *db = scratch_path("results.db");
    ww_results *results = open_results(db, WW_CREATE);
    for (int partial = 1; partial >= 0; partial--) {
        struct made_run *run = made_run_start(results, (struct run_description){.point_key = "p"});
        made_run_add_kernels(run, 1);
        made_run_finish(run, partial);
        sql_text(db, "UPDATE runs SET finished = status = 'complete'");
    }
    ww_results_close(results);
    assert_row(db, "SELECT count(*), run_id, status, (SELECT count(*) FROM kernels) FROM runs", "1|2|complete|1");
}
