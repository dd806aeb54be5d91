/* The host's commands, in the order that the GPU may take them: selected, repeated, and held back by their streams. */
#ifndef TIMING_NVIDIA_LAUNCH_QUEUE_H
#define TIMING_NVIDIA_LAUNCH_QUEUE_H

#include "timing/nvidia/memory/memory_system.h"
#include "timing/timing.h"
#include "trace/selection.h"

enum { MOST_QUEUED_LAUNCHES = 32 };

struct queued_launch {
    struct launch *launch;
    uint64_t position; /* among the trace's launches, from 1 */
    bool is_observed;  /* otherwise it only warms the caches */
    bool is_repeat;
    bool is_alone;  /* with a tolerance: no other will run beside it */
    size_t command; /* its index in the trace */
    uint64_t order; /* its position, counted on over the passes */
};

struct launch_queue {
    struct trace *trace;
    const struct timing_options *options;
    struct selection *selection;
    uint32_t reach; /* how far it looks ahead for another stream's launch */
    uint32_t pass;
    size_t command;
    uint64_t position, last_position; /* no launch after the last is selected */
    uint64_t observed_count;
    bool is_cut_short;
    struct queued_launch waiting[MOST_QUEUED_LAUNCHES];
    uint32_t waiting_count;
};

/* Close it even after a failure. */
bool launch_queue_open(struct launch_queue *queue, struct trace *trace, const struct ww_model *model,
                       const struct timing_options *options, ww_error *error);
void launch_queue_close(struct launch_queue *queue);

/* Takes the first launch that may start beside those that are running, or sets `next->launch` to NULL. A copy waits
 * until none is running, and goes to `memory`. */
bool launch_queue_take(struct launch_queue *queue, const struct queued_launch *const *running, uint32_t running_count,
                       struct memory_system *memory, struct queued_launch *next, ww_error *error);

/* The share of the whole job that is done, when this much of a running launch is. */
double launch_queue_progress(const struct launch_queue *queue, const struct queued_launch *running);

#endif
