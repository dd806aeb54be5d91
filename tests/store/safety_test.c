/* No command takes the wrong run, or destroys one that it was not asked to. */
#include "sweep/support.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#define DB scratch_path("results.db")
#define RUN(...) WARPWATT_OK("run", TINY, "--db", DB, __VA_ARGS__)

TestSuite(safety, .timeout = 600);

static void assert_refused(struct outcome outcome, const char *words)
{
    cr_assert_eq(outcome.status, 1, "%s", outcome.err);
    assert_contains(outcome.err, words);
}

Test(safety, a_label_of_a_finished_and_a_killed_run_deletes_neither)
{
    RUN("--label", "base");
    RUN("--label", "base");
    sql_text(DB, "UPDATE runs SET finished = 0, status = 'partial' WHERE run_id = 2");
    assert_refused(WARPWATT("delete", "base", "--db", DB), "run 1, which has finished, or run 2");
    assert_contains(WARPWATT("power", "--run", "base", "--db", DB).err, "run 2 is still being written, or was killed");
    WARPWATT_OK("delete", "2", "--db", DB);
    WARPWATT_OK("delete", "base", "--db", DB);
    assert_row(DB, "SELECT group_concat(run_id) FROM runs", "3");
}

Test(safety, a_word_that_is_an_id_and_another_runs_label_must_say_which)
{
    RUN("--label", "3");
    RUN("--label", "2");
    RUN("--label", "1");
    assert_refused(WARPWATT("delete", "1", "--db", DB), "type id:1 or label:1");
    assert_refused(WARPWATT("report", "power", "--run", "3", "--db", DB), "the label of run 1");
    cr_assert_str_eq(WARPWATT_OK("delete", "2", "label:1", "--db", DB), "Deleted run 2\nDeleted run 3\n");
    cr_assert_str_eq(WARPWATT_OK("delete", "id:1", "--db", DB), "Deleted run 1\n");
}

Test(safety, output_replaces_no_database_and_no_protected_file)
{
    const char *other = scratch_path("monday.db"), *kept = scratch_file("kept.csv", "old");
    RUN("--label", "a");
    WARPWATT_OK("run", TINY, "--db", other);
    cr_assert_eq(chmod(kept, 0444), 0);
    assert_refused(WARPWATT("runs", "--db", DB, "-o", other), "holds a database");
    assert_refused(WARPWATT("runs", "--db", DB, "-o", scratch_path("monday.db-wal")), "holds a database");
    assert_refused(WARPWATT("runs", "--db", DB, "-o", kept), "write-protected");
    assert_row(other, "SELECT count(*) FROM runs", "1");
    cr_assert_str_eq(file_text(kept), "old");
}

Test(safety, a_refused_write_leaves_nothing_beside_a_read_only_database)
{
    RUN("--label", "a");
    cr_assert_eq(chmod(DB, 0444), 0);
    assert_refused(WARPWATT("run", TINY, "--db", DB), "read-only");
    assert_refused(WARPWATT("delete", "1", "--db", DB), "read-only");
    WARPWATT_OK("runs", "--db", DB);
    cr_assert(access(scratch_path("results.db-shm"), F_OK) != 0 && access(scratch_path("results.db-wal"), F_OK) != 0);

    cr_assert_eq(chmod(scratch_file("results.db-shm", ""), 0444) + chmod(DB, 0644), 0);
    RUN("--label", "b");
}

static void assert_waits_for_a_writer_and_says_so(void)
{
    sqlite3 *other;
    sqlite3_open(DB, &other);
    cr_assert_eq(sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    const struct process process = WARPWATT_START("run", TINY, "--db", DB);
    while (access(process.err_path, F_OK) != 0 || !strstr(file_text(process.err_path), "waiting for another program"))
        usleep(50000);
    sqlite3_close(other);
    successful(program_wait(process));
    assert_row(DB, "SELECT count(*) FROM runs WHERE status = 'complete'", "2");
}

Test(safety, a_run_that_must_wait_says_so_and_keeps_its_work)
{
    RUN("--label", "a");
    assert_waits_for_a_writer_and_says_so();
}

Test(safety, so_does_one_that_must_first_upgrade_the_file)
{
    RUN("--label", "a");
    sql_text(DB, "UPDATE layout SET digest = 0");
    assert_waits_for_a_writer_and_says_so();
}

Test(safety, deleting_a_large_run_needs_little_disk)
{
    store_made_run(DB, 12000, (struct run_description){.interval_cycles = 500});
    ww_results *results = open_results(DB, WW_CHANGE);
    ww_error error;
    cr_assert(ww_results_delete(results, (const int64_t[]){1}, 1, &error), "%s", error.message);
    struct stat file, log;
    cr_assert_eq(stat(DB, &file) + stat(scratch_path("results.db-wal"), &log), 0);
    cr_assert(file.st_size > 10000000 && log.st_size < 1000000, "%ld and %ld", file.st_size, log.st_size);
    ww_results_close(results);
    assert_row(DB, "SELECT (SELECT count(*) FROM runs) + (SELECT count(*) FROM intervals)", "0");
}

Test(safety, csv_cannot_drive_a_terminal)
{
    RUN("--label", "\033[2Jgone");
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    cr_assert(terminal >= 0 && unlockpt(terminal) == 0);
    FILE *stream = fopen(ptsname(terminal), "we");
    ww_results *results = open_results(DB, WW_READ);
    ww_error error;
    cr_assert(ww_results_query(results, "SELECT label FROM runs", &(ww_output){stream, WW_FORMAT_CSV}, &error));
    char shown[64] = "";
    for (size_t used = 0; !strstr(shown, "gone"); used++)
        cr_assert_eq(read(terminal, shown + used, 1), 1);
    assert_contains(shown, "\\x1b[2Jgone");
    assert_contains(WARPWATT_OK("runs", "--db", DB, "--format", "csv"), "\033[2Jgone");
    ww_results_close(results);
    fclose(stream);
}
