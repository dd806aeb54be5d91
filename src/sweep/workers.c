/* Runs a sweep on this machine. Each thread takes the next group of points until none is left. */
#include "sweep/group.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "store/database.h"
#include "sweep/forecast.h"
#include "sweep/ledger.h"
#include <string.h>

enum { MOST_FAILURES_TOLD = 5 };

struct crew {
    const ww_sweep *sweep;
    ww_results *results;
    const struct group *groups;
    size_t group_count;

    pthread_mutex_t mutex; /* guards the rest */
    size_t next_group;
    ww_sweep_tally *tally;
    struct pace *paces; /* for each trace, and then for pricing stored runs */
    size_t pace_count;
    struct intern_table warnings;
    bool is_stopping;
    ww_error *error;
};

struct worker {
    struct crew *crew;
    pthread_t thread;
    ww_listener listener;
    struct workbench bench;
    struct pace *pace;
    double done, told_s; /* of the current group */
};

static struct pace *pace_of(const struct crew *crew, const struct group *group)
{
    return &crew->paces[group->stored_run_id ? crew->pace_count - 1 : group->points->trace->index];
}

/* The mutex is held. */
static void stop(struct crew *crew, const char *cause)
{
    if (!crew->is_stopping)
        (void)fail_as(crew->results->has_faulted ? WW_ERROR_DATABASE : WW_ERROR_STOPPED, crew->error, NULL, 0,
                      "%.900s; the same command goes on from here", cause);
    crew->is_stopping = true;
}

/* Every replay of a trace would give the same warnings. */
static void warn_once(void *context, const char *message)
{
    struct crew *crew = ((struct worker *)context)->crew;
    pthread_mutex_lock(&crew->mutex);
    const size_t known = crew->warnings.keys.count;
    if (intern(&crew->warnings, message, strlen(message)) >= known)
        notify_warning(crew->sweep->options.listener, "%s", message);
    pthread_mutex_unlock(&crew->mutex);
}

static bool note_progress(void *context, double done)
{
    struct worker *worker = context;
    struct crew *crew = worker->crew;
    const double now_s = wall_clock_s();
    pthread_mutex_lock(&crew->mutex);
    worker->pace->done += done - worker->done;
    worker->pace->seconds += now_s - worker->told_s;
    worker->done = done;
    worker->told_s = now_s;
    if (!notify_progress(crew->sweep->options.listener, forecast_done(crew->paces, crew->pace_count)))
        stop(crew, "stopped");
    const bool goes_on = !crew->is_stopping;
    pthread_mutex_unlock(&crew->mutex);
    return goes_on;
}

static const struct group *take_group(struct crew *crew)
{
    pthread_mutex_lock(&crew->mutex);
    const bool is_left = !crew->is_stopping && crew->next_group < crew->group_count;
    const struct group *group = is_left ? &crew->groups[crew->next_group++] : NULL;
    pthread_mutex_unlock(&crew->mutex);
    return group;
}

/* The mutex is held. A point that was cut short by a stop, or by the database, has not failed: it is still to do. */
static void note_failure(struct crew *crew, const struct point *point, const char *cause)
{
    ww_error error;
    if (crew->results->has_faulted)
        stop(crew, cause);
    else if (!crew->is_stopping && !ledger_enter_failure(crew->results, point, cause, &error))
        stop(crew, error.message);
    if (crew->is_stopping || ++crew->tally->failed > MOST_FAILURES_TOLD)
        return;
    struct design design;
    space_design(&crew->sweep->space, point->number, &design);
    notify_warning(crew->sweep->options.listener, "%.200s failed at %.200s: %s", design.trace, design.name, cause);
}

static void do_group(struct worker *worker, const struct group *group)
{
    struct crew *crew = worker->crew;
    worker->pace = pace_of(crew, group);
    worker->done = 0;
    worker->told_s = wall_clock_s();
    ww_error error;
    const bool stored = group_store(&worker->bench, group, &error);

    pthread_mutex_lock(&crew->mutex);
    if (stored) {
        crew->tally->replayed += !group->stored_run_id;
        crew->tally->repriced += group->count - !group->stored_run_id;
    }
    for (size_t i = 0; !stored && i < group->count; i++)
        note_failure(crew, &group->points[i], error.message);
    pthread_mutex_unlock(&crew->mutex);
    note_progress(worker, 1);
}

static void *serve(void *context)
{
    struct worker *worker = context;
    for (const struct group *group; (group = take_group(worker->crew));)
        do_group(worker, group);
    workbench_close(&worker->bench);
    return NULL;
}

/* Replays share threads only when they are fewer. If the system has no more to give, those that there are do the work.
 */
static void run_workers(struct crew *crew, struct worker *workers, uint32_t count)
{
    for (struct worker *worker = workers; worker < workers + count; worker++)
        *worker = (struct worker){.crew = crew,
                                  .listener = {worker, warn_once, note_progress},
                                  .bench = {.sweep = crew->sweep,
                                            .results = crew->results,
                                            .threads = crew->sweep->options.threads / count,
                                            .listener = &worker->listener}};
    uint32_t started = 1;
    while (started < count && pthread_create(&workers[started].thread, NULL, serve, &workers[started]) == 0)
        started++;
    serve(workers);
    while (--started)
        pthread_join(workers[started].thread, NULL);
}

bool work_run(const ww_sweep *sweep, const struct group *groups, size_t count, ww_results *results,
              ww_sweep_tally *tally, ww_error *error)
{
    const uint32_t worker_count = max_u32(1, (uint32_t)min_u64(sweep->options.threads, count));
    struct crew crew = {.sweep = sweep,
                        .results = results,
                        .groups = groups,
                        .group_count = count,
                        .mutex = PTHREAD_MUTEX_INITIALIZER,
                        .tally = tally,
                        .pace_count = sweep->inputs.traces.values.count + 1,
                        .error = error};
    crew.paces = calloc(crew.pace_count, sizeof *crew.paces);
    struct worker *workers = calloc(worker_count, sizeof *workers);
    const bool can_start = (crew.paces && workers) || fail_memory(error);
    if (can_start) {
        for (size_t i = 0; i < count; i++)
            pace_of(&crew, &groups[i])->jobs++;
        results->has_faulted = false;
        run_workers(&crew, workers, worker_count);
    }
    free(workers);
    free(crew.paces);
    intern_free(&crew.warnings);
    pthread_mutex_destroy(&crew.mutex);
    return can_start && !crew.is_stopping;
}

bool ww_sweep_run(const ww_sweep *sweep, ww_results *results, ww_sweep_tally *tally, ww_error *error)
{
    struct work work;
    const bool ran = work_find(&work, sweep, results, tally, error) &&
                     work_run(sweep, work.groups.items, work.groups.count, results, tally, error);
    work_free(&work);
    return ran;
}
