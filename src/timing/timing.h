/* Replays a trace on a model, and tells an observer what was counted. It knows nothing of watts or SQL. */
#ifndef TIMING_TIMING_H
#define TIMING_TIMING_H

#include "counters/records.h"
#include "model/model.h"
#include "trace/trace.h"

struct timing_options {
    const char *kernels; /* a selection, or NULL for all */
    bool warm_up;        /* the kernels before a selected one run unobserved, to warm the caches */
    uint32_t repeat;     /* passes over the trace; 0 is 1 */
    uint32_t threads;    /* 0 is 1 */

    /* As --change takes them. Those to the machine are passed over: the model has them already. */
    const char *const *changes;
    size_t change_count;

    /* Reaching one of these ends the run as partial. 0 is no limit. */
    uint64_t most_cycles, most_warp_insts, most_blocks;
    bool
        keep_whole_kernels; /* so does a kernel that cannot be read, after a whole one; it is dropped, with a warning */

    double tolerance; /* the share by which cycles may be off, so that like work is replayed only a few times */

    bool sample_units; /* samples carry each SM and channel too */

    /* The observer is told of each issue on this SM in [from, until). */
    uint32_t log_sm;
    uint64_t log_from_cycle, log_until_cycle;

    /* If set, gives the core clock whenever a launch starts on an idle GPU. `launch_index` is its kernel id less one.
     */
    double (*choose_mhz)(void *clock_context, size_t launch_index);
    void *clock_context;

    const ww_listener *listener;
};

struct timing_result {
    uint64_t cycles;
    uint64_t reported_cycles; /* what the platform's own report would print */
    bool partial;

    /* With a tolerance */
    uint64_t reused_launches, reused_wave_blocks;
    double error_bound; /* a share of the cycles */
};

bool timing_replay(struct trace *trace, const struct ww_model *model, const struct timing_options *options,
                   const struct observer *observer, struct timing_result *result, ww_error *error);

#endif
