/* The HTML pages, of a run and of a diff. Each is the files of reports/html/ joined into one, less the other's folder.
 * Queries become JSON for the scripts to draw. */
#include "base/asset.h"
#include "base/escape.h"
#include "base/intern.h"
#include "report/script.h"
#include <fnmatch.h>
#include <math.h>
#include <string.h>

static bool is_page_file(const struct asset *asset, const char *folder, const char *ending)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "reports/html/%s*.%s", folder, ending);
    return fnmatch(pattern, asset->path, 0) == 0;
}

static void print_files(FILE *stream, const char *folder, const char *ending, const char *opening, const char *closing)
{
    for (const struct asset *asset = assets; asset->path; asset++)
        if (is_page_file(asset, folder, ending))
            fprintf(stream, "%s%s%s", opening, asset->text, closing);
}

/* A text that has been printed is referred to by its number. A moment needs more digits than an amount. */
static bool print_value(FILE *stream, sqlite3_stmt *row, int column, struct intern_table *texts)
{
    const int type = sqlite3_column_type(row, column);
    if (type == SQLITE_INTEGER) {
        fputs_unlocked(sql_column_text(row, column), stream);
    } else if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(row, column))) {
        const char *name = sqlite3_column_name(row, column);
        const bool is_moment = strcmp(name, "start_s") == 0 || strcmp(name, "end_s") == 0;
        char text[REAL_TEXT_BYTES];
        fputs_unlocked(
            sqlite3_snprintf(sizeof text, text, "%.*g", is_moment ? 14 : 7, sqlite3_column_double(row, column)),
            stream);
    } else if (type == SQLITE_TEXT) {
        const char *text = sql_column_text(row, column);
        const size_t known = texts->keys.count, number = intern(texts, text, strlen(text));
        if (number < known)
            fprintf(stream, "[%zu]", number);
        else
            escape_json(stream, text);
        return number != INTERN_NONE;
    } else {
        fputs_unlocked("null", stream);
    }
    return true;
}

/* The columns' names and then the rows, each as an array. The JSON writer escapes '<', so no text can end the element.
 */
static bool print_rows(ww_results *results, sqlite3_stmt *rows, void *stream, ww_error *error)
{
    const int count = sqlite3_column_count(rows);
    for (int i = 0; i < count; i++) {
        fputs(i ? "," : "[[", stream);
        escape_json(stream, sqlite3_column_name(rows, i));
    }
    struct intern_table texts = {0};
    bool printed = true;
    while (printed && !ferror(stream) && sql_next(rows)) {
        for (int i = 0; printed && i < count; i++) {
            fputs_unlocked(i ? "," : "],\n[", stream);
            printed = print_value(stream, rows, i, &texts);
        }
    }
    fputs("]]\n", stream);
    intern_free(&texts);
    return (sqlite3_reset(rows) == SQLITE_OK || sql_fail(results, error)) && (printed || fail_memory(error));
}

static bool write_page(struct report *report, const char *folder, ww_error *error)
{
    FILE *stream = report->output.stream;
    print_files(stream, "", "html", "", "");
    print_files(stream, "", "css", "<style>\n", "</style>\n");
    for (const struct asset *query = assets; query->path; query++) {
        if (!is_page_file(query, folder, "sql"))
            continue;
        const char *name = strrchr(query->path, '/') + 1;
        fprintf(stream, "<script type=\"application/json\" data-name=\"%.*s\">\n", (int)strcspn(name, "."), name);
        if (!script_read(report, query->text, print_rows, stream, error))
            return false;
        fputs("</script>\n", stream);
    }
    print_files(stream, "lib/", "js", "<script>\n'use strict';\n", "</script>\n");
    print_files(stream, folder, "js", "<script>\n'use strict';\n", "</script>\n");
    return true;
}

bool html_write(struct report *report, ww_error *error)
{
    return write_page(report, "run/", error);
}

bool html_write_diff(struct report *report, ww_error *error)
{
    return write_page(report, "diff/", error);
}
