/* Running SQL, with SQLite's failures turned into errors that say what to do. */
#include "store/database.h"

#include <stdarg.h>
#include <string.h>

void sql_explain(ww_results *results, ww_error *error)
{
    const char *cause = sqlite3_errmsg(results->db), *path = results->path;
    const int system_error = sqlite3_system_errno(results->db);
    const int code = sqlite3_errcode(results->db);
    if (code == SQLITE_FULL || code == SQLITE_IOERR || code == SQLITE_BUSY || code == SQLITE_CORRUPT)
        results->has_faulted = true;
    results->was_busy = code == SQLITE_BUSY;
    switch (code) {
    case SQLITE_NOTADB:
        error_set(error, path, 0, "this is not a warpwatt database; name another with --db");
        break;
    case SQLITE_BUSY:
        error_set(error, path, 0, "another program keeps the database locked; end its transaction");
        break;
    case SQLITE_FULL:
        error_set(error, path, 0, "the disk is full; earlier runs are whole");
        break;
    case SQLITE_AUTH:
        error_set(error, path, 0, "queries are read-only, apart from temporary tables and views");
        break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        error_set(error, path, 0, "%s%s%s", cause, system_error ? ": " : "",
                  system_error ? strerror(system_error) : "");
        break;
    default:
        error_set(error, path, 0, "%s", cause);
    }
    error->code = code == SQLITE_INTERRUPT ? WW_ERROR_STOPPED
                  : code == SQLITE_NOMEM   ? WW_ERROR_MEMORY
                                           : WW_ERROR_DATABASE;
}

static sqlite3_str *text_from(const char *format, va_list arguments)
{
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_vappendf(text, format, arguments);
    return text;
}

sqlite3_stmt *sql_prepare_built(ww_results *results, sqlite3_str *text, ww_error *error)
{
    char *sql = sqlite3_str_finish(text);
    sqlite3_stmt *statement = NULL;
    if (!sql)
        fail_memory(error);
    else if (sqlite3_prepare_v2(results->db, sql, -1, &statement, NULL) != SQLITE_OK)
        sql_explain(results, error);
    sqlite3_free(sql);
    return statement;
}

sqlite3_stmt *sql_prepare(ww_results *results, ww_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sqlite3_stmt *statement = sql_prepare_built(results, text_from(format, arguments), error);
    va_end(arguments);
    return statement;
}

bool sql_run(ww_results *results, ww_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_str_finish(text_from(format, arguments));
    va_end(arguments);
    if (!sql)
        return fail_memory(error);
    const bool ran = sqlite3_exec(results->db, sql, NULL, NULL, NULL) == SQLITE_OK || sql_fail(results, error);
    sqlite3_free(sql);
    return ran;
}

bool sql_integer(ww_results *results, int64_t *value, ww_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sqlite3_stmt *statement = sql_prepare_built(results, text_from(format, arguments), error);
    va_end(arguments);
    *value = sql_next(statement) ? sqlite3_column_int64(statement, 0) : 0;
    return sql_finish(results, statement, error);
}

bool sql_next(sqlite3_stmt *statement)
{
    return statement && sqlite3_step(statement) == SQLITE_ROW;
}

bool sql_finish(ww_results *results, sqlite3_stmt *statement, ww_error *error)
{
    return statement && (sqlite3_finalize(statement) == SQLITE_OK || sql_fail(results, error));
}

const char *sql_column_text(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? text : "";
}
