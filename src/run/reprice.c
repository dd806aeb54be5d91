/* Prices a stored run again, as a new run, without a replay. */
#include "run/run.h"

#include "model/parameters.h"
#include "store/database.h"
#include "store/playback.h"
#include <stdlib.h>
#include <string.h>

enum { MODEL_TEXT, ENERGIES_TEXT, ENERGIES, TRACE, IDENTITY, OPTIONS, INTERVAL, REPORTED, PARTIAL, FINISHED };

struct repricing {
    ww_results *results, *source;
    int64_t original_id;
    sqlite3_stmt *original; /* while it stands on its row, the source is seen as it was then */
    const ww_run_options *options;
    struct ww_model model;
    struct energies energies;
};

static bool choose_prices(struct repricing *job, ww_error *error)
{
    const ww_run_options *options = job->options;
    if (!model_parse_with(&job->model, job->source->path, sql_column_text(job->original, MODEL_TEXT), options->plugins,
                          error))
        return false;
    bool new_energies = options->energies;
    for (size_t i = 0; i < options->setting_count; i++) {
        const struct parameter *parameter = parameter_assigned_by(&job->model, options->settings[i], error);
        if (!parameter)
            return false;
        if (parameter == &parameter_table[PARAMETER_power_limit_w] ||
            parameter == &parameter_table[PARAMETER_power_limit_period_ms])
            return fail(error, "%s can change the clock, so it needs 'warpwatt run'", parameter->name);
        if (strcmp(parameter->section, "power") != 0)
            return fail(error, "%s changes the timing, so it needs 'warpwatt run'; only power.* keys can change here",
                        parameter->name);
        new_energies = new_energies || parameter == &parameter_table[PARAMETER_power_energies];
    }
    if (!run_apply_settings(&job->model, options, error))
        return false;
    if (new_energies)
        return energies_load(&job->energies, job->model.power_energies, error);
    const char *text = sql_column_text(job->original, ENERGIES_TEXT);
    return energies_parse(&job->energies, sql_column_text(job->original, ENERGIES), text, error);
}

static bool record_again(struct repricing *job, const char *options_text, int64_t *run_id, ww_error *error)
{
    sqlite3_stmt *original = job->original;
    const uint64_t interval_cycles = (uint64_t)sqlite3_column_int64(original, INTERVAL);
    const struct run_description description = {.label = job->options->label,
                                                .trace = sql_column_text(original, TRACE),
                                                .options = options_text,
                                                .model = &job->model,
                                                .energies = &job->energies,
                                                .interval_cycles =
                                                    interval_cycles ? interval_cycles : WW_INTERVAL_KERNEL,
                                                .listener = job->options->listener,
                                                .samples_derived = true,
                                                .threaded = job->options->threads != 1};
    const struct run_ending ending = {.reported_cycles = (uint64_t)sqlite3_column_int64(original, REPORTED),
                                      .partial = sqlite3_column_int(original, PARTIAL),
                                      .trace_identity = (const char *)sqlite3_column_text(original, IDENTITY),
                                      .original = job->source,
                                      .original_id = job->original_id};
    struct recorder *recorder = recorder_open(job->results, &description, error);
    const bool recorded = recorder &&
                          playback_run(job->source, job->original_id, (enum machine)job->model.model_machine, recorder,
                                       job->options->listener, error) &&
                          recorder_finish(recorder, &ending, run_id, error);
    recorder_close(recorder);
    return recorded;
}

static bool reprice(struct repricing *job, int64_t *run_id, ww_error *error)
{
    if (!sqlite3_column_int(job->original, FINISHED))
        return fail_at(error, job->source->path, 0, "that run is still being written, or was killed");
    if (!choose_prices(job, error))
        return false;

    const char *before = sql_column_text(job->original, OPTIONS);
    char *added = run_options_text(job->options);
    char *options_text = added ? sqlite3_mprintf("%s%s%s", before, *before && *added ? " " : "", added) : NULL;
    const bool recorded = (options_text || fail_memory(error)) && record_again(job, options_text, run_id, error);
    sqlite3_free(options_text);
    free(added);
    return recorded;
}

/* No checkpoint can pass the source's view of the database, and each try would sort the whole log again. */
static bool reprice_without_checkpoints(struct repricing *job, int64_t *run_id, ww_error *error)
{
    enum { SQLITES_USUAL_PAGES = 1000 };
    if (!results_lock(job->results, error))
        return false;
    sqlite3_wal_autocheckpoint(job->results->db, 0);
    results_unlock(job->results);
    const bool repriced = reprice(job, run_id, error);
    pthread_mutex_lock(&job->results->mutex);
    sqlite3_wal_autocheckpoint(job->results->db, SQLITES_USUAL_PAGES);
    results_unlock(job->results);
    return repriced;
}

bool ww_run_reprice(ww_results *results, int64_t original_id, const ww_run_options *options, int64_t *run_id,
                    ww_error *error)
{
    static const ww_run_options defaults;
    if (results->temporary)
        return fail(error, "only a run in a database file can be priced again");
    /* A handle of its own reads while the other writes. */
    struct repricing job = {.results = results,
                            .source = ww_results_open(results->path, WW_READ, error),
                            .original_id = original_id,
                            .options = options ? options : &defaults};
    if (!job.source)
        return false;
    job.original =
        sql_prepare(job.source, error,
                    "SELECT model_text, energies_text, energies, trace, trace_identity, options, interval_cycles,"
                    " reported_cycles, status = 'partial', finished"
                    " FROM runs JOIN run_inputs USING (run_id) WHERE run_id = %lld",
                    (long long)original_id);
    const bool found = sql_next(job.original), repriced = found && reprice_without_checkpoints(&job, run_id, error);
    if (sql_finish(job.source, job.original, error) && !found)
        error_set(error, results->path, 0, "there is no run %lld", (long long)original_id);
    ww_results_close(job.source);
    return repriced;
}
