/* The replays of a fit. They store nothing. */
#include "fit/replays.h"

#include "base/escape.h"
#include "model/parameters.h"
#include "timing/timing.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void replays_free(struct replays *replays)
{
    pool_destroy(replays->pool);
    array_free(&replays->tried);
    array_free(&replays->cycles);
    array_free(&replays->jobs);
}

bool replays_set_keys(const struct replays *replays, const struct values *values, struct ww_model *model,
                      ww_error *error)
{
    for (size_t i = 0; i < replays->key_count; i++) {
        char text[REAL_TEXT_BYTES];
        format_real(text, values->at[i], 0);
        if (!parameter_set(replays->keys[i], model, text, error))
            return false;
    }
    return true;
}

/* A trace is looked for beside the file that names it. */
static bool replay_row(const struct replays *replays, const struct measurement *row, const ww_listener *listener,
                       double *cycles, ww_error *error)
{
    const char *file = replays->measured->table.path;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", *row->trace == '/' ? 0 : (int)(basename(file) - file), file, row->trace);
    struct ww_model model = replays->trial;
    const struct timing_options options = {.kernels = *row->kernels ? row->kernels : NULL, .listener = listener};
    const struct trace_options reading = {.is_selective = options.kernels, .listener = listener};
    struct trace *trace = measurement_apply(row, &model, error) ? trace_open(path, &reading, error) : NULL;
    if (!trace)
        return false;
    struct timing_result result = {0};
    const bool is_whole =
        timing_replay(trace, &model, &options, &(struct observer){0}, &result, error) &&
        ((!result.partial && result.reported_cycles) || fail(error, "only a part of %s could be replayed", row->trace));
    trace_close(trace);
    *cycles = (double)result.reported_cycles;
    return is_whole;
}

static void run_job(struct replays *replays, struct replay_job *job, const ww_listener *listener)
{
    job->has_failed = !replay_row(replays, &replays->measured->rows[job->row], listener,
                                  &replays->cycles.items[job->place], &job->error);
}

static void run_quiet_job(void *context, uint32_t worker, uint32_t task)
{
    (void)worker;
    struct replays *replays = context;
    run_job(replays, &replays->jobs.items[task], NULL);
}

/* The first replays are made in turn, so that their warnings are heard, and once. */
static bool run_jobs(struct replays *replays, ww_error *error)
{
    const bool is_first = !replays->count;
    if (!is_first)
        pool_run(replays->pool, (uint32_t)replays->jobs.count, run_quiet_job, replays);
    replays->count += replays->jobs.count;
    ww_listener warnings = replays->listener ? *replays->listener : (ww_listener){0};
    warnings.progress = NULL;
    const struct table *table = &replays->measured->table;
    for (struct replay_job *job = replays->jobs.items; job < replays->jobs.items + replays->jobs.count; job++) {
        if (!notify_progress(replays->listener, replays->progress))
            return fail_stopped(error, "stopped; nothing was fitted");
        if (is_first)
            run_job(replays, job, &warnings);
        if (job->has_failed) {
            *error = job->error;
            return fail_again_at(error, table->path, table_line(table, job->row), "%s", job->error.message);
        }
    }
    return true;
}

static bool are_equal(const struct values *a, const struct values *b)
{
    for (size_t i = 0; i < WW_MOST_FITTED_KEYS; i++)
        if (a->at[i] != b->at[i])
            return false;
    return true;
}

/* Finds where the results of these values start, and lists the replays that they lack. */
static bool plan_jobs(struct replays *replays, const struct values *values, uint32_t folds, size_t *first)
{
    const struct measured_cycles *measured = replays->measured;
    size_t known = 0;
    while (known < replays->tried.count && !are_equal(&replays->tried.items[known], values))
        known++;
    *first = known * measured->count;
    if (known == replays->tried.count &&
        !(array_extend(&replays->cycles, *first + measured->count) && array_push(&replays->tried, *values)))
        return false;
    replays->jobs.count = 0;
    for (size_t row = 0; row < measured->count; row++)
        if (folds >> measured->rows[row].fold & 1 && replays->cycles.items[*first + row] == 0 &&
            !array_push(&replays->jobs, (struct replay_job){.row = row, .place = *first + row}))
            return false;
    return true;
}

enum verdict replays_predict(struct replays *replays, const struct values *values, uint32_t folds, double *ratios,
                             ww_error *error)
{
    replays->trial = *replays->model;
    if (!replays_set_keys(replays, values, &replays->trial, error) || !model_check(&replays->trial, error))
        return VERDICT_IMPOSSIBLE;
    size_t first;
    if (!(plan_jobs(replays, values, folds, &first) || fail_memory(error)) || !run_jobs(replays, error))
        return VERDICT_FAILED;
    for (size_t row = 0; row < replays->measured->count; row++)
        if (folds >> replays->measured->rows[row].fold & 1)
            *ratios++ = replays->cycles.items[first + row] / replays->measured->rows[row].cycles;
    return VERDICT_PREDICTED;
}
