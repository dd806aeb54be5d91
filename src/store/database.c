/* Opening a database safely, and sharing it between threads and programs.
 *
 * The file is in write-ahead mode, so readers and a writer never wait for each other, and a program that is killed
 * leaves it as its last commit did. Writers take turns, each for one short transaction. */
#include "store/database.h"

#include "base/numbers.h"
#include "store/batch.h"
#include "store/schema.h"
#include "store/side_files.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { RETRY_US = 1000, QUIET_RETRIES = 1500, STEPS_BETWEEN_CHECKS = 100000 };

/* SQLite's own handler backs off to long sleeps, and so would miss the gaps between another writer's batches. Giving up
 * would lose a run's work, so only the listener ends a long wait. */
static int wait_for_turn(void *context, int retries)
{
    ww_results *results = context;
    if (retries >= QUIET_RETRIES && results->is_opening)
        return false;
    if (retries == QUIET_RETRIES)
        notify_warning(
            results->listener,
            "%s: waiting for another program to end its transaction; nothing is lost unless this one is stopped",
            results->path);
    if (retries >= QUIET_RETRIES && !notify_progress(results->listener, 0))
        return false;
    usleep(RETRY_US);
    return true;
}

static bool is_describing_pragma(const char *name)
{
    static const char *const names[] = {"table_info",       "table_xinfo",     "table_list",
                                        "index_list",       "index_info",      "index_xinfo",
                                        "foreign_key_list", "integrity_check", "quick_check"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static bool is_reading_pragma(const char *name, const char *argument)
{
    static const char *const names[] = {"user_version", "application_id", "journal_mode",    "page_size",
                                        "page_count",   "freelist_count", "compile_options", "database_list"};
    for (size_t i = 0; i < COUNT_OF(names) && !argument; i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return is_describing_pragma(name);
}

/* VACUUM, with or without INTO, works by ATTACH, and is refused with it. */
static int allow_reading(void *context, int action, const char *first, const char *second, const char *database,
                         const char *view)
{
    (void)context, (void)view;
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_FUNCTION:
    case SQLITE_RECURSIVE:
    case SQLITE_TRANSACTION:
        return SQLITE_OK;
    case SQLITE_PRAGMA:
        return is_reading_pragma(first, second) ? SQLITE_OK : SQLITE_DENY;
    case SQLITE_UPDATE: /* first use of json_each asks this of the catalogue, which SQLite itself keeps read-only */
        if (strcmp(first, "sqlite_master") == 0)
            return SQLITE_OK;
        break;
    case SQLITE_CREATE_TEMP_TRIGGER:
        return SQLITE_DENY;
    default:
        break;
    }
    return database && strcmp(database, "temp") == 0 ? SQLITE_OK : SQLITE_DENY;
}

static int listener_stops(void *context)
{
    const ww_results *results = context;
    return !notify_progress(results->listener, 0);
}

void results_guard(ww_results *results, bool guarded)
{
    sqlite3_set_authorizer(results->db, guarded ? allow_reading : NULL, NULL);
    sqlite3_progress_handler(results->db, STEPS_BETWEEN_CHECKS, guarded ? listener_stops : NULL, results);
}

/* Written so that no name, not even ":memory:", means anything but a file. */
static char *uri_of(const ww_results *results)
{
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, *results->path == '/' ? "file:" : "file:./");
    for (const char *letter = results->path; *letter; letter++)
        sqlite3_str_appendf(uri, "%%%02X", (unsigned char)*letter);
    if (results->access == WW_READ && side_files_are_impossible(results->path))
        sqlite3_str_appendall(uri, "?immutable=1");
    return sqlite3_str_finish(uri);
}

/* Even a reader opens the file for writing, so that it can recover from a killed writer and tidy up after itself. */
static bool open_connection(ww_results *results, const char *uri, ww_error *error)
{
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                      (results->access == WW_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(uri, &results->db, flags, NULL) != SQLITE_OK)
        return sql_fail(results, error);
    sqlite3_busy_handler(results->db, wait_for_turn, results);
    sqlite3_db_config(results->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(results->db, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
    sqlite3_db_config(results->db, SQLITE_DBCONFIG_DQS_DDL, 0, NULL);
    return true;
}

/* Changing the mode does not wait for its turn by itself. */
static bool use_write_ahead_log(ww_results *results, ww_error *error)
{
    for (int retries = 0; !sql_run(results, error, "PRAGMA journal_mode = WAL"); retries++)
        if (sqlite3_errcode(results->db) != SQLITE_BUSY || !wait_for_turn(results, retries))
            return false;
    return true;
}

static bool commit_or_roll_back(ww_results *results, bool went_well, ww_error *error)
{
    if (went_well && sql_run(results, error, "COMMIT"))
        return true;
    sqlite3_exec(results->db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

static bool make_current(ww_results *results, ww_error *error)
{
    bool is_current;
    if (!sql_run(results, error, "BEGIN") ||
        !commit_or_roll_back(results, schema_inspect(results, &is_current, error), error))
        return false;
    if (results->access == WW_READ)
        return is_current || (sql_run(results, error, "BEGIN") &&
                              commit_or_roll_back(results, schema_overlay(results, error), error));

    if (!sql_run(results, error, "PRAGMA secure_delete = OFF; PRAGMA synchronous = %s",
                 results->is_new && results->runs_expected < MANY_RUNS ? "OFF" : "NORMAL"))
        return false;
    return use_write_ahead_log(results, error) &&
           (is_current || (sql_run(results, error, "BEGIN IMMEDIATE") &&
                           commit_or_roll_back(results, schema_update(results, error), error)));
}

static bool connect_to_file(ww_results *results, ww_error *error)
{
    if (results->access != WW_READ && !results->temporary && !side_files_prepare_for_writing(results->path, error))
        return false;
    char *uri = uri_of(results);
    bool connected = (uri || fail_memory(error)) && open_connection(results, results->temporary ? "" : uri, error) &&
                     make_current(results, error);
    sqlite3_free(uri);
    if (connected) {
        results_guard(results, results->access == WW_READ);
    } else {
        sqlite3_close(results->db);
        results->db = NULL;
    }
    return connected;
}

/* A writer that must wait does so later, when it has a listener to tell. */
static bool connect_unless_busy(ww_results *results, ww_error *error)
{
    results->is_opening = results->access != WW_READ;
    const bool connected = connect_to_file(results, error) || (results->is_opening && results->was_busy);
    results->is_opening = false;
    results->has_faulted = false;
    return connected;
}

/* A new file is put off, so that a run which cannot start leaves none. */
static bool find_file(ww_results *results, ww_error *error)
{
    struct stat status;
    if (stat(results->path, &status) == 0)
        return S_ISREG(status.st_mode) ? connect_unless_busy(results, error)
                                       : fail_at(error, results->path, 0, "a database must be a plain file");
    if (errno == ENOENT && results->access != WW_CREATE)
        return fail_at(error, results->path, 0, "there is no such database; 'warpwatt run' makes one");
    results->is_new = true;
    return (errno == ENOENT && folder_is_writable(results->path)) || fail_errno(error, results->path);
}

ww_results *ww_results_open(const char *path, ww_access access, ww_error *error)
{
    ww_results *results = malloc(sizeof *results);
    if (!results)
        return fail_memory(error), NULL;
    *results = (ww_results){.path = strdup(path ? path : "temporary database"),
                            .temporary = !path,
                            .access = access,
                            .mutex = PTHREAD_MUTEX_INITIALIZER};
    if ((results->path || fail_memory(error)) && (path ? find_file : connect_to_file)(results, error))
        return results;
    ww_results_close(results);
    return NULL;
}

void ww_results_close(ww_results *results)
{
    if (!results)
        return;
    batch_forget_statements(results);
    sqlite3_close(results->db);
    pthread_mutex_destroy(&results->mutex);
    free(results->path);
    free(results);
}

void ww_results_listen(ww_results *results, const ww_listener *listener)
{
    results->listener = listener;
}

void results_expect_runs(ww_results *results, uint64_t count)
{
    pthread_mutex_lock(&results->mutex);
    const bool expected_few = results->runs_expected < MANY_RUNS;
    results->runs_expected += count;
    if (expected_few && results->runs_expected >= MANY_RUNS && results->db)
        sqlite3_exec(results->db, "PRAGMA synchronous = NORMAL", NULL, NULL, NULL);
    pthread_mutex_unlock(&results->mutex);
}

bool results_lock(ww_results *results, ww_error *error)
{
    pthread_mutex_lock(&results->mutex);
    if (results->db || connect_to_file(results, error))
        return true;
    results_unlock(results);
    return false;
}

void results_unlock(ww_results *results)
{
    pthread_mutex_unlock(&results->mutex);
}

bool results_begin(ww_results *results, ww_error *error)
{
    if (results->access == WW_READ)
        return fail_at(error, results->path, 0, "the database was opened only for reading");
    if (!results_lock(results, error))
        return false;
    if (sql_run(results, error, "BEGIN IMMEDIATE"))
        return true;
    results_unlock(results);
    return false;
}

bool results_end(ww_results *results, bool went_well, ww_error *error)
{
    const bool committed = commit_or_roll_back(results, went_well, error);
    results_unlock(results);
    return committed;
}
