/* Finds reports by name, and lists them. */
#include "report/catalog.h"

#include "base/asset.h"
#include "base/numbers.h"
#include "base/rows.h"
#include "base/spelling.h"
#include "base/text.h"
#include "report/parts.h"
#include <stdlib.h>
#include <string.h>

enum { SCRIPT_LIMIT_MIB = 16, MOST_REPORTS = 128 };

static const struct written_report {
    const char *name, *description; /* one with no description is not listed */
    report_writer *write;
    enum report_form form;
    const char *uses;
} written_reports[] = {
    {"html", "One self-contained page of charts and tables", html_write, FORM_PAGE,
     ":baseline :sweep listing short_names"},
    {"diff/html", NULL, html_write_diff, FORM_PAGE, ":baseline :kernel short_names"},
    {"diff/overview", NULL, diff_write, FORM_TEXT, ":baseline :kernel :limit"},
    {"accelwattch", "Power in the layout of accelwattch_power_report.log", accelwattch_write_report, FORM_TEXT, ""},
    {"accelwattch-power-trace", "Each interval's watts by component, as in AccelWattch's power trace",
     accelwattch_write_power_trace, FORM_TEXT, ""},
    {"accelwattch-metric-trace", "Each interval's counters, as in AccelWattch's metric trace",
     accelwattch_write_metric_trace, FORM_TEXT, ""},
    {"accelwattch-steady", "The steady states, as in AccelWattch's file of them", accelwattch_write_steady_states,
     FORM_TEXT, "steady_states"},
};

struct entry {
    char name[64], description[160];
};

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

/* A script's description is its first line. Those in folders are parts of other things. */
static size_t list_entries(struct entry entries[MOST_REPORTS])
{
    size_t count = 0;
    for (const struct written_report *report = written_reports; report < written_reports + COUNT_OF(written_reports);
         report++) {
        if (!report->description)
            continue;
        snprintf(entries[count].name, sizeof entries->name, "%s", report->name);
        snprintf(entries[count++].description, sizeof entries->description, "%s", report->description);
    }
    for (const struct asset *asset = assets; asset->path && count < MOST_REPORTS; asset++) {
        char after_name = 0;
        count += sscanf(asset->path, "reports/%63[^./]%c", entries[count].name, &after_name) == 2 &&
                 after_name == '.' && sscanf(asset->text, "-- %159[^\n]", entries[count].description) == 1;
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    return count;
}

bool ww_report_list(const ww_output *output, ww_error *error)
{
    struct entry entries[MOST_REPORTS];
    const size_t count = list_entries(entries);
    struct rows *rows = rows_open(output, (const char *const[]){"report", "description"}, 2, error);
    for (size_t i = 0; rows && i < count; i++) {
        rows_text(rows, entries[i].name);
        rows_text(rows, entries[i].description);
    }
    return rows && rows_close(rows, error);
}

static bool fail_unknown(const char *name, ww_error *error)
{
    struct entry entries[MOST_REPORTS];
    struct spelling spelling = {.typed = name};
    for (size_t i = 0, count = list_entries(entries); i < count; i++)
        spelling_consider(&spelling, entries[i].name);
    if (spelling.distance <= 1 + strlen(name) / 3)
        return fail(error, "there is no report '%s'; did you mean '%s'?", name, spelling.nearest);
    return fail(error, "there is no report '%s'; `warpwatt report` lists them, and a file of yours ends in .sql", name);
}

static enum report_form form_of(const char *script)
{
    for (struct text_lines lines = text_lines(script); text_next_line(&lines);) {
        char word[8];
        if (sscanf(lines.start, "-- format: %7s", word) == 1)
            return strcasecmp(word, "text") == 0 ? FORM_TEXT : strcasecmp(word, "gzip") == 0 ? FORM_GZIP : FORM_ROWS;
        if (lines.length && lines.start[0] != '-')
            break;
    }
    return FORM_ROWS;
}

static bool names_a_file(const char *name)
{
    const char *ending = strrchr(name, '.');
    return ending && strcasecmp(ending, ".sql") == 0;
}

static const struct written_report *written_report_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(written_reports); i++)
        if (strcmp(name, written_reports[i].name) == 0)
            return &written_reports[i];
    return NULL;
}

/* The script as it was written, to be freed; or NULL. */
static char *read_script(const char *name, ww_error *error)
{
    if (names_a_file(name))
        return text_read(name, SCRIPT_LIMIT_MIB, error);
    const struct asset *asset = asset_find("reports/%s.sql", name);
    if (!asset || (strchr(name, '/') && strncmp(name, "diff/", strlen("diff/")) != 0))
        return fail_unknown(name, error), NULL;
    char *script = strdup(asset->text);
    return script || fail_memory(error) ? script : NULL;
}

static char *read_whole_script(const char *name, enum pasting pasting, ww_error *error)
{
    char *written = read_script(name, error);
    char *whole = written ? parts_paste(text_lines(written).rest, pasting, error) : NULL;
    free(written);
    return whole;
}

bool catalog_find(const char *name, struct definition *definition, ww_error *error)
{
    const struct written_report *written = written_report_named(name);
    if (written) {
        *definition = (struct definition){name, written->form, written->write, strdup(written->uses), false};
        return definition->script || fail_memory(error);
    }
    char *script = read_whole_script(name, PASTE_ON_ONE_LINE, error);
    *definition = (struct definition){name, script ? form_of(script) : FORM_ROWS, NULL, script, names_a_file(name)};
    return script;
}

void definition_free(struct definition *definition)
{
    free(definition->script);
}

bool ww_report_print_sql(const char *name, FILE *stream, ww_error *error)
{
    if (written_report_named(name))
        return fail(error, "the report '%s' is not one SQL file", name);
    char *script = read_whole_script(name, PASTE_AS_WRITTEN, error);
    if (!script)
        return false;
    fputs(script, stream);
    free(script);
    return true;
}
