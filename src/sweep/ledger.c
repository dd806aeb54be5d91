/* Writes a sweep's plan and failures, and sums them up for a person. */
#include "sweep/ledger.h"

#include "base/escape.h"
#include "base/numbers.h"
#include "store/recorder.h"
#include "store/schema.h"
#include "sweep/stale.h"

enum { NAME_COLUMNS = 100, CAUSE_COLUMNS = 400 };

/* The values of a point, in the order of the statements' parameters. */
enum { SWEEP, POINT_KEY, TYPED, TRACE, IDENTITY, OPTIONS, DESIGN, MODEL, SETTINGS, INPUTS, VALUE_COUNT };

static const char *const entering[] = {
    "DELETE FROM sweep_failures WHERE point_key = ?2",
    "DELETE FROM sweep_plan WHERE sweep = ?1 AND trace = ?4 AND options = ?6 AND design = ?7 AND point_key != ?2",
    "INSERT INTO sweep_plan (sweep, point_key, workload, trace, trace_identity, options, design, model, settings_json,"
    " inputs_json) VALUES (?1, ?2, trim(rtrim(?3, '/') || ' ' || ?6), ?4, ?5, ?6, ?7, ?8, ?9, ?10)"
    " ON CONFLICT (sweep, point_key) DO UPDATE SET workload = excluded.workload, trace = ?4, design = ?7,"
    " settings_json = ?9, inputs_json = ?10",
};

static bool enter_point(ww_results *results, sqlite3_stmt *const *statements, const ww_sweep *sweep,
                        const struct point *point, ww_error *error)
{
    struct design design;
    struct ww_model model;
    if (!point_expand(sweep, point, &design, &model, error))
        return false;
    const struct point_key key = point_key_of(point->identity);
    char *settings = parameters_json(&model, sweep->space.keys, sweep->space.key_count);
    char *inputs = stale_describe_inputs(sweep, point, &design, &model);
    const char *const values[VALUE_COUNT] = {[SWEEP] = sweep->options.label,
                                             [POINT_KEY] = key.text,
                                             [TYPED] = point->trace->typed,
                                             [TRACE] = point->trace->path,
                                             [IDENTITY] = point->trace->identity,
                                             [OPTIONS] = sweep->run_text,
                                             [DESIGN] = design.name,
                                             [MODEL] = model.model_name,
                                             [SETTINGS] = settings,
                                             [INPUTS] = inputs};
    bool entered = (settings && inputs) || fail_memory(error);
    for (size_t i = 0; entered && i < COUNT_OF(entering); i++) {
        for (int value = 0; value < sqlite3_bind_parameter_count(statements[i]); value++)
            sqlite3_bind_text(statements[i], value + 1, values[value], -1, SQLITE_STATIC);
        sqlite3_step(statements[i]);
        entered = sqlite3_reset(statements[i]) == SQLITE_OK || sql_fail(results, error);
    }
    free(settings);
    free(inputs);
    return entered;
}

static bool enter_points(ww_results *results, const ww_sweep *sweep, ww_error *error)
{
    sqlite3_stmt *statements[COUNT_OF(entering)] = {0};
    bool entered = true;
    for (size_t i = 0; entered && i < COUNT_OF(entering); i++) {
        statements[i] = sql_prepare(results, error, "%s", entering[i]);
        entered = statements[i];
    }
    for (size_t i = 0; entered && i < sweep->points.count; i++)
        entered = enter_point(results, statements, sweep, &sweep->points.items[i], error);
    for (size_t i = 0; i < COUNT_OF(entering); i++)
        sqlite3_finalize(statements[i]);
    return entered;
}

static bool enter_keys(ww_results *results, const ww_sweep *sweep, ww_error *error)
{
    const int changes = sqlite3_total_changes(results->db);
    for (size_t i = 0; i < sweep->space.key_count; i++)
        if (!sql_run(results, error, "INSERT OR IGNORE INTO sweep_keys VALUES (%Q, %Q)", sweep->options.label,
                     sweep->space.keys[i]->name))
            return false;
    return sqlite3_total_changes(results->db) == changes || schema_refresh(results, error);
}

bool ledger_enter(ww_results *results, const ww_sweep *sweep, ww_error *error)
{
    results_expect_runs(results, MANY_RUNS);
    return results_begin(results, error) &&
           results_end(results,
                       enter_keys(results, sweep, error) && enter_points(results, sweep, error) &&
                           stale_drop_points(results, sweep, error),
                       error);
}

bool ledger_enter_failure(ww_results *results, const struct point *point, const char *cause, ww_error *error)
{
    const struct point_key key = point_key_of(point->identity);
    return results_begin(results, error) &&
           results_end(results, sql_run(results, error, "REPLACE INTO sweep_failures VALUES (%Q, %Q)", key.text, cause),
                       error);
}

static bool print_failures(ww_results *results, const char *label, FILE *stream, ww_error *error)
{
    sqlite3_stmt *rows =
        sql_prepare(results, error,
                    "SELECT count(*), workload || ' at ' || design, error, min(point_id) FROM sweep_points"
                    " WHERE sweep = %Q AND state = 'failed' GROUP BY error ORDER BY 1 DESC, 4 LIMIT 5",
                    label);
    while (sql_next(rows)) {
        fputs("  ", stream);
        escape_terminal(stream, sql_column_text(rows, 1), NAME_COLUMNS);
        fprintf(stream, sqlite3_column_int(rows, 0) > 1 ? " and %d more:\n    " : ":\n    ",
                sqlite3_column_int(rows, 0) - 1);
        escape_terminal(stream, sql_column_text(rows, 2), CAUSE_COLUMNS);
        putc('\n', stream);
    }
    return sql_finish(results, rows, error);
}

bool ww_sweep_summarize(ww_results *results, FILE *stream, ww_error *error)
{
    if (!results_lock(results, error))
        return false;
    sqlite3_stmt *rows =
        sql_prepare(results, error,
                    "SELECT sweep, printf('%%,d of %%,d points complete, %%s%%,d failed, %%,d pending',"
                    " sum(state = 'complete'), count(*),"
                    " iif(max(state = 'partial'), printf('%%,d partial, ', sum(state = 'partial')), ''),"
                    " sum(state = 'failed'), sum(state = 'pending'))"
                    " FROM sweep_points GROUP BY sweep ORDER BY min(point_id)");
    bool printed = true, any = false;
    for (; printed && sql_next(rows); any = true) {
        escape_terminal(stream, sql_column_text(rows, 0), NAME_COLUMNS);
        fprintf(stream, ": %s\n", sql_column_text(rows, 1));
        printed = print_failures(results, sql_column_text(rows, 0), stream, error);
    }
    printed =
        sql_finish(results, rows, error) && printed && (any || fail_at(error, results->path, 0, "it holds no sweep"));
    results_unlock(results);
    return printed;
}
