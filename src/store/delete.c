/* Deleting runs. A transaction's log takes as much disk as the pages that it frees, and a full disk is the usual reason
 * to delete. So the runs are first marked as unfinished, all at once, and their rows then go a few at a time. */
#include "store/runs.h"

#include "store/schema.h"
#include <limits.h>

enum { ROWS_AT_ONCE = 1000 };

/* Deletes the run's first `*rows_left` rows of the table, or all, and counts them off. */
static bool delete_rows(ww_results *results, enum table_id table, long long run_id, long long *rows_left,
                        ww_error *error)
{
    const char *name = table_list[table].name;
    sqlite3_stmt *row = sql_prepare(results, error,
                                    "SELECT coalesce(group_concat(name), 'rowid') FROM (SELECT name FROM "
                                    "pragma_table_info(%Q) WHERE pk ORDER BY pk)",
                                    name);
    const char *key = sql_next(row) ? sql_column_text(row, 0) : NULL;
    const bool deleted =
        key &&
        sql_run(results, error, "DELETE FROM %s WHERE (%s) IN (SELECT %s FROM %s WHERE run_id = %lld LIMIT %lld)", name,
                key, key, name, run_id, *rows_left);
    *rows_left -= sqlite3_changes(results->db);
    return sql_finish(results, row, error) && deleted;
}

/* The row of `runs` goes last, so that a run which is half deleted is still listed. */
static bool delete_run(ww_results *results, int64_t run_id, long long *rows_left, ww_error *error)
{
    for (enum table_id table = TABLE_COUNT; table-- > 0 && *rows_left > 0;)
        if (table_is_per_run(results, table) && !delete_rows(results, table, run_id, rows_left, error))
            return false;
    return true;
}

bool runs_clear_point(ww_results *results, const char *point_key, bool *finished, ww_error *error)
{
    sqlite3_stmt *row =
        sql_prepare(results, error, "SELECT run_id, finished FROM runs WHERE point_key = %Q", point_key);
    const int64_t run_id = sql_next(row) ? sqlite3_column_int64(row, 0) : 0;
    *finished = run_id && sqlite3_column_int(row, 1);
    long long rows_left = LLONG_MAX;
    return sql_finish(results, row, error) && (!run_id || *finished || delete_run(results, run_id, &rows_left, error));
}

/* A writer of one of them stops when it finds no `uuid`. */
static bool mark_runs(ww_results *results, const int64_t *run_ids, size_t count, ww_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!sql_run(
                results, error,
                "UPDATE runs SET finished = 0, status = 'partial', uuid = NULL, point_key = NULL WHERE run_id = %lld",
                (long long)run_ids[i]))
            return false;
    return true;
}

bool ww_results_delete(ww_results *results, const int64_t *run_ids, size_t count, ww_error *error)
{
    if (!results_begin(results, error) || !results_end(results, mark_runs(results, run_ids, count, error), error))
        return false;
    for (size_t done = 0; done < count;) {
        if (!results_lock(results, error))
            return false;
        sqlite3_wal_checkpoint(results->db, NULL); /* so that the next transaction writes the log from its start */
        results_unlock(results);
        if (!results_begin(results, error))
            return false;
        bool deleted = true;
        for (long long rows_left = ROWS_AT_ONCE; deleted && rows_left > 0 && done<count; done += rows_left> 0)
            deleted = delete_run(results, run_ids[done], &rows_left, error);
        if (!results_end(results, deleted, error))
            return false;
    }
    return true;
}

bool ww_results_compact(ww_results *results, ww_error *error)
{
    if (!results_lock(results, error))
        return false;
    const bool compacted = sql_run(results, error, "VACUUM");
    results_unlock(results);
    return compacted;
}
