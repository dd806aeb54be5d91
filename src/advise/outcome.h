/* One replay that is not stored: the time and energy of each distinct kernel, and its profile if that is wanted. */
#ifndef ADVISE_OUTCOME_H
#define ADVISE_OUTCOME_H

#include "base/array.h"
#include "power/energies.h"
#include "timing/timing.h"

struct cost {
    double seconds, execution_seconds; /* with and without launch latency */
    double energy_j;
};

struct profiled_instruction {
    const char *opcode; /* NULL if it never ran; lives as long as the trace */
    uint32_t pc, source_line;
    uint64_t executions, lanes, sectors, l1_misses, bank_conflicts;
    uint64_t waited_cycles; /* that other instructions spent waiting for it */
};

/* All the launches of one code. */
struct kernel_outcome {
    struct cost cost;
    uint64_t launches, warps, execution_cycles, stall_cycles;
    struct kernel_record first; /* its first launch */
    union counters counters;
    ARRAY(struct profiled_instruction) instructions; /* by index */
};

/* A zeroed one is empty. */
struct outcome {
    struct chip_record chip;
    ARRAY(struct kernel_outcome) kernels; /* by code id; place 0 has the cost and launches of the whole program */
};

struct replay_plan {
    const struct ww_model *model;
    const struct energies *energies;
    struct timing_options options;
    bool profiles;
};

/* For a PULP program that measures regions, the cost is theirs. Free the outcome after a failure too. */
bool outcome_of(struct trace *trace, const struct replay_plan *plan, struct outcome *outcome, ww_error *error);
void outcome_free(struct outcome *outcome);

#endif
