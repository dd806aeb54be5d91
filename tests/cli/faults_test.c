/* What the program leaves behind when it is killed, stopped, starved of space or crowded. */
#include "sweep/support.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#define DB scratch_path("results.db")
#define ENDLESS_RUN "run", TINY, "--db", DB, "--repeat", "100000000"
#define ENDLESS_QUERY "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"

TestSuite(faults, .timeout = 600);

static void wait_for_kernels_of(int run_id)
{
    while (!database_has_tables(DB) || !*sql_text(DB, text_of("SELECT 1 FROM kernels WHERE run_id = %d", run_id)))
        usleep(2000);
}

static void store_first_run(void)
{
    WARPWATT_OK("run", TINY, "--db", DB);
    WARPWATT_OK("run", TINY, "--db", scratch_path("whole.db"));
}

static void assert_only_the_first_run_is_complete(void)
{
    assert_row(DB, "PRAGMA integrity_check", "ok");
    assert_row(DB, "SELECT group_concat(run_id) FROM run_summary WHERE status = 'complete'", "1");
    assert_same_runs(DB, scratch_path("whole.db"));
}

#define PROGRAM "\"${WARPWATT:-build/warpwatt}\""

Test(faults, sigkill_at_any_moment_leaves_earlier_runs_whole, .init = store_first_run)
{
    unsigned seed = 9;
    for (int round = 0; round < 16; round++) {
        const struct process process = WARPWATT_START(ENDLESS_RUN, "--threads", round % 2 ? "1" : "2");
        if (!round)
            wait_for_kernels_of(2);
        usleep(rand_r(&seed) % (4000 * (round + 1)));
        kill(process.id, SIGKILL);
        program_wait(process);
        assert_row(DB, "PRAGMA integrity_check", "ok");
    }
    assert_only_the_first_run_is_complete();
    assert_contains(WARPWATT_OK("runs", "--db", DB), "unfinished");
}

Test(faults, sigkill_while_a_database_is_made_leaves_one_that_works)
{
    for (int round = 0; round < 20; round++) {
        const char *db = scratch_path(text_of("%d.db", round));
        const struct process process = WARPWATT_START("run", TINY, "--db", db);
        usleep(600 * round);
        kill(process.id, SIGKILL);
        program_wait(process);
        WARPWATT_OK("run", TINY, "--db", db);
        assert_row(db, "PRAGMA integrity_check", "ok");
    }
}

Test(faults, a_full_disk_leaves_earlier_runs_whole, .init = store_first_run)
{
    for (rlim_t bytes = 20000; bytes < 3000000; bytes *= 5) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, RLIM_INFINITY});
        const struct outcome outcome = WARPWATT(ENDLESS_RUN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
        cr_assert_eq(outcome.status, 1);
        assert_contains(outcome.err, "results.db: ");
    }
    assert_only_the_first_run_is_complete();
}

Test(faults, ctrl_c_keeps_the_finished_kernels_as_a_partial_run)
{
    const struct process process = WARPWATT_START(ENDLESS_RUN);
    wait_for_kernels_of(1);
    kill(process.id, SIGINT);
    const struct outcome outcome = program_wait(process);
    cr_assert_eq(outcome.status, 128 + SIGINT);
    assert_contains(outcome.out, "Run 1: partial");
    assert_row(DB,
               "SELECT status, finished, kernels = (SELECT count(*) FROM kernels),"
               " abs(energy_j / (SELECT sum(energy_j) FROM interval_power) - 1) < 1e-9 FROM runs",
               "partial|1|1|1");
    assert_row(DB, "SELECT DISTINCT warp_insts FROM kernels WHERE NOT partial ORDER BY 1", "101");
}

Test(faults, every_command_that_writes_refuses_a_foreign_or_newer_database_untouched, .init = store_first_run)
{
    const char *foreign = scratch_path("foreign.db");
    sql_text(foreign, "CREATE TABLE notes (text)");
    sql_text(DB, "PRAGMA user_version = 99");
    for (const char *const *db = (const char *[]){foreign, DB, scratch_file("text.db", "not a database"), NULL}; *db;
         db++) {
        cr_assert_eq(system(text_of("cp %s %s.before", *db, *db)), 0);
        cr_assert_eq(WARPWATT("run", TINY, "--db", *db).status, 1);
        cr_assert_eq(WARPWATT("sweep", TINY, "--db", *db).status, 1);
        cr_assert_eq(WARPWATT("merge", scratch_path("whole.db"), "--db", *db).status, 1);
        cr_assert_eq(WARPWATT("merge", *db, "--db", scratch_path("whole.db")).status, 1);
        cr_assert_eq(WARPWATT("delete", "1", "--db", *db).status, 1);
        cr_assert_eq(system(text_of("cmp %s %s.before", *db, *db)), 0);
    }
}

static size_t count_files(const char *pattern)
{
    glob_t found = {0};
    glob(scratch_path(pattern), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

Test(faults, an_output_file_appears_whole_or_not_at_all, .init = store_first_run)
{
    const char *path = scratch_file("out.csv", "old");
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, RLIM_INFINITY});
    cr_assert_eq(WARPWATT("query", ENDLESS_QUERY, "--db", DB, "-o", path).status, 1);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});

    const char *silent = ENDLESS_QUERY " WHERE i < 0";
    const struct process process = WARPWATT_START("query", silent, "--db", DB, "-o", path);
    while (count_files("out.csv*") < 2)
        usleep(1000);
    kill(process.id, SIGINT);
    program_wait(process);
    cr_assert_str_eq(file_text(path), "old");
    cr_assert_eq(count_files("out.csv*"), 1);
}

Test(faults, an_output_file_never_replaces_an_input, .init = store_first_run)
{
    const char *counters = scratch_file("counters.csv", "cycles,warp_insts\n100,10\n");
    const char *sql = scratch_file("mine.sql", "SELECT 1");
    assert_contains(WARPWATT("power", "--counters", counters, "-o", counters).err, "the command reads this file");
    assert_contains(WARPWATT("report", sql, "--db", DB, "-o", sql).err, "the command reads this file");
    assert_contains(WARPWATT("runs", "--db", DB, "-o", DB).err, "this is the results database");
    cr_assert_str_eq(file_text(sql), "SELECT 1");
    assert_only_the_first_run_is_complete();
}

Test(faults, a_closed_pipe_is_quiet, .init = store_first_run)
{
    const char *out = scratch_path("out"), *err = scratch_path("err");
    signal(SIGPIPE, SIG_IGN); /* as some parents leave it */
    cr_assert_eq(
        system(text_of(PROGRAM " query '" ENDLESS_QUERY "' --format csv --db %s 2> %s | head -n 2 > %s", DB, err, out)),
        0);
    cr_assert_str_eq(file_text(out), "i\n1\n");
    cr_assert_str_empty(file_text(err));
}

Test(faults, several_runs_write_one_new_database_while_it_is_read)
{
    const char *torn = "SELECT count(*) AS torn FROM runs r WHERE status = 'complete' AND"
                       " (SELECT count(*) FROM kernels WHERE run_id = r.run_id) != 300";
    struct process writers[4];
    for (size_t i = 0; i < 4; i++)
        writers[i] = WARPWATT_START("run", TINY, "--db", DB, "--repeat", "300");
    for (size_t i = 0; i < 4; i++) {
        wait_for_kernels_of((int)i + 1);
        cr_assert_str_eq(WARPWATT_OK("query", torn, "--db", DB, "--format", "csv"), "torn\n0\n");
    }
    for (size_t i = 0; i < 4; i++)
        successful(program_wait(writers[i]));
    assert_row(DB, "SELECT count(*), count(DISTINCT energy_j) FROM runs WHERE status = 'complete'", "4|1");
}

Test(faults, runs_are_listed_and_deleted_with_all_their_rows, .init = store_first_run)
{
    WARPWATT_OK("run", TINY, "--db", DB, "--label", "spare", "--repeat", "2");
    assert_contains(WARPWATT_OK("runs", "--db", DB), "spare");
    WARPWATT_OK("delete", "spare", "--db", DB, "--compact");
    cr_assert_null(strstr(WARPWATT_OK("runs", "--db", DB), "spare"));
    assert_row(DB, "SELECT max(run_id) FROM (SELECT run_id FROM intervals UNION SELECT run_id FROM instructions)", "1");
    assert_only_the_first_run_is_complete();
}

Test(terminal, shows_progress_and_time_left_only_there, .timeout = 600)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    cr_assert(terminal >= 0 && unlockpt(terminal) == 0);
    FILE *child =
        popen(text_of("echo $$; exec " PROGRAM " sweep traces/sgemm --vary clock.core_mhz=1:2000 --db %s 2> %s", DB,
                      ptsname(terminal)),
              "r");
    char shown[4096] = "", id[32];
    for (size_t used = 0; !strstr(shown, " left");) {
        cr_assert_eq(read(terminal, shown + used, 1), 1);
        used = shown[used] == '\r' ? 0 : used + 1;
    }
    kill((pid_t)strtol(fgets(id, sizeof id, child), NULL, 10), SIGKILL);
    pclose(child);
    assert_contains(shown, "% ");
    cr_assert_str_empty(WARPWATT("run", "traces/sgemm", "--db", DB, "--repeat", "12").err);
}

Test(terminal, the_summary_fits_a_screen_however_many_kernels_there_are)
{
    cr_assert_eq(
        system(text_of("for i in $(seq 40); do zstd -dc " TINY " | sed s/final_sum/k$(printf %%090d $i)/ > %s$i.traceg;"
                       " echo kernel-$i.traceg; done > %s",
                       scratch_path("kernel-"), scratch_path("kernelslist.g"))),
        0);
    const char *summary = WARPWATT_OK("run", scratch_path("kernelslist.g"), "--db", DB);
    assert_contains(summary, "and 34 more\n\nNext:\n  warpwatt report");
    int lines = 0;
    for (const char *line = summary; *line; line += strcspn(line, "\n") + 1, lines++)
        cr_assert(strcspn(line, "\n") <= 80 || strstr(line, "  warpwatt ") == line, "%s", line);
    cr_assert_lt(lines, 24);
}
