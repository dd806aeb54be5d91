/* A sweep whose points have all been checked and identified. */
#ifndef SWEEP_PLAN_H
#define SWEEP_PLAN_H

#include "sweep/identity.h"
#include "sweep/inputs.h"
#include "sweep/space.h"
#include <warpwatt/sweep.h>

struct point {
    uint32_t number; /* in the space */
    const struct sweep_trace *trace;
    struct sweep_model *base; /* before the point's settings */
    const struct sweep_energies *energies;
    uint64_t opcodes_hash;
    struct identity identity;
};

struct ww_sweep {
    ww_sweep_options options;
    ww_run_options run; /* what all points share, apart from settings */
    char *run_text;     /* the same, as it is typed */
    struct space space;
    struct inputs inputs;
    ARRAY(struct point) points; /* no two with the same identity */
};

/* Gives the point's design, and its model with the settings applied. */
bool point_expand(const ww_sweep *sweep, const struct point *point, struct design *design, struct ww_model *model,
                  ww_error *error);

#endif
