/* Each point of a plan lists the hashes of its trace, model, energies and opcodes. */
#include "sweep/stale.h"

#include "base/escape.h"
#include "store/database.h"
#include <inttypes.h>
#include <limits.h>
#include <string.h>

static void describe(FILE *stream, const char *kind, const char *name, uint64_t hash)
{
    char path[PATH_MAX], key[PATH_MAX + 32];
    snprintf(key, sizeof key, "%s %s", kind, realpath(name, path) ? path : name);
    putc(ftell(stream) ? ',' : '{', stream);
    escape_json(stream, key);
    fprintf(stream, ":\"%016" PRIx64 "\"", hash);
}

/* Another build of the program counts as a change of the trace. A model's hash depends on the options that set keys. */
char *stale_describe_inputs(const ww_sweep *sweep, const struct point *point, const struct design *design,
                            const struct ww_model *model)
{
    char *json = NULL, model_kind[32];
    size_t length;
    FILE *stream = open_memstream(&json, &length);
    if (!stream)
        return NULL;
    const struct identity base = identity_of(&point->base->model, 0, 0);
    snprintf(model_kind, sizeof model_kind, "model %" PRIx64, hash_text(sweep->run_text, 0));
    describe(stream, "trace", point->trace->path, hash_text(point->trace->identity, program_hash()));
    describe(stream, model_kind, design->model ? design->model : point->base->model.model_name,
             base.timing ^ base.price);
    describe(stream, "energies", model->power_energies, point->energies->hash);
    describe(stream, "opcodes", model->model_opcodes, point->opcodes_hash);
    putc('}', stream);
    return fclose(stream) == 0 ? json : (free(json), NULL);
}

static bool list_current_inputs(ww_results *results, const ww_sweep *sweep, ww_error *error)
{
    sqlite3_stmt *insert = sql_prepare(results, error,
                                       "INSERT OR IGNORE INTO current_inputs SELECT key, value FROM sweep_plan, "
                                       "json_each(inputs_json) WHERE sweep = %Q AND point_key = ?",
                                       sweep->options.label);
    for (size_t i = 0; insert && i < sweep->points.count; i++) {
        sqlite3_bind_text(insert, 1, point_key_of(sweep->points.items[i].identity).text, -1, SQLITE_TRANSIENT);
        if (sqlite3_step(insert) != SQLITE_DONE)
            break;
        sqlite3_reset(insert);
    }
    return sql_finish(results, insert, error);
}

/* A point that lists no inputs was made by another version of the program. */
bool stale_drop_points(ww_results *results, const ww_sweep *sweep, ww_error *error)
{
    if (!sql_run(results, error, "CREATE TEMP TABLE current_inputs (key TEXT PRIMARY KEY, hash TEXT)") ||
        !list_current_inputs(results, sweep, error) ||
        !sql_run(
            results, error,
            "DELETE FROM sweep_plan WHERE sweep = %Q AND EXISTS (SELECT 1 FROM json_each(coalesce(inputs_json,"
            " json_object('trace ' || trace, ''))) j CROSS JOIN current_inputs c ON c.key = j.key WHERE hash != value)",
            sweep->options.label))
        return false;
    const int dropped = sqlite3_changes(results->db);
    if (dropped)
        notify_warning(sweep->options.listener,
                       "the sweep drops %d earlier point%s, whose trace, model, energies or version of warpwatt has "
                       "since changed; the runs stay stored",
                       dropped, dropped == 1 ? "" : "s");
    return sql_run(results, error, "DROP TABLE current_inputs");
}
