/* Brings source files and disassembly, the run's own or the user's, into temporary tables, beside the run's
 * instructions. */
#include "base/asset.h"
#include "base/text.h"
#include "report/listing.h"
#include "report/script.h"
#include <stdlib.h>
#include <string.h>

enum { SOURCE_LIMIT_MIB = 64, LISTING_LIMIT_MIB = 1024 };

static bool run_file(struct report *report, const char *name, ww_error *error)
{
    const struct script script = {.sql = asset_find("src/report/%s.sql", name)->text, .as_lines = true};
    return script_run(report, &script, &report->output, error);
}

static void bind_excerpt(sqlite3_stmt *statement, int index, struct excerpt text)
{
    sqlite3_bind_text(statement, index, text.start, (int)text.length, SQLITE_STATIC);
}

static bool insert_row(ww_results *results, sqlite3_stmt *insert, ww_error *error)
{
    sqlite3_step(insert);
    return sqlite3_reset(insert) == SQLITE_OK || sql_fail(results, error);
}

static bool add_source(ww_results *results, const char *path, const char *text, ww_error *error)
{
    sqlite3_stmt *insert = sql_prepare(
        results, error, "REPLACE INTO source_lines VALUES (%Q, ?, rtrim(replace(?, char(9), '    ')))", path);
    bool loaded = insert;
    for (struct text_lines lines = text_lines(text); loaded && text_next_line(&lines);) {
        sqlite3_bind_int64(insert, 1, (int64_t)lines.number);
        bind_excerpt(insert, 2, (struct excerpt){lines.start, lines.length});
        loaded = insert_row(results, insert, error);
    }
    sqlite3_finalize(insert);
    return loaded;
}

static bool load_source(ww_results *results, const char *path, ww_error *error)
{
    char *text = text_read(path, SOURCE_LIMIT_MIB, error);
    const bool loaded = text && add_source(results, path, text, error);
    free(text);
    return loaded;
}

/* How many names two paths share, counted from the end. */
static size_t names_in_common(struct excerpt a, const char *b)
{
    size_t names = 0;
    for (size_t i = a.length, j = strlen(b); i && j && a.start[i - 1] == b[j - 1]; i--, j--)
        names += a.start[i - 1] != '/' && (i == 1 || a.start[i - 2] == '/') && (j == 1 || b[j - 2] == '/');
    return names;
}

/* The listing has the paths of the machine that compiled the code. */
static struct excerpt users_name_for(struct excerpt listed, const ww_report_options *options)
{
    struct excerpt name = listed;
    size_t most = 0;
    for (size_t i = 0; i < options->source_count; i++) {
        const char *path = options->source_paths[i];
        const size_t names = names_in_common(listed, path);
        if (names > most) {
            most = names;
            name = (struct excerpt){path, strlen(path)};
        }
    }
    return name;
}

struct listing_loader {
    const struct report *report;
    sqlite3_stmt *insert;
};

static bool add_listed(void *context, const struct listed_instruction *instruction, ww_error *error)
{
    const struct listing_loader *loader = context;
    bind_excerpt(loader->insert, 1, instruction->kernel);
    sqlite3_bind_int64(loader->insert, 2, instruction->pc);
    bind_excerpt(loader->insert, 3, users_name_for(instruction->file, loader->report->options));
    sqlite3_bind_int64(loader->insert, 4, instruction->line);
    bind_excerpt(loader->insert, 5, instruction->text);
    return insert_row(loader->report->results, loader->insert, error);
}

static bool load_listing(struct report *report, const char *path, ww_error *error)
{
    char *text = text_read(path, LISTING_LIMIT_MIB, error);
    if (!text)
        return false;
    struct listing_loader loader = {
        report, sql_prepare(report->results, error, "INSERT INTO listed VALUES (?, ?, ?, nullif(?, 0), ?)")};
    const bool loaded = loader.insert && listing_parse(text, path, add_listed, &loader, error);
    sqlite3_finalize(loader.insert);
    free(text);
    return loaded;
}

/* A called function's PCs start again from 0, so even the right listing leaves some instructions unmatched. */
static bool check_listing(struct report *report, const char *path, ww_error *error)
{
    int64_t traced = 0, matched = 0;
    if (!sql_integer(report->results, &matched, error, "SELECT count(*) FROM listing") ||
        !sql_integer(
            report->results, &traced, error,
            "SELECT count(*) FROM (SELECT DISTINCT code_id, pc FROM instructions JOIN codes USING (run_id, code_id) "
            "WHERE run_id = %lld AND mangled_name IN (SELECT kernel FROM listed))",
            (long long)report->run_id))
        return false;
    if (!traced)
        return fail_at(error, path, 0, "lists none of this run's kernels");
    return 4 * matched >= 3 * traced ||
           fail_at(error, path, 0,
                   "only %lld of %lld traced instructions are in it; disassemble the build that was traced",
                   (long long)matched, (long long)traced);
}

/* A file that the user gives takes the place of the stored one of its name. */
static bool load_stored_file(struct report *report, const char *path, const char *text, ww_error *error)
{
    const char *name = users_name_for((struct excerpt){path, strlen(path)}, report->options).start;
    if (name != path)
        return sql_run(report->results, error, "UPDATE listing SET file = %Q WHERE file = %Q", name, path);
    return add_source(report->results, path, text, error);
}

static bool load_stored(struct report *report, bool *has_files, ww_error *error)
{
    sqlite3_stmt *files =
        run_file(report, "match_stored", error)
            ? sql_prepare(report->results, error,
                          "SELECT file, (SELECT text FROM sources WHERE run_id = i.run_id AND file = i.file) "
                          "FROM instructions i WHERE run_id = %lld AND file NOT NULL GROUP BY file",
                          (long long)report->run_id)
            : NULL;
    bool loaded = files;
    while (loaded && sql_next(files)) {
        *has_files = true;
        loaded = load_stored_file(report, sql_column_text(files, 0), sql_column_text(files, 1), error);
    }
    return sql_finish(report->results, files, error) && loaded;
}

bool source_tables_make(struct report *report, ww_error *error)
{
    const ww_report_options *options = report->options;
    const char *listing = options->listing_path;
    if (!run_file(report, "source_tables", error))
        return false;
    for (size_t i = 0; i < options->source_count; i++)
        if (!load_source(report->results, options->source_paths[i], error))
            return false;
    if (listing && !(load_listing(report, listing, error) && run_file(report, "match_listing", error) &&
                     check_listing(report, listing, error)))
        return false;
    bool has_files = listing;
    return load_stored(report, &has_files, error) &&
           (has_files || !options->source_count || run_file(report, "match_source", error));
}
