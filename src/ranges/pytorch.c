/* Reads what PyTorch's profiler exports: each launch's kernel, and the modules and operators that were running. */
#include "base/asset.h"
#include "ranges/ranges.h"
#include "store/sql.h"
#include <string.h>

/* The columns of pytorch.sql. */
enum { THREAD, START, LENGTH, ORDER, LAUNCH, NAME };

static uint32_t intern_text(struct range_file *file, const char *text)
{
    return intern(&file->texts, text, strlen(text));
}

static bool add_launch(struct range_file *file, sqlite3_stmt *row, const char *path, ww_error *error)
{
    const size_t place = (size_t)sqlite3_column_int64(row, LAUNCH);
    const struct profiled_launch launch = {intern_text(file, sql_column_text(row, NAME)), intern_text(file, path)};
    if (launch.name == INTERN_NONE || launch.path == INTERN_NONE || !array_extend(&file->profiled, place + 1))
        return fail_memory(error);
    file->profiled.items[place] = launch;
    return true;
}

/* Times are rounded, so that neighbours may seem to overlap. An event lies within those that hold its middle. */
static bool read_events(struct range_file *file, sqlite3_stmt *rows, ww_error *error)
{
    struct nesting nesting = {0};
    bool going = true;
    for (uint32_t last_thread = INTERN_NONE; going && sql_next(rows);) {
        const uint32_t thread = intern_text(file, sql_column_text(rows, THREAD));
        const double start = sqlite3_column_double(rows, START), length = sqlite3_column_double(rows, LENGTH);
        if (thread != last_thread)
            nesting.open.count = 0;
        last_thread = thread;
        nesting_advance(&nesting, start + length / 2);
        going = sqlite3_column_type(rows, LAUNCH) == SQLITE_NULL
                    ? nesting_open(&nesting, sql_column_text(rows, NAME), start + length, file->path, error)
                    : add_launch(file, rows, nesting.path, error);
    }
    array_free(&nesting.open);
    return going;
}

bool ranges_parse_pytorch(struct range_file *file, const char *text, ww_error *error)
{
    sqlite3 *parser = NULL;
    sqlite3_stmt *rows = NULL;
    const bool started =
        sqlite3_open(":memory:", &parser) == SQLITE_OK &&
        sqlite3_prepare_v2(parser, asset_find("src/ranges/pytorch.sql")->text, -1, &rows, NULL) == SQLITE_OK &&
        sqlite3_bind_text(rows, 1, text, -1, SQLITE_STATIC) == SQLITE_OK;
    bool read = !started || read_events(file, rows, error);
    if (read && (!started || sqlite3_reset(rows) != SQLITE_OK))
        read = fail_at(error, file->path, 0, "%s; is the file whole?", sqlite3_errmsg(parser));
    sqlite3_finalize(rows);
    sqlite3_close(parser);
    return read && (file->profiled.count ||
                    fail_at(error, file->path, 0, "holds no kernel; profile with the activities CPU and CUDA"));
}
