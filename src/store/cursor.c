/* The rows of a query, one at a time, for a program to read. */
#include "store/query.h"

#include <stdlib.h>

struct ww_cursor {
    ww_results *results;
    sqlite3_stmt *statement;
    bool has_ended;
};

static bool prepare(ww_cursor *cursor, const char *sql, ww_error *error)
{
    sqlite3 *db = cursor->results->db;
    sqlite3_stmt *second = NULL;
    if (sqlite3_prepare_v2(db, sql, -1, &cursor->statement, &sql) != SQLITE_OK ||
        sqlite3_prepare_v2(db, sql, -1, &second, NULL) != SQLITE_OK)
        return query_fail(cursor->results, error);
    const bool is_one_query =
        !second && sqlite3_column_count(cursor->statement) && sqlite3_stmt_readonly(cursor->statement);
    sqlite3_finalize(second);
    return is_one_query || fail(error, "a cursor takes one statement, which only reads");
}

ww_cursor *ww_cursor_open(ww_results *results, const char *sql, ww_error *error)
{
    ww_cursor *cursor = calloc(1, sizeof *cursor);
    if (!cursor)
        return fail_memory(error), NULL;
    cursor->results = results;
    bool prepared = results_lock(results, error);
    if (prepared) {
        results_guard(results, true);
        prepared = prepare(cursor, sql, error);
        results_guard(results, results->access == WW_READ);
        results_unlock(results);
    }
    if (prepared)
        return cursor;
    ww_cursor_close(cursor);
    return NULL;
}

bool ww_cursor_next(ww_cursor *cursor, ww_error *error)
{
    error->code = WW_OK;
    if (cursor->has_ended || !results_lock(cursor->results, error))
        return false;
    const int status = sqlite3_step(cursor->statement);
    cursor->has_ended = status != SQLITE_ROW;
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        sql_explain(cursor->results, error);
    results_unlock(cursor->results);
    return !cursor->has_ended;
}

size_t ww_cursor_columns(const ww_cursor *cursor)
{
    return (size_t)sqlite3_column_count(cursor->statement);
}

ww_value ww_cursor_value(const ww_cursor *cursor, size_t column)
{
    sqlite3_stmt *row = cursor->statement;
    const int at = column < ww_cursor_columns(cursor) ? (int)column : -1;
    pthread_mutex_lock(&cursor->results->mutex);
    ww_value value = {.column = sqlite3_column_name(row, at), .is_null = sqlite3_column_type(row, at) == SQLITE_NULL};
    value.integer = sqlite3_column_int64(row, at);
    value.real = sqlite3_column_double(row, at);
    value.text = sqlite3_column_type(row, at) == SQLITE_TEXT ? sql_column_text(row, at) : NULL;
    pthread_mutex_unlock(&cursor->results->mutex);
    return value;
}

void ww_cursor_close(ww_cursor *cursor)
{
    if (!cursor)
        return;
    pthread_mutex_lock(&cursor->results->mutex);
    sqlite3_finalize(cursor->statement);
    pthread_mutex_unlock(&cursor->results->mutex);
    free(cursor);
}
