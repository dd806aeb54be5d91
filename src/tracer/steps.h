/* Turns the interpreter's steps into a trace's, and adds each instruction to the kernel's code when it first runs. */
#ifndef TRACER_STEPS_H
#define TRACER_STEPS_H

#include "tracer/describe.h"
#include "tracer/warp_log.h"

/* What is remembered of one instruction of a program. */
struct site {
    const struct instruction *instruction; /* NULL until it has run */
    const struct pattern *last_pattern;    /* of its addresses, if that was shared */
    uint32_t index;                        /* in the code */
    uint32_t variant;                      /* the values that `instruction` was made for, if it varies */
    bool varies, is_plain;
};

struct traced_kernel {
    struct code *code;
    uint32_t tracer_version;
    struct site sites[]; /* for each instruction of its program */
};

/* A zeroed one is empty. */
struct step_maker {
    struct codes codes;
    struct details details;
    struct sharing sharing;
    pattern_room rooms[MOST_OPERANDS];
    ARRAY(uint64_t) values;
    uint64_t gathered[WARP_LANES]; /* the active lanes' addresses */
    struct log_store store;
};

bool steps_add_slowly(struct step_maker *maker, struct traced_kernel *kernel, const struct sass_step *step,
                      struct warp_log *log, ww_error *error);

ALWAYS_INLINE bool steps_add(struct step_maker *maker, struct traced_kernel *kernel, const struct sass_step *step,
                             struct warp_log *log, ww_error *error)
{
    const struct site *site = &kernel->sites[step->instruction->index];
    return site->is_plain ? warp_log_add(log, &maker->store, (struct step){site->index, step->executed}, NULL, 0, error)
                          : steps_add_slowly(maker, kernel, step, log, error);
}

void step_maker_free(struct step_maker *maker);

#endif
