/* Fitting a model's keys to cycles that were measured on hardware. */
#ifndef WARPWATT_FIT_H
#define WARPWATT_FIT_H

#include <warpwatt/model.h>

enum { WW_MOST_FITTED_KEYS = 16 };

typedef struct ww_fit_options {
    /* A CSV file with the columns `trace` and `cycles`, and perhaps `kernels`, `settings` and `program`. Rows that
     * agree in the last are left out of the fit together. */
    const char *measurements;
    const char *const *keys; /* each "SECTION.KEY", of a number above 0 */
    size_t key_count;
    uint32_t threads; /* traces to replay at once; by default one */
    const ww_listener *listener;
} ww_fit_options;

/* Errors are means of |replayed / measured - 1|. */
typedef struct ww_fit {
    size_t measurements, folds, replays;
    double start_error, fitted_error;
    double cross_validated_error;                                   /* NaN if there is a single fold */
    double start[WW_MOST_FITTED_KEYS], fitted[WW_MOST_FITTED_KEYS]; /* the keys' values */
} ww_fit;

/* Gives the model the fitted values and their cross-validated error. `output` gets one row for each measurement: its
 * cycles as measured, at the start, as fitted, and when it is left out of the fit. */
WW_API bool ww_model_fit(ww_model *model, const ww_fit_options *options, const ww_output *output, ww_fit *fit,
                         ww_error *error);

#endif
