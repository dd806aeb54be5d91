/* A board's power controller: it watches a run's samples, and finds the clock that holds power.limit_w. */
#ifndef POWER_GOVERNOR_H
#define POWER_GOVERNOR_H

#include "base/array.h"
#include "power/price.h"

/* Consecutive samples, summed. */
struct work_done {
    union counters counters;
    uint64_t cycles;
    double seconds;
};

/* The clock can change only between launches, so a launch that outlasts the control period gets a clock of its own,
 * which takes another replay. */
struct long_launches {
    ARRAY(double) mhz; /* by kernel id less one; 0 for the launches that are short */
};

/* Set `model` and `energies` in a zeroed one, and `chip` before the first sample. */
struct governor {
    const struct ww_model *model;
    const struct energies *energies;
    struct chip_record chip;

    struct work_done period; /* the control period that is under way */
    double wanted_mhz;       /* what the last whole period could sustain, or 0 before the first */
    bool passed_limit;       /* in a whole period */
    bool left_clock;         /* some sample was not at the model's clock */

    /* Only for a governor that sets the clock. */
    struct long_launches *long_launches;
    struct work_done launch;
    size_t launch_index;
    double launch_mhz, slowest_mhz;
    bool needs_replay, lacks_memory;
};

/* The sample has the counters of counters/power.def filled in. */
void governor_observe(struct governor *governor, const struct sample_record *sample, double clock_mhz);

/* The clock of the launch that starts now, as timing_options.choose_mhz. The context is a governor with
 * `long_launches`. */
double governor_choose_mhz(void *context, size_t launch_index);

/* Call this after the last launch, and before reading `needs_replay`. */
void governor_end_launch(struct governor *governor);

/* Says, if it is so, that the board would slow down for work that ran at the model's clock throughout. */
void governor_warn_of_excess(const struct governor *governor, const ww_listener *listener);

/* Says, if it is so, that the governor slowed the board down. */
void governor_warn_of_slowing(const struct governor *governor, const ww_listener *listener);

#endif
