/* Fits a factor to each of a set of energies, so that they explain measured watts. */
#ifndef POWER_FIT_H
#define POWER_FIT_H

#include "power/energies.h"

struct fit_data {
    const struct energies *energies;
    size_t count;             /* of measurements; one at least */
    const double *start_w;    /* for each measurement, what each energy draws at its starting value */
    const double *measured_w; /* all above zero */
    const uint32_t *programs; /* measurements of one number are left out together; 0 is no program */
    const bool *is_kept;      /* for each energy: its factor stays 1 */
};

struct fit {
    double factors[MOST_ENERGIES]; /* none is negative */

    /* Of a change in this energy alone, the share that a fit to these measurements would find, from 0 to 1. */
    double resolutions[MOST_ENERGIES];

    double pull;  /* the weight of the starting values */
    size_t folds; /* of the cross-validation, or 1 if there was nothing to leave out */
};

/* With `pull` 0, cross-validation chooses it. `left_out_w` gets each measurement as it is predicted by a fit, and a
 * choice of pull, that saw neither it nor any repeat of it; NaN if there is a single fold. */
bool fit_energies(const struct fit_data *data, double pull, struct fit *fit, double *left_out_w, ww_error *error);

#endif
