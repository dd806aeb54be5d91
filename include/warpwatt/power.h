/* Energies: listing and importing them, pricing counters with them, and fitting them to measured watts.
 * Wherever `energies` is asked for, it is a built-in name or the path of an energy file. */
#ifndef WARPWATT_POWER_H
#define WARPWATT_POWER_H

#include <warpwatt/model.h>

/* One row for each built-in set. */
WW_API bool ww_energies_list(const ww_output *output, ww_error *error);

/* Writes a set as an energy file that stands alone. */
WW_API bool ww_energies_write(const char *name_or_path, FILE *stream, ww_error *error);

/* Writes the coefficients of an AccelWattch XML file as an energy file. */
WW_API bool ww_energies_import(const char *xml_path, FILE *stream, ww_error *error);

/* Prices each row of a CSV file of counters, as each component's watts and their sum. The model gives the clock, SM
 * count and voltage where the file does not, and the energies if `energies` is NULL. */
WW_API bool ww_power_counters(const char *path, const ww_model *model, const char *energies, const ww_output *output,
                              const ww_listener *listener, ww_error *error);

typedef struct ww_calibration ww_calibration;

typedef struct ww_calibration_options {
    /* A CSV file with a column `watts`, and either `run` (and perhaps `kernel`) or counters. Rows that agree in a
     * column `program` are left out of the fit together. */
    const char *measurements;
    const char *database;    /* holds those runs; not opened for counters */
    const ww_model *model;   /* the machine that counters are from */
    const char *energies;    /* to start from; NULL for the first run's, or the model's */
    double pull;             /* the weight of the starting values; 0 lets cross-validation choose */
    const char *const *kept; /* components, groups or counters whose energies stay as they are */
    size_t kept_count;
    const ww_listener *listener;
} ww_calibration_options;

/* Errors are means of |predicted / measured - 1|. */
typedef struct ww_calibration_summary {
    size_t measurements, folds, energies, determined;
    double pull, start_error, fitted_error;
    double cross_validated_error; /* NaN if there is a single fold */
    const char *standing;
    double cross_validated_bias; /* the same mean with its signs: below 0, the predictions are too low */
    const char *measured_error;  /* that error in words, with what was left out; "" if there is a single fold */
} ww_calibration_summary;

typedef struct ww_fitted_energy {
    const char *component, *counter;
    double factor; /* on its starting value */
    bool is_determined;
} ww_fitted_energy;

/* Fits energies to measured watts. What the functions below return lives as long as the calibration. */
WW_API ww_calibration *ww_calibrate(const ww_calibration_options *options, ww_error *error);
WW_API void ww_calibration_free(ww_calibration *calibration);

WW_API const ww_calibration_summary *ww_calibration_summarize(const ww_calibration *calibration);

/* `index` is below the summary's count of energies. */
WW_API ww_fitted_energy ww_calibration_energy(const ww_calibration *calibration, size_t index);

/* One row for each measurement: its watts as measured, at the start, as fitted, and when it is left out of the fit. */
WW_API bool ww_calibration_measurements(const ww_calibration *calibration, const ww_output *output, ww_error *error);

/* Writes the fitted energies as an energy file. */
WW_API void ww_calibration_write(const ww_calibration *calibration, FILE *stream);

#endif
