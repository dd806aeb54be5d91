/* Finds the values that make the mean relative error of some predictions least. It knows nothing of GPUs. */
#ifndef FIT_DESCENT_H
#define FIT_DESCENT_H

#include <warpwatt/fit.h>

struct values {
    double at[WW_MOST_FITTED_KEYS];
};

/* `least` is above 0. */
struct unknown {
    double least, most;
    bool is_whole;
};

enum verdict { VERDICT_FAILED, VERDICT_IMPOSSIBLE, VERDICT_PREDICTED };

struct descent {
    struct unknown unknowns[WW_MOST_FITTED_KEYS];
    size_t unknown_count, row_count;

    /* Sets each row's prediction over its measurement. `error` is set unless they are predicted. */
    enum verdict (*predict)(void *context, const struct values *values, double *ratios, ww_error *error);
    void *context;
};

/* Moves `values` from where they start, which must be possible. One that changes no prediction stays. */
bool descend(const struct descent *descent, struct values *values, ww_error *error);

double mean_error(const double *ratios, size_t count);

#endif
