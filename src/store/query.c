/* Users' SQL over the results. */
#include "store/query.h"

#include "base/rows.h"
#include "base/spelling.h"
#include <stdlib.h>
#include <string.h>

static void print_cell(struct rows *rows, sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        rows_integer(rows, sqlite3_column_int64(statement, column));
        break;
    case SQLITE_FLOAT:
        rows_real(rows, sqlite3_column_double(statement, column));
        break;
    default:
        rows_text(rows, (const char *)sqlite3_column_text(statement, column));
    }
}

static struct rows *open_rows(sqlite3_stmt *statement, const ww_output *output, ww_error *error)
{
    const int count = sqlite3_column_count(statement);
    const char **names = calloc((size_t)count, sizeof *names);
    bool named = names;
    for (int i = 0; named && i < count; i++) {
        names[i] = sqlite3_column_name(statement, i);
        named = names[i];
    }
    struct rows *rows = named || fail_memory(error) ? rows_open(output, names, (size_t)count, error) : NULL;
    free(names);
    return rows;
}

bool query_print(ww_results *results, sqlite3_stmt *statement, const ww_output *output, ww_error *error)
{
    int status = sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        return sql_fail(results, error);
    const int count = sqlite3_column_count(statement);
    if (!count)
        return true;

    struct rows *rows = open_rows(statement, output, error);
    if (!rows)
        return false;
    for (; status == SQLITE_ROW && !rows_failed(rows); status = sqlite3_step(statement))
        for (int i = 0; i < count; i++)
            print_cell(rows, statement, i);
    if (status == SQLITE_ROW || status == SQLITE_DONE)
        return rows_close(rows, error);
    rows_abandon(rows);
    return sql_fail(results, error);
}

bool query_fail(ww_results *results, ww_error *error)
{
    char kind[16], typed[128];
    sql_explain(results, error);
    if (sscanf(sqlite3_errmsg(results->db), "no such %15[a-z]: %127[^\n]", kind, typed) != 2)
        return false;
    const char *candidates = NULL;
    if (strcmp(kind, "table") == 0)
        candidates = "SELECT name FROM pragma_table_list";
    if (strcmp(kind, "column") == 0)
        candidates = "SELECT c.name FROM pragma_table_list s, pragma_table_info(s.name) c";

    ww_error ignored;
    struct spelling spelling = {.typed = strrchr(typed, '.') ? strrchr(typed, '.') + 1 : typed};
    sqlite3_stmt *names = candidates ? sql_prepare(results, &ignored, "%s", candidates) : NULL;
    while (sql_next(names))
        spelling_consider(&spelling, sql_column_text(names, 0));
    sqlite3_finalize(names);
    if (spelling.distance && spelling.distance <= 1 + strlen(spelling.typed) / 3)
        return fail(error, "%s; did you mean '%s'?", error->message, spelling.nearest);
    return false;
}

static bool print_each_statement(ww_results *results, const char *sql, const ww_output *output, ww_error *error)
{
    bool printed = true, any = false;
    while (printed && *sql) {
        sqlite3_stmt *statement;
        if (sqlite3_prepare_v2(results->db, sql, -1, &statement, &sql) != SQLITE_OK)
            return query_fail(results, error);
        printed = !statement || query_print(results, statement, output, error);
        any = any || statement;
        sqlite3_finalize(statement);
    }
    return printed && (any || fail(error, "the query holds no statement"));
}

bool ww_results_query(ww_results *results, const char *sql, const ww_output *output, ww_error *error)
{
    if (!results_lock(results, error))
        return false;
    results_guard(results, true);
    const bool printed = print_each_statement(results, sql, output, error);
    results_guard(results, results->access == WW_READ);
    if (!sqlite3_get_autocommit(results->db)) /* the user's own BEGIN */
        sqlite3_exec(results->db, "ROLLBACK", NULL, NULL, NULL);
    results_unlock(results);
    return printed;
}
