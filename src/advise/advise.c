/* Stores the plain run, plans trials from its profile, and replays them on all threads. */
#include <warpwatt/advise.h>

#include "advise/verdicts.h"
#include "base/error.h"
#include "base/numbers.h"
#include "base/pool.h"
#include "model/reliefs.h"
#include "run/run.h"
#include <stdatomic.h>

struct adviser {
    const char *path;
    const ww_run_options *options;
    struct ww_model model;
    struct energies energies;
    struct trace **traces; /* each worker reads its own */
    struct pool *pool;
    struct outcome plain;
    struct plan plan;
    size_t first_replay; /* of the round that the pool is running */
    atomic_size_t replays_done;
    atomic_bool is_stopping;
};

struct worker_view {
    struct adviser *adviser;
    uint32_t worker;
};

/* Only the caller's thread talks to the listener. */
static bool on_progress(void *context, double done)
{
    (void)done;
    const struct worker_view *view = context;
    struct adviser *adviser = view->adviser;
    const double share =
        adviser->first_replay ? (double)adviser->replays_done / (double)adviser->plan.replays.count : 0;
    if (view->worker == 0 && !notify_progress(adviser->options->listener, share))
        adviser->is_stopping = true;
    return !adviser->is_stopping;
}

/* The user's own changes stay, and the trials' come after them. `texts` has room for all. */
static bool apply_trials(const struct adviser *adviser, size_t place, struct ww_model *model, const char **texts,
                         size_t *count, ww_error *error)
{
    const struct plan *plan = &adviser->plan;
    /* One more cycle is no change to speak of, but it shuffles the order of everything after it. */
    model->crossbar_latency_cycles += place == FIRST_NOISE_REPLAY;
    model->sm_special_register_latency_cycles += place == FIRST_NOISE_REPLAY + 1;
    for (; *count < adviser->options->change_count; ++*count)
        texts[*count] = adviser->options->changes[*count];
    for (size_t i = 0; i < plan->trials.count && place >= FIRST_TRIAL_REPLAY; i++) {
        const struct trial *trial = &plan->trials.items[i];
        if (trial->replay == place && trial->is_to_machine)
            return model_relieve(model, trial->option, error);
        if (trial->replay == place)
            texts[(*count)++] = trial->option;
    }
    return true;
}

static bool replay_on(struct adviser *adviser, uint32_t worker, size_t place, ww_error *error)
{
    struct trace **trace = &adviser->traces[worker];
    const struct trace_options reading = {.may_be_cut = adviser->options->kernels};
    if (!*trace && !(*trace = trace_open(adviser->path, &reading, error)))
        return false;
    struct ww_model model = adviser->model;
    struct worker_view view = {adviser, worker};
    struct replay_plan replay = {&model, &adviser->energies, run_timing_options(adviser->options),
                                 place == REPLAY_PLAIN};
    const char **texts = calloc(adviser->options->change_count + adviser->plain.kernels.count + 1, sizeof *texts);
    replay.options.threads = 1;
    replay.options.listener = &(ww_listener){.context = &view, .progress = on_progress};
    replay.options.changes = texts;
    replay.options.change_count = 0;
    const bool replayed = (texts || fail_memory(error)) &&
                          apply_trials(adviser, place, &model, texts, &replay.options.change_count, error) &&
                          outcome_of(*trace, &replay, &adviser->plan.replays.items[place].outcome, error);
    free(texts);
    return replayed;
}

static void run_replay(void *context, uint32_t worker, uint32_t task)
{
    struct adviser *adviser = context;
    const size_t place = adviser->first_replay + task;
    struct trial_replay *replay = &adviser->plan.replays.items[place];
    replay->has_failed = !adviser->is_stopping && !replay_on(adviser, worker, place, &replay->error);
    adviser->replays_done++;
}

/* A change may leave a program that cannot run, as one without a barrier that another warp counts on; or a
 * machine that cannot be, which is of no interest. */
static bool run_replays(struct adviser *adviser, size_t first, ww_error *error)
{
    const struct plan *plan = &adviser->plan;
    adviser->first_replay = first;
    pool_run(adviser->pool, (uint32_t)(plan->replays.count - first), run_replay, adviser);
    if (adviser->is_stopping)
        return fail_stopped(error, "stopped before every change was tried; the run is stored, without advice");
    for (size_t place = first; place < plan->replays.count; place++) {
        const struct trial_replay *replay = &plan->replays.items[place];
        if (replay->has_failed && place < FIRST_TRIAL_REPLAY)
            return fail(error, "%s", replay->error.message);
        if (replay->has_failed && replay->batch)
            notify_warning(adviser->options->listener, "a change could not be tried: %s", replay->error.message);
    }
    return true;
}

static bool try_changes(struct adviser *adviser, ww_error *error)
{
    struct plan *plan = &adviser->plan;
    const struct trace_options reading = {.may_be_cut = adviser->options->kernels};
    if (!(adviser->traces[0] = trace_open(adviser->path, &reading, error)))
        return false;
    const struct trace_summary *summary = trace_summary(adviser->traces[0]);
    ww_run_options quiet = *adviser->options;
    quiet.listener = NULL;
    if (!run_choose_model(&adviser->model, summary, &quiet, error) ||
        !energies_load(&adviser->energies, adviser->model.power_energies, error))
        return false;
    if (adviser->model.gpu_concurrent_kernels > 1)
        return fail(error, "advice needs kernels that run in turn; set gpu.concurrent_kernels=1");
    /* So that every run that was advised has a row. */
    const struct trial nothing = {
        .change = "nothing", .pc = ANY_PLACE, .source_line = ANY_PLACE, .description = "no change"};
    if (!array_extend(&plan->replays, FIRST_TRIAL_REPLAY) || !array_push(&plan->trials, nothing))
        return fail_memory(error);
    if (!run_replays(adviser, REPLAY_PLAIN, error))
        return false;
    adviser->plain = plan->replays.items[REPLAY_PLAIN].outcome; /* the replays move as they grow */
    return (summary->machine != MACHINE_NVIDIA || plan_code_trials(plan, summary->architecture, error)) &&
           plan_machine_trials(plan, error) && run_replays(adviser, FIRST_TRIAL_REPLAY, error);
}

static bool advise_run(ww_results *results, struct adviser *adviser, int64_t run_id, ww_error *error)
{
    enum { MOST_REPLAYS = 128 };
    const uint32_t workers = min_u32(max_u32(adviser->options->threads, 1), MOST_REPLAYS);
    adviser->plan = (struct plan){.model = &adviser->model, .plain = &adviser->plain};
    adviser->traces = calloc(workers, sizeof(struct trace *));
    const bool advised = (adviser->traces || fail_memory(error)) &&
                         (adviser->pool = pool_create(workers, MOST_REPLAYS, error)) && try_changes(adviser, error) &&
                         verdicts_store(&adviser->plan, results, run_id, error);
    pool_destroy(adviser->pool);
    for (uint32_t i = 0; adviser->traces && i < workers; i++)
        trace_close(adviser->traces[i]);
    free(adviser->traces);
    for (size_t i = 0; i < adviser->plan.replays.count; i++)
        outcome_free(&adviser->plan.replays.items[i].outcome);
    array_free(&adviser->plan.replays);
    array_free(&adviser->plan.trials);
    return advised;
}

bool ww_advise(ww_results *results, const char *trace, const ww_run_options *options, int64_t *run_id, ww_error *error)
{
    static const ww_run_options defaults;
    options = options ? options : &defaults;
    if (options->overlap || options->power_cap_w > 0 || options->hw_counters || options->most_cycles ||
        options->most_warp_insts || options->most_blocks || options->keep_whole_kernels)
        return fail(error, "advice needs whole kernels that run in turn, at one clock, with the replay's own counters");
    struct adviser *adviser = calloc(1, sizeof *adviser);
    if (!adviser)
        return fail_memory(error);
    adviser->path = trace;
    adviser->options = options;
    const bool advised = ww_run(results, trace, options, run_id, error) && advise_run(results, adviser, *run_id, error);
    free(adviser);
    return advised;
}
