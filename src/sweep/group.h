/* Storing a group of points from one replay, or from a run that is stored already. */
#ifndef SWEEP_GROUP_H
#define SWEEP_GROUP_H

#include "sweep/work.h"

/* What one thread needs, and keeps from one group to the next. */
struct workbench {
    const ww_sweep *sweep;
    ww_results *results;
    uint32_t threads; /* of each replay */
    const ww_listener *listener;

    const struct sweep_trace *trace;
    struct trace *open_trace;
    struct caveats trace_caveats; /* a reader may warn only the first time through */
    ww_results *source;           /* reads stored runs */
};

void workbench_close(struct workbench *bench);

/* Stores all of the points or none, so that a sweep which is killed and started again prices each as an unbroken one
 * would. */
bool group_store(struct workbench *bench, const struct group *group, ww_error *error);

#endif
