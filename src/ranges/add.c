/* Adds the ranges of a file to a stored run. */
#include "base/bytes.h"
#include "base/source.h"
#include "base/text.h"
#include "ranges/ranges.h"
#include "store/database.h"
#include <string.h>
#include <warpwatt/report.h>

enum { FILE_LIMIT_MIB = 900 };

/* Runs of the first release did not keep a launch's position in its trace. */
#define POSITION "coalesce(position, kernel_id)"

typedef ARRAY(struct run_launch) launch_array;

/* All of a file that may be compressed, as profilers' are, with a NUL after it. */
static bool read_whole(const char *path, byte_array *text, ww_error *error)
{
    const struct span span = span_of_path(path);
    struct byte_source source;
    if (!source_open(&source, &span, NULL, error))
        return false;
    bool going = true;
    for (size_t count = 1; going && count; text->count += count)
        going = (text->count <= (size_t)FILE_LIMIT_MIB << 20 ||
                 fail_at(error, path, 0, "holds more than %d MiB; profile fewer steps", FILE_LIMIT_MIB)) &&
                (array_reserve(text, text->count + SOURCE_READ_BYTES) || fail_memory(error)) &&
                source.read(source.context, text->items + text->count, SOURCE_READ_BYTES, &count, error);
    source.close(source.context);
    return going && (array_push(text, '\0') || fail_memory(error)) &&
           (strlen(text->items) + 1 == text->count || fail_at(error, path, 0, "is not UTF-8 text"));
}

static bool read_file(struct range_file *file, ww_error *error)
{
    byte_array bytes = {0};
    bool read = read_whole(file->path, &bytes, error);
    if (read) {
        const char *text = text_lines(bytes.items).rest, first = text[strspn(text, " \t\r\n")];
        read = (first == '{' || first == '[' ? ranges_parse_pytorch : ranges_parse_csv)(file, text, error);
    }
    array_free(&bytes);
    return read;
}

/* One launch for each position, since --repeat gives them all again. A profiler may print any form of a name. */
static bool read_launches(ww_results *results, int64_t run_id, const struct range_file *file, launch_array *launches,
                          ww_error *error)
{
    sqlite3_stmt *rows =
        sql_prepare(results, error,
                    "SELECT " POSITION " AS place, replace(signature, ' ', ''), replace(name, ' ', ''), mangled_name"
                    " FROM kernels CROSS JOIN codes USING (run_id, code_id) WHERE run_id = %lld"
                    " GROUP BY place ORDER BY place",
                    (long long)run_id);
    bool added = true;
    while (added && sql_next(rows)) {
        struct run_launch launch = {sqlite3_column_int64(rows, 0), INTERN_NONE, INTERN_NONE};
        for (int form = 1; form <= 3 && launch.name == INTERN_NONE; form++)
            launch.name = intern_find(&file->texts, sql_column_text(rows, form), strlen(sql_column_text(rows, form)));
        added = array_push(launches, launch) || fail_memory(error);
    }
    return sql_finish(results, rows, error) && added &&
           (launches->count || fail_at(error, results->path, 0, "there is no run %lld", (long long)run_id));
}

static bool check_matches(const struct range_file *file, const launch_array *launches, const ww_listener *listener,
                          ww_error *error)
{
    size_t unmatched = 0, named = 0;
    for (size_t i = 0; i < launches->count; i++) {
        const uint32_t path = launches->items[i].path;
        unmatched += path == INTERN_NONE;
        named += path != INTERN_NONE && file->texts.keys.items[path].length;
    }
    if (unmatched == launches->count)
        return fail_at(
            error, file->path, 0,
            "its launches match none of the run's by name and order; profile the part of the program that was traced");
    if (!named)
        return fail_at(error, file->path, 0, "none of the run's launches lies in any of its ranges");
    if (unmatched)
        notify_warning(listener, "%s: %zu of the trace's %zu launches match none of the profile's, and get no range",
                       file->path, unmatched, launches->count);
    return true;
}

static bool store_paths(ww_results *results, int64_t run_id, const struct range_file *file,
                        const launch_array *launches, ww_error *error)
{
    if (!sql_run(results, error, "CREATE TEMP TABLE placed (place INTEGER PRIMARY KEY, path TEXT)"))
        return false;
    sqlite3_stmt *insert = sql_prepare(results, error, "INSERT INTO placed VALUES (?, ?)");
    for (const struct run_launch *launch = launches->items; insert && launch < launches->items + launches->count;
         launch++) {
        if (launch->path == INTERN_NONE)
            continue;
        sqlite3_bind_int64(insert, 1, launch->position);
        sqlite3_bind_text(insert, 2, file->texts.keys.items[launch->path].bytes, -1, SQLITE_STATIC);
        if (sqlite3_step(insert) != SQLITE_DONE)
            break;
        sqlite3_reset(insert);
    }
    return sql_finish(results, insert, error) &&
           sql_run(results, error,
                   "DELETE FROM kernel_ranges WHERE run_id = %lld;"
                   "INSERT INTO kernel_ranges SELECT run_id, kernel_id, path FROM kernels CROSS JOIN placed"
                   " ON place = " POSITION " WHERE run_id = %lld AND path <> '';"
                   "DROP TABLE placed",
                   (long long)run_id, (long long)run_id);
}

bool ww_ranges_add(ww_results *results, int64_t run_id, const char *path, const ww_listener *listener, ww_error *error)
{
    struct range_file file = {.path = path};
    launch_array launches = {0};
    bool added = read_file(&file, error) && results_begin(results, error);
    if (added)
        added =
            results_end(results,
                        read_launches(results, run_id, &file, &launches, error) &&
                            (file.listed.count ? ranges_match_listed(&file, launches.items, launches.count, error)
                                               : ranges_match_profiled(&file, launches.items, launches.count, error)) &&
                            check_matches(&file, &launches, listener, error) &&
                            store_paths(results, run_id, &file, &launches, error),
                        error);
    array_free(&launches);
    range_file_free(&file);
    return added;
}
