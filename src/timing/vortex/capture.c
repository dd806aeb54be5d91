/* A replay may differ from its capture because the user changed the machine, or because the capture's was not Vortex's
 * default. Replays on the default machine, with and without L2 and L3, tell which. */
#include "timing/vortex/capture.h"

#include "base/error.h"
#include "trace/vortex/reader.h"
#include <inttypes.h>
#include <math.h>

/* On the machine that was captured, replays have come within 3.4%. */
static const double tolerance = 0.05;

static const struct caches {
    bool has_l2, has_l3;
    const char *name, *options;
} choices[] = {
    {false, false, "no L2 or L3", "leave l2.enabled and l3.enabled false"},
    {true, false, "an L2", "add --set l2.enabled=true"},
    {false, true, "an L3", "add --set l3.enabled=true"},
    {true, true, "an L2 and an L3", "add --set l2.enabled=true --set l3.enabled=true"},
};

static double difference(const struct timing_result *result, uint64_t logged_cycles)
{
    return fabs((double)result->reported_cycles / (double)logged_cycles - 1);
}

static bool is_of(const struct caches *caches, const struct ww_model *model)
{
    return caches->has_l2 == model->l2_enabled && caches->has_l3 == model->l3_enabled;
}

/* The model's own caches are tried first, and then the simplest. `*fitting` is NULL if none fit. */
static bool find_fitting(const struct core_model *vortex, struct trace *trace, const struct ww_model *model,
                         const struct caches **fitting, ww_error *error)
{
    const struct trace_summary *summary = trace_summary(trace);
    struct ww_model plain;
    if (!model_choose(&plain, MACHINE_VORTEX, summary->architecture, NULL, error))
        return false;
    *fitting = NULL;
    for (size_t turn = 0; turn < 2 * COUNT_OF(choices) && !*fitting; turn++) {
        const struct caches *caches = &choices[turn % COUNT_OF(choices)];
        if (is_of(caches, model) != (turn < COUNT_OF(choices)))
            continue;
        plain.l2_enabled = caches->has_l2;
        plain.l3_enabled = caches->has_l3;
        struct timing_result result;
        if (!riscv_replay(vortex, trace, &plain, &(struct timing_options){0}, &(struct observer){0}, &result, error))
            return false;
        if (difference(&result, summary->logged_cycles) <= tolerance)
            *fitting = caches;
    }
    return true;
}

bool vortex_check_capture(const struct core_model *vortex, struct trace *trace, const struct ww_model *model,
                          const struct timing_result *result, const ww_listener *listener, ww_error *error)
{
    const struct trace_summary *summary = trace_summary(trace);
    /* In 2.x the figure is the last launch's. No capture shows what it is in 3.0. */
    const bool is_comparable = summary->launch_count == 1 || summary->architecture < VORTEX_3_0;
    if (!summary->logged_cycles || !is_comparable || result->partial ||
        difference(result, summary->logged_cycles) <= tolerance)
        return true;
    const struct caches *fitting;
    if (!find_fitting(vortex, trace, model, &fitting, error))
        return false;
    if (!fitting)
        notify_warning(listener,
                       "the log's own PERF line says %" PRIu64 " cycles, which Vortex's default machine does not take, "
                       "with or without an L2 or L3; give the model the capture's build options",
                       summary->logged_cycles);
    else if (!is_of(fitting, model))
        notify_warning(listener,
                       "the log's own PERF line says %" PRIu64 " cycles, as for a machine with %s, unlike the model; "
                       "to replay the captured one, %s",
                       summary->logged_cycles, fitting->name, fitting->options);
    return true;
}
