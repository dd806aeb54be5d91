/* Running the built program, and reading its database. */
#include "support/program.h"

#include "support/scratch.h"
#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 64 };

struct process program_start(const char *const *words)
{
    const char *path = getenv("WARPWATT");
    return process_start(path ? path : "build/warpwatt", words);
}

struct process process_start(const char *path, const char *const *words)
{
    static int started;
    const char *argv[MOST_WORDS + 2] = {path};
    for (size_t i = 0; i < MOST_WORDS && words[i]; i++)
        argv[i + 1] = words[i];

    started++;
    struct process process = {.out_path = scratch_path(text_of("stdout-%d", started)),
                              .err_path = scratch_path(text_of("stderr-%d", started))};
    cr_assert_eq(access(path, X_OK), 0, "%s", path);
    const int out = open(process.out_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    const int err = open(process.err_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    process.id = fork();
    if (process.id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* a test that fails leaves no endless run behind */
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execv(path, (char *const *)argv);
        _exit(127);
    }
    close(out);
    close(err);
    cr_assert_gt(process.id, 0);
    return process;
}

struct outcome program_wait(struct process process)
{
    int status = 0;
    cr_assert_eq(waitpid(process.id, &status, 0), process.id);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            file_text(process.out_path), file_text(process.err_path)};
}

const char *successful(struct outcome outcome)
{
    cr_assert_eq(outcome.status, 0, "status %d: %s", outcome.status, outcome.err);
    return outcome.out;
}

const char *sql_text(const char *database, const char *sql)
{
    sqlite3 *db;
    sqlite3_stmt *statement;
    cr_assert_eq(sqlite3_open(database, &db), SQLITE_OK);
    sqlite3_busy_timeout(db, 60000);
    cr_assert_eq(sqlite3_prepare_v2(db, sql, -1, &statement, NULL), SQLITE_OK, "%s: %s", sql, sqlite3_errmsg(db));
    const int stepped = sqlite3_step(statement);
    cr_assert(stepped == SQLITE_ROW || stepped == SQLITE_DONE, "%s: %s", sql, sqlite3_errmsg(db));
    const char *row = "";
    for (int i = 0; i < sqlite3_data_count(statement); i++) {
        const char *value = (const char *)sqlite3_column_text(statement, i);
        row = text_of("%s%s%s", row, i ? "|" : "", value ? value : "NULL");
    }
    sqlite3_finalize(statement);
    sqlite3_close(db);
    return row;
}

double sql_number(const char *database, const char *sql)
{
    const char *text = sql_text(database, sql);
    char *end;
    const double value = strtod(text, &end);
    cr_assert(*text && !*end, "%s gave '%s'", sql, text);
    return value;
}

bool database_has_tables(const char *database)
{
    return access(database, F_OK) == 0 && sql_number(database, "SELECT count(*) FROM sqlite_schema");
}
