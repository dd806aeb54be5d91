/* What each counter means, as rows or as a page of the manual. */
#include "store/glossary.h"
#include "base/asset.h"
#include "base/rows.h"
#include "base/table.h"
#include "store/schema.h"
#include <string.h>

enum { NAME, UNIT, MACHINES, ALSO_PER, MEANING, METRIC, COLUMN_COUNT };
static const char *const headings[COLUMN_COUNT] = {"counter",  "unit",    "machines",
                                                   "also_per", "meaning", "nsight_metric"};

struct entry {
    const char *cells[COLUMN_COUNT];
    struct machine_names machines;
    char scopes[32], metric[1024];
};

static bool read_metrics(struct table *metrics, ww_error *error)
{
    const struct asset *file = asset_find("models/profiler-metrics.csv");
    return table_parse(metrics, file->path, file->text, (const char *const[]){"counter", "profiler", "metrics", NULL},
                       error);
}

static void find_metric(struct entry *entry, const struct table *metrics, const char *counter)
{
    *entry->metric = '\0';
    for (size_t row = 0; row < metrics->row_count && !*entry->metric; row++) {
        const char *including = table_text(metrics, row, table_column(metrics, "including"));
        if (strcmp(table_text(metrics, row, table_column(metrics, "counter")), counter) == 0 &&
            strcmp(table_text(metrics, row, table_column(metrics, "profiler")), "nsight") == 0)
            snprintf(entry->metric, sizeof entry->metric, "%s%s%s",
                     table_text(metrics, row, table_column(metrics, "metrics")), *including ? " - " : "", including);
    }
}

static void describe(struct entry *entry, const struct counter_info *info, const struct table *metrics)
{
    snprintf(entry->scopes, sizeof entry->scopes, "%s%s%s", info->scopes & SM ? " sm" : "",
             info->scopes & CHANNEL ? " channel" : "", info->scopes & PC ? " instruction" : "");
    entry->machines = name_machines(info->machines);
    find_metric(entry, metrics, info->name);
    entry->cells[NAME] = info->name;
    entry->cells[UNIT] = info->unit;
    entry->cells[MACHINES] = entry->machines.text;
    entry->cells[ALSO_PER] = *entry->scopes ? entry->scopes + 1 : NULL;
    entry->cells[MEANING] = info->meaning;
    entry->cells[METRIC] = *entry->metric ? entry->metric : NULL;
}

bool ww_counters_list(const ww_output *output, ww_error *error)
{
    struct table metrics;
    if (!read_metrics(&metrics, error))
        return false;
    struct rows *rows = rows_open(output, headings, COLUMN_COUNT, error);
    for (size_t i = 0; rows && i < COUNTER_COUNT; i++) {
        struct entry entry;
        describe(&entry, &counter_table[i], &metrics);
        for (size_t column = 0; column < COLUMN_COUNT; column++)
            rows_text(rows, entry.cells[column]);
    }
    table_free(&metrics);
    return rows && rows_close(rows, error);
}

bool glossary_write_manual(FILE *stream, ww_error *error)
{
    struct table metrics;
    if (!read_metrics(&metrics, error))
        return false;
    fputs("<!-- Made by `make docs` from src/counters and models/profiler-metrics.csv. -->\n# Counters\n\n"
          "Every counter adds up, and is kept for each kernel and each interval. It is a column of the tables in\n"
          "[schema.md](schema.md), and its name in an energy file. On a machine that lacks it, it is NULL.\n\n"
          "The last column works it out from Nsight Compute's metrics; one that ends in `?` may be absent.\n\n"
          "| counter | unit | machines | also kept per | meaning | Nsight Compute |\n|---|---|---|---|---|---|\n",
          stream);
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        struct entry entry;
        describe(&entry, &counter_table[i], &metrics);
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            const char *cell = entry.cells[column], *quote = cell && (column == NAME || column == METRIC) ? "`" : "";
            fprintf(stream, "| %s%s%s ", quote, cell ? cell : "", quote);
        }
        fputs("|\n", stream);
    }
    table_free(&metrics);
    return true;
}
