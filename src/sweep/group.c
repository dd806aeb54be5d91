/* One replay feeds a recorder for each point, so each gets exactly the rows that a run of its own would. */
#include "sweep/group.h"

#include "run/power_limit.h"
#include "run/run.h"
#include "run/spread.h"
#include "store/database.h"
#include "store/playback.h"
#include <string.h>

/* What a point's recorder refers to. */
struct member {
    struct ww_model model;
    struct point_key key;
    char *label, *options;
    struct observer observer;
};

struct fan {
    struct member *members;
    struct recorder **recorders;
    size_t count;
    struct chip_record chip;
    struct caveats caveats;
    bool must_part; /* a power limit gives the points different clocks, so they cannot share a replay */
};

#define FAN_OUT(event, type)                                                           \
    static bool fan_##event(void *context, const struct type *record, ww_error *error) \
    {                                                                                  \
        const struct fan *fan = context;                                               \
        for (size_t i = 0; i < fan->count; i++)                                        \
            if (!OBSERVE(&fan->members[i].observer, event, record, error))             \
                return false;                                                          \
        return true;                                                                   \
    }

FAN_OUT(chip, chip_record)
FAN_OUT(kernel_start, kernel_record)
FAN_OUT(sample, sample_record)
FAN_OUT(kernel_end, kernel_end_record)
FAN_OUT(instruction, instruction_record)
FAN_OUT(wait, wait_record)
FAN_OUT(region, region_record)

static bool note_chip(void *context, const struct chip_record *chip, ww_error *error)
{
    ((struct fan *)context)->chip = *chip;
    return fan_chip(context, chip, error);
}

static bool derive_sample(void *context, const struct sample_record *sample, ww_error *error)
{
    if (!sample->is_derived)
        power_derive_sample(sample, &((struct fan *)context)->chip);
    return fan_sample(context, sample, error);
}

/* As a single run with these settings would have them. To be freed; or NULL. */
static char *options_text(const ww_sweep *sweep, const struct design *design)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return NULL;
    for (size_t i = 0; i < design->setting_count; i++)
        fprintf(stream, "%s--set %s=%s", i ? " " : "", design->settings[i].parameter->name, design->settings[i].value);
    fprintf(stream, "%s%s", design->setting_count && *sweep->run_text ? " " : "", sweep->run_text);
    return fclose(stream) == 0 ? text : (free(text), NULL);
}

static struct recorder *open_member(const struct workbench *bench, const struct point *point, struct member *member,
                                    ww_error *error)
{
    struct design design;
    if (!point_expand(bench->sweep, point, &design, &member->model, error))
        return NULL;
    member->key = point_key_of(point->identity);
    member->label = strdup(design.name);
    member->options = options_text(bench->sweep, &design);
    const struct run_description description = {.label = member->label,
                                                .trace = point->trace->path,
                                                .options = member->options,
                                                .model = &member->model,
                                                .energies = &point->energies->energies,
                                                .listener = bench->listener,
                                                .point_key = member->key.text,
                                                .interval_cycles = bench->sweep->run.interval_cycles,
                                                .kernels_only = bench->sweep->run.kernels_only,
                                                .samples_derived = true};
    if (!member->label || !member->options)
        return fail_memory(error), NULL;
    struct recorder *recorder = recorder_open(bench->results, &description, error);
    if (recorder)
        member->observer = recorder_observer(recorder);
    return recorder;
}

static void close_trace(struct workbench *bench)
{
    trace_close(bench->open_trace);
    if (bench->trace)
        caveats_free(&bench->trace_caveats);
    bench->open_trace = NULL;
    bench->trace = NULL;
}

static bool open_trace(struct workbench *bench, const struct sweep_trace *trace, ww_error *error)
{
    if (bench->trace == trace)
        return true;
    close_trace(bench);
    caveats_init(&bench->trace_caveats, bench->listener);
    const struct trace_options reading =
        run_trace_options(&bench->sweep->run, bench->threads, &bench->trace_caveats.listener);
    bench->open_trace = trace_open(trace->typed, &reading, error);
    bench->trace = trace;
    return bench->open_trace;
}

static bool check_unchanged(struct workbench *bench, ww_error *error)
{
    char identity[TRACE_IDENTITY_BYTES];
    return trace_identity(bench->open_trace, identity, error) &&
           (strcmp(identity, bench->trace->identity) == 0 ||
            fail_at(error, bench->trace->typed, 0, "the trace has changed since the sweep began"));
}

static bool can_share_clocks(struct fan *fan)
{
    for (size_t i = 0; i < fan->count; i++) {
        const struct governor *governor = recorder_governor(fan->recorders[i]);
        fan->must_part |= governor->passed_limit || governor->left_clock;
    }
    return !fan->must_part;
}

static bool replay(struct workbench *bench, const struct point *point, struct fan *fan, ww_error *error)
{
    const struct sweep_trace *trace = point->trace;
    const bool profiled = !bench->sweep->run.kernels_only;
    const struct observer observer = {.context = fan,
                                      .chip = note_chip,
                                      .kernel_start = fan_kernel_start,
                                      .sample = derive_sample,
                                      .kernel_end = fan_kernel_end,
                                      .instruction = profiled ? fan_instruction : NULL,
                                      .wait = profiled ? fan_wait : NULL,
                                      .region = fan_region};
    struct timing_options options = run_timing_options(&bench->sweep->run);
    options.threads = bench->threads;
    options.listener = &fan->caveats.listener;
    struct timing_result result;
    if (!open_trace(bench, trace, error) ||
        !(fan->count == 1
              ? power_limit_replay(bench->open_trace, *fan->recorders, options, &observer, &result, error)
              : timing_replay(bench->open_trace, &fan->members->model, &options, &observer, &result, error) &&
                    can_share_clocks(fan)) ||
        (result.partial && !notify_progress(bench->listener, 1) && !fail_stopped(error, "stopped")) ||
        !check_unchanged(bench, error)) {
        close_trace(bench);
        return false;
    }
    caveats_add_all(&fan->caveats, &bench->trace_caveats);
    caveats_add_all(&fan->caveats, &point->base->caveats);
    struct run_ending ending = run_ending_of(&bench->sweep->run, &result, &fan->caveats);
    ending.trace_identity = trace->identity;
    if (!result.partial &&
        !spread_measure(bench->open_trace, &fan->members->model, options, &ending.spread_percent, error))
        return false;
    return recorders_finish(fan->recorders, fan->count, &ending, error);
}

/* While `row` stands on the stored run, the source is seen as it was then. */
static bool reprice(struct workbench *bench, const struct group *group, struct fan *fan, ww_error *error)
{
    if (!bench->source && !(bench->source = ww_results_open(bench->results->path, WW_READ, error)))
        return false;
    results_guard(bench->source, false);
    sqlite3_stmt *row = sql_prepare(
        bench->source, error, "SELECT reported_cycles, status = 'partial' FROM runs WHERE run_id = %lld AND finished",
        (long long)group->stored_run_id);
    bool repriced = row && (sql_next(row) || fail(error, "the run that it was to be priced from has been deleted"));
    for (size_t i = 0; repriced && i < fan->count; i++)
        repriced = playback_run(bench->source, group->stored_run_id, group->points->trace->summary.machine,
                                fan->recorders[i], NULL, error);
    const struct run_ending ending = {.reported_cycles = (uint64_t)sqlite3_column_int64(row, 0),
                                      .partial = sqlite3_column_int(row, 1),
                                      .trace_identity = group->points->trace->identity,
                                      .original = bench->source,
                                      .original_id = group->stored_run_id};
    repriced = repriced && can_share_clocks(fan) && recorders_finish(fan->recorders, fan->count, &ending, error);
    sqlite3_finalize(row);
    return repriced;
}

static bool store_together(struct workbench *bench, const struct group *group, bool *must_part, ww_error *error)
{
    struct fan fan = {0};
    fan.members = calloc(group->count, sizeof *fan.members);
    fan.recorders = calloc(group->count, sizeof *fan.recorders);
    if (!fan.members || !fan.recorders) {
        free(fan.members);
        free(fan.recorders);
        return fail_memory(error);
    }
    caveats_init(&fan.caveats, bench->listener);
    bool stored = true;
    for (; stored && fan.count < group->count; fan.count++) {
        fan.recorders[fan.count] = open_member(bench, &group->points[fan.count], &fan.members[fan.count], error);
        stored = fan.recorders[fan.count];
    }
    stored = stored &&
             (group->stored_run_id ? reprice(bench, group, &fan, error) : replay(bench, group->points, &fan, error));
    for (size_t i = 0; i < fan.count; i++) {
        recorder_close(fan.recorders[i]);
        free(fan.members[i].label);
        free(fan.members[i].options);
    }
    caveats_free(&fan.caveats);
    free(fan.members);
    free(fan.recorders);
    *must_part = fan.must_part;
    return stored;
}

bool group_store(struct workbench *bench, const struct group *group, ww_error *error)
{
    bool must_part = false, stored = store_together(bench, group, &must_part, error);
    if (!must_part)
        return stored;
    stored = true;
    for (size_t i = 0; stored && i < group->count; i++)
        stored = store_together(bench, &(struct group){.points = &group->points[i], .count = 1}, &must_part, error);
    return stored;
}

void workbench_close(struct workbench *bench)
{
    close_trace(bench);
    ww_results_close(bench->source);
}
