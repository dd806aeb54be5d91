/* The table of kernels' names, shortened so that they stay distinct. */
#include "base/short_names.h"
#include "base/array.h"
#include "report/script.h"
#include <string.h>

enum { NAME_COLUMNS = 32 };

static bool set_short_names(ww_results *results, const char *const *names, size_t count, ww_error *error)
{
    sqlite3_stmt *update = sql_prepare(results, error, "UPDATE short_names SET short_name = ? WHERE rowid = ?");
    for (size_t i = 0; update && i < count; i++) {
        sqlite3_bind_text(update, 1, names[i], -1, SQLITE_STATIC);
        sqlite3_bind_int64(update, 2, (int64_t)i + 1);
        if (sqlite3_step(update) != SQLITE_DONE)
            break;
        sqlite3_reset(update);
    }
    return sql_finish(results, update, error);
}

bool short_names_make(struct report *report, ww_error *error)
{
    if (!script_read(report, "CREATE TEMP TABLE short_names AS SELECT *, '' AS short_name FROM ({code_names})", NULL,
                     NULL, error))
        return false;
    struct arena arena = {0};
    ARRAY(const char *) names = {0};
    sqlite3_stmt *rows = sql_prepare(report->results, error, "SELECT name FROM short_names ORDER BY rowid");
    bool copied = true;
    while (copied && sql_next(rows)) {
        const char *name = sql_column_text(rows, 0), *copy = arena_copy(&arena, name, strlen(name));
        copied = copy && array_push(&names, copy);
    }
    const bool made =
        sql_finish(report->results, rows, error) &&
        ((copied && names_shorten(names.items, names.count, NAME_COLUMNS, &arena)) || fail_memory(error)) &&
        set_short_names(report->results, names.items, names.count, error);
    array_free(&names);
    arena_free(&arena);
    return made;
}
