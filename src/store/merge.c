/* Joins databases, in one transaction. A run is known by its uuid, and a sweep's point by its key. */
#include "store/copy.h"

#include "store/runs.h"
#include <string.h>

/* A source that a later build wrote may have counters that the target lacks. */
static bool adopt_counters(ww_results *target, ww_results *source, ww_error *error)
{
    sqlite3_stmt *rows = sql_prepare(source, error, "SELECT * FROM counters");
    bool adopted = true, any = false;
    while (adopted && sql_next(rows)) {
        if (table_has_column(target, TABLE_kernels, sql_column_text(rows, 0)))
            continue;
        sqlite3_stmt *insert = sql_prepare(target, error, "INSERT INTO counters VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
        for (int i = 0; insert && i < sqlite3_column_count(rows); i++)
            sqlite3_bind_value(insert, i + 1, sqlite3_column_value(rows, i));
        sql_next(insert);
        adopted = sql_finish(target, insert, error);
        any = true;
    }
    return sql_finish(source, rows, error) && adopted && (!any || schema_refresh(target, error));
}

static bool copy_run(struct copier *copier, int64_t from_run_id, ww_error *error)
{
    if (!copy_rows(copier, TABLE_runs, from_run_id, 0, error))
        return false;
    const int64_t run_id = sqlite3_last_insert_rowid(copier->target->db);
    for (enum table_id table = 0; table < TABLE_COUNT; table++)
        if (table != TABLE_runs && table_is_per_run(copier->target, table) &&
            !copy_rows(copier, table, from_run_id, run_id, error))
            return false;
    return true;
}

enum { RUN_ID, UUID, POINT_KEY, FINISHED };

/* A point that is stored but unfinished gives way. */
static bool is_here(ww_results *target, sqlite3_stmt *run, bool *here, ww_error *error)
{
    const char *point_key = (const char *)sqlite3_column_text(run, POINT_KEY);
    bool finished;
    int64_t found;
    if ((point_key && !runs_clear_point(target, point_key, &finished, error)) ||
        !sql_integer(target, &found, error, "SELECT 1 FROM runs WHERE uuid = %Q OR point_key = %Q",
                     sql_column_text(run, UUID), point_key))
        return false;
    *here = found;
    return true;
}

static bool merge_runs(struct copier *copier, const ww_listener *listener, ww_merged *merged, ww_error *error)
{
    sqlite3_stmt *run =
        sql_prepare(copier->source, error, "SELECT run_id, uuid, point_key, finished FROM runs ORDER BY run_id");
    bool going = true;
    while (going && sql_next(run)) {
        bool skipped = !sqlite3_column_int(run, FINISHED);
        if (skipped)
            notify_warning(listener, "%s: run %s is left out: it is still being written, or was killed",
                           copier->source->path, sql_column_text(run, RUN_ID));
        else
            going = is_here(copier->target, run, &skipped, error);
        going = going && (skipped || copy_run(copier, sqlite3_column_int64(run, RUN_ID), error));
        ++*(skipped ? &merged->skipped : &merged->added);
    }
    return sql_finish(copier->source, run, error) && going;
}

/* A sweep compares designs on one trace, so points from other content under the same path stay out of it. */
static bool merge_plans(struct copier *copier, const ww_listener *listener, ww_error *error)
{
    ww_results *target = copier->target;
    int64_t last_own;
    if (!sql_integer(target, &last_own, error, "SELECT max(rowid) FROM sweep_plan"))
        return false;
    for (enum table_id table = 0; table < TABLE_COUNT; table++)
        if (!table_is_per_run(target, table) && !copy_rows(copier, table, 0, 0, error))
            return false;
    if (!sql_run(target, error,
                 "DELETE FROM sweep_plan AS p WHERE rowid > %lld AND trace_identity != (SELECT trace_identity FROM "
                 "sweep_plan"
                 " WHERE sweep = p.sweep AND trace = p.trace AND rowid <= %lld)",
                 (long long)last_own, (long long)last_own))
        return false;
    if (sqlite3_changes(target->db))
        notify_warning(listener,
                       "%s: %d points are of a trace that differs from the one of that path here, so they are merged "
                       "as runs but join no sweep",
                       copier->source->path, sqlite3_changes(target->db));
    return true;
}

/* A later version, or a user, may have added some. */
static bool warn_of_foreign_tables(const struct copier *copier, const ww_listener *listener, ww_error *error)
{
    sqlite3_stmt *rows = sql_prepare(copier->source, error,
                                     "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('counters', "
                                     "'layout') AND name NOT GLOB 'sqlite_*'");
    while (sql_next(rows)) {
        enum table_id table = 0;
        while (table < TABLE_COUNT && strcmp(table_list[table].name, sql_column_text(rows, 0)) != 0)
            table++;
        if (table == TABLE_COUNT)
            notify_warning(listener, "%s: its table %s is unknown to this version of warpwatt, and is not merged",
                           copier->source->path, sql_column_text(rows, 0));
    }
    return sql_finish(copier->source, rows, error);
}

static bool merge_file(struct copier *copier, const char *path, const ww_listener *listener, ww_merged *merged,
                       ww_error *error)
{
    ww_results *source = ww_results_open(path, WW_READ, error);
    if (!source)
        return false;
    results_guard(source, false); /* the statements are our own, and asking about each column takes time */
    copier_use_source(copier, source);
    bool going = sql_run(source, error, "BEGIN") && adopt_counters(copier->target, source, error) &&
                 merge_runs(copier, listener, merged, error);
    going = going && merge_plans(copier, listener, error) && warn_of_foreign_tables(copier, listener, error);
    copier_use_source(copier, NULL);
    ww_results_close(source);
    return going;
}

bool ww_results_merge(ww_results *results, const char *const *paths, size_t path_count, const ww_listener *listener,
                      ww_merged *merged, ww_error *error)
{
    *merged = (ww_merged){0};
    results_expect_runs(results, MANY_RUNS);
    if (!results_begin(results, error))
        return false;
    struct copier copier = {.target = results};
    bool going = true;
    for (size_t i = 0; going && i < path_count; i++)
        going = (notify_progress(listener, (double)i / (double)path_count) ||
                 fail_stopped(error, "stopped; nothing was merged")) &&
                merge_file(&copier, paths[i], listener, merged, error);
    copier_free(&copier);
    return results_end(results, going && schema_refresh(results, error), error);
}
