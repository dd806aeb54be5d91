/* The pipeline: open the trace, choose the model and energies, replay, and record. */
#include "run/run.h"

#include "base/asset.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/escape.h"
#include "measured/hardware_counters.h"
#include "model/modules.h"
#include "model/reliefs.h"
#include "run/disk_forecast.h"
#include "run/power_cap.h"
#include "run/power_limit.h"
#include "run/spread.h"
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool run_apply_settings(struct ww_model *model, const ww_run_options *options, ww_error *error)
{
    for (size_t i = 0; i < options->setting_count; i++)
        if (!model_set(model, options->settings[i], error))
            return false;
    for (size_t i = 0; i < options->change_count; i++)
        if (!model_relieve(model, options->changes[i], error))
            return false;
    if (options->energies &&
        !parameter_set(&parameter_table[PARAMETER_power_energies], model, options->energies, error))
        return false;
    return model_check(model, error);
}

/* A built-in model gives way to what a log shows of its machine. A user's file means what it says. */
static bool apply_logged_settings(struct ww_model *model, struct trace_summary summary, const char *name,
                                  ww_error *error)
{
    bool applied = true;
    if (!name || asset_find("models/%s.ini", name))
        for (char *rest = summary.settings; applied && *rest;)
            applied = model_set(model, strsep(&rest, " "), error);
    return applied;
}

bool run_choose_model(struct ww_model *model, const struct trace_summary *summary, const ww_run_options *options,
                      ww_error *error)
{
    const char *traced = summary->traced_model;
    const char *name = !options->model && traced && asset_find("models/%s.ini", traced) ? traced : options->model;
    if (options->opened_model)
        *model = *options->opened_model;
    else if (name ? !model_load_with(model, name, options->plugins, error)
                  : !model_choose(model, summary->machine, summary->architecture, options->listener, error) ||
                        !model_add_plugins(model, options->plugins, error))
        return false;
    if (options->overlap)
        model->gpu_concurrent_kernels = (uint32_t)parameter_table[PARAMETER_gpu_concurrent_kernels].most;
    if (model->model_machine != summary->machine)
        return fail(error,
                    "the trace is of a %s machine, but the model %s is %s; leave out --model to get one that suits",
                    machine_name(summary->machine).text, model->model_name,
                    machine_name((enum machine)model->model_machine).text);
    return apply_logged_settings(model, *summary, options->model, error) && run_apply_settings(model, options, error);
}

struct trace_options run_trace_options(const ww_run_options *options, uint32_t threads, const ww_listener *listener)
{
    return (struct trace_options){.read_ahead = threads > 1,
                                  .threads = threads,
                                  .may_be_cut = options->keep_whole_kernels,
                                  .is_selective = options->kernels,
                                  .listener = listener};
}

struct timing_options run_timing_options(const ww_run_options *options)
{
    return (struct timing_options){.kernels = options->kernels,
                                   .warm_up = options->warm_up,
                                   .changes = options->changes,
                                   .change_count = options->change_count,
                                   .repeat = options->repeat,
                                   .threads = options->threads,
                                   .tolerance = options->tolerance_percent / 100,
                                   .most_cycles = options->most_cycles,
                                   .most_warp_insts = options->most_warp_insts,
                                   .most_blocks = options->most_blocks,
                                   .keep_whole_kernels = options->keep_whole_kernels,
                                   .sample_units = options->interval_units && !options->kernels_only,
                                   .log_sm = options->log_sm,
                                   .log_from_cycle = options->log_from_cycle,
                                   .log_until_cycle = options->log_until_cycle,
                                   .listener = options->listener};
}

static void describe_text(FILE *stream, const char *name, const char *value)
{
    if (value)
        fprintf(stream, "%s--%s%s%s", ftell(stream) ? " " : "", name, *value ? " " : "", value);
}

static void describe_number(FILE *stream, const char *name, double value)
{
    char text[REAL_TEXT_BYTES];
    format_real(text, value, 0);
    describe_text(stream, name, value > 0 ? text : NULL);
}

char *run_options_text(const ww_run_options *options)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    for (size_t i = 0; i < options->setting_count; i++)
        describe_text(stream, "set", options->settings[i]);
    for (size_t i = 0; i < options->change_count; i++)
        describe_text(stream, "change", options->changes[i]);
    describe_text(stream, "kernels", options->kernels);
    describe_text(stream, "warm-up", options->warm_up ? "" : NULL);
    describe_text(stream, "overlap", options->overlap ? "" : NULL);
    describe_number(stream, "repeat", options->repeat > 1 ? options->repeat : 0);
    describe_number(stream, "tolerance", options->tolerance_percent);
    describe_number(stream, "max-cycles", (double)options->most_cycles);
    describe_number(stream, "max-insts", (double)options->most_warp_insts);
    describe_number(stream, "max-blocks", (double)options->most_blocks);
    describe_text(stream, "keep-whole-kernels", options->keep_whole_kernels ? "" : NULL);
    describe_text(stream, "hw-counters", options->hw_counters);
    describe_text(stream, "hw-benchmark", options->hw_benchmark);
    describe_text(stream, "from-replay", options->from_replay);
    describe_number(stream, "power-cap", options->power_cap_w);
    return fclose(stream) == 0 ? text : (free(text), NULL);
}

bool run_check_interval(const ww_run_options *options, const struct ww_model *model, ww_error *error)
{
    return options->interval_cycles == WW_INTERVAL_KERNEL ||
           options->interval_cycles % model->clock_sample_cycles == 0 ||
           fail(error,
                "an interval of %" PRIu64 " cycles is no multiple of the sample period, %u; choose one that is, or "
                "set clock.sample_cycles",
                options->interval_cycles, model->clock_sample_cycles);
}

bool run_check_tolerance(const ww_run_options *options, ww_error *error)
{
    if (!(options->tolerance_percent >= 0 && options->tolerance_percent <= WW_MOST_TOLERANCE_PERCENT))
        return fail(error, "a tolerance must be from 0 to %d percent", WW_MOST_TOLERANCE_PERCENT);
    const bool needs_every_cycle = options->most_cycles || options->most_warp_insts || options->most_blocks ||
                                   options->log_until_cycle || options->interval_units;
    return options->tolerance_percent == 0 || !needs_every_cycle ||
           fail(error, "--tolerance skips cycles, which --max-*, --log-* and --interval-units need; leave out one or "
                       "the other");
}

struct run_ending run_ending_of(const ww_run_options *options, const struct timing_result *result,
                                struct caveats *caveats)
{
    char bound[REAL_TEXT_BYTES];
    format_real(bound, 100 * result->error_bound, 2);
    if (result->reused_launches || result->reused_wave_blocks)
        notify_warning(&caveats->listener,
                       "%" PRIu64 " launches, and %" PRIu64
                       " blocks of the others, were not replayed; with 95%% confidence, total cycles and energy are "
                       "within %s%% of an exact replay's",
                       result->reused_launches, result->reused_wave_blocks, bound);
    return (struct run_ending){.reported_cycles = result->reported_cycles,
                               .partial = result->partial,
                               .caveats = caveats,
                               .tolerance_percent = options->tolerance_percent,
                               .error_bound_percent = 100 * result->error_bound};
}

/* With the counters or the clocks that the options ask for. */
static bool replay_as_asked(struct recorder *recorder, struct trace *trace, const struct run_description *description,
                            const ww_run_options *options, const struct observer *observer,
                            struct timing_result *result, ww_error *error)
{
    const struct ww_model *model = description->model;
    const struct timing_options timing = run_timing_options(options);
    if (options->hw_counters)
        return hardware_counters_replay(trace, model, options, &timing, observer, result, error);
    if (options->power_cap_w > 0)
        return power_cap_replay(trace, model, description->energies, options->power_cap_w, timing, observer, result,
                                error);
    return power_limit_replay(trace, recorder, timing, observer, result, error);
}

static bool replay(struct recorder *recorder, struct trace *trace, const struct run_description *description,
                   const ww_run_options *options, struct caveats *caveats, int64_t *run_id, ww_error *error)
{
    const struct observer observer = recorder_observer(recorder);
    struct disk_forecast forecast;
    ww_run_options watched = *options;
    if (options->interval_cycles)
        watched.listener = disk_forecast_start(&forecast, recorder, caveats);
    struct timing_result result;
    if (!replay_as_asked(recorder, trace, description, &watched, &observer, &result, error))
        return false;

    /* A trace that was not read to its end may be huge or broken, so it is left without an identity. */
    char identity[TRACE_IDENTITY_BYTES];
    const bool identified = !result.partial && trace_identity(trace, identity, error);
    struct run_ending ending = run_ending_of(options, &result, caveats);
    ending.trace_identity = identified ? identity : NULL;
    if (!result.partial &&
        !spread_measure(trace, description->model, run_timing_options(options), &ending.spread_percent, error))
        return false;
    return recorder_finish(recorder, &ending, run_id, error);
}

static bool run_trace(ww_results *results, struct trace *trace, struct run_description description,
                      const ww_run_options *options, struct caveats *caveats, int64_t *run_id, ww_error *error)
{
    if (!run_check_interval(options, description.model, error) || !run_check_tolerance(options, error))
        return false;
    char *options_text = run_options_text(options);
    if (!options_text)
        return fail_memory(error);
    description.listener = caveats->outer;
    description.label = options->label;
    description.options = options_text;
    description.interval_cycles = options->interval_cycles;
    description.kernels_only = options->kernels_only;
    description.threaded = options->threads > 1;

    struct recorder *recorder = recorder_open(results, &description, error);
    const bool stored = recorder && replay(recorder, trace, &description, options, caveats, run_id, error);
    recorder_close(recorder);
    free(options_text);
    return stored;
}

static bool run_path(ww_results *results, const char *path, const ww_run_options *options, struct caveats *caveats,
                     int64_t *run_id, ww_error *error)
{
    const double start_s = wall_clock_s();
    const struct trace_options reading = run_trace_options(options, options->threads, options->listener);
    struct trace *trace = trace_open(path, &reading, error);
    if (!trace)
        return false;

    struct ww_model model;
    struct energies energies;
    char full_path[PATH_MAX];
    const struct run_description description = {.trace = realpath(path, full_path) ? full_path : path,
                                                .model = &model,
                                                .energies = &energies,
                                                .wall_start_s = start_s};
    const bool stored = run_choose_model(&model, trace_summary(trace), options, error) &&
                        energies_load(&energies, model.power_energies, error) &&
                        run_trace(results, trace, description, options, caveats, run_id, error);
    trace_close(trace);
    return stored;
}

bool ww_run(ww_results *results, const char *path, const ww_run_options *options, int64_t *run_id, ww_error *error)
{
    ww_run_options heard = options ? *options : (ww_run_options){0};
    struct caveats caveats;
    caveats_init(&caveats, heard.listener);
    heard.listener = &caveats.listener;
    const bool stored = run_path(results, path, &heard, &caveats, run_id, error);
    caveats_free(&caveats);
    return stored;
}
