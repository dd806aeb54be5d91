/* Turning counters into joules, at one clock and voltage. */
#ifndef POWER_PRICE_H
#define POWER_PRICE_H

#include "model/model.h"
#include "power/energies.h"

struct operating_point {
    double clock_mhz, voltage, activity;
    struct sizes sizes;
};

/* The model's sizes and activity, on a chip of so many SMs. */
struct operating_point operating_point_of(const struct ww_model *model, double sms, double clock_mhz, double voltage);

/* What one count of an energy's input costs there. */
double energy_joules(const struct energies *energies, const struct energy *energy, const struct operating_point *point);

struct price_term {
    uint32_t component; /* its place in energies.components, which gives its name and group */
    enum counter counter;
    double joules; /* for each count */
    bool dynamic;
};

/* Energy is the sum of joules times counter. The terms are in order of component, and name only counters that the
 * machine has. Every component has one at least, if only of 0 J, and no two agree in component, counter and dynamic. */
struct price_list {
    struct operating_point point;
    enum standing standing; /* the energies' own, but no more than extrapolated away from where they were measured */
    uint32_t component_count, count;
    struct price_term terms[MOST_ENERGIES + 2 * MOST_COMPONENTS];
};

/* Takes microseconds, so make a list again whenever the clock changes. The voltage is the model's at that clock. */
bool price_list_make(struct price_list *list, const struct energies *energies, const struct ww_model *model,
                     const struct chip_record *chip, double clock_mhz, ww_error *error);

/* The same for a kernel, whose measured voltage, if it has one, gives way only to power.voltage. */
bool price_list_for_kernel(struct price_list *list, const struct energies *energies, const struct ww_model *model,
                           const struct chip_record *chip, const struct kernel_record *kernel, ww_error *error);

/* Warns if the model changes a size, or the activity, and no energy follows it. */
void energies_warn_of_what_they_ignore(const struct energies *energies, const struct ww_model *model,
                                       const ww_listener *listener);

struct price {
    double total_j, dynamic_j;
};

/* Prices an interval, a kernel, an SM or an instruction. `component_j` is NULL, or is filled for each component. */
struct price price_counters(const struct price_list *list, const union counters *counters, double *component_j);

#endif
