/* Two runs at a glance: their totals, and the head of each table that compares them. */
#include "base/asset.h"
#include "base/numbers.h"
#include "report/script.h"
#include "store/query.h"

static bool print_table(ww_results *results, sqlite3_stmt *statement, void *context, ww_error *error)
{
    enum { USUAL_ROWS = 8 };
    const struct report *report = context;
    if (!report_parameter(report, "limit"))
        sqlite3_bind_int(statement, sqlite3_bind_parameter_index(statement, ":limit"), USUAL_ROWS);
    return query_print(results, statement, &report->output, error);
}

bool diff_write(struct report *report, ww_error *error)
{
    int64_t runs_with_ranges;
    if (!sql_integer(report->results, &runs_with_ranges, error,
                     "SELECT count(DISTINCT run_id) FROM kernel_ranges WHERE run_id IN (%lld, %lld)",
                     (long long)report->baseline_id, (long long)report->run_id))
        return false;
    const bool by_range = runs_with_ranges == 2 && !report_parameter(report, "kernel");
    const char *const tables[] = {"totals", by_range ? "range" : NULL, "kernel", "counter", "component"};
    report->output.format = WW_FORMAT_TABLE;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (!tables[i])
            continue;
        fputs(i ? "\n" : "", report->output.stream);
        if (!script_read(report, asset_find("reports/diff/%s.sql", tables[i])->text, print_table, report, error))
            return false;
    }
    return true;
}
