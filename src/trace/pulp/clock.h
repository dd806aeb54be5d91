/* The cluster's clock, as told by the picoseconds and cycles on each line of a trace. */
#ifndef TRACE_PULP_CLOCK_H
#define TRACE_PULP_CLOCK_H

#include "trace/trace.h"

enum { PERIODS_KEPT = 8 };

/* A zeroed one has seen no line. */
struct cluster_clock {
    uint64_t cycle, time_ps; /* of the latest line */
    uint64_t steps;          /* from one line to the next that has a later cycle */
    struct period {
        uint64_t length_ps, steps;
    } periods[PERIODS_KEPT];
};

void cluster_clock_note(struct cluster_clock *clock, uint64_t cycle, uint64_t time_ps);

/* Gives the commonest clock as a setting, if the lines showed one, and warns if the program changed it. */
void cluster_clock_conclude(const struct cluster_clock *clock, struct trace_summary *summary,
                            const ww_listener *listener);

#endif
