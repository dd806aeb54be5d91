/* Gathers measurements, fits energies to them, and reports on the fit. */
#ifndef POWER_CALIBRATION_H
#define POWER_CALIBRATION_H

#include "base/arena.h"
#include "base/intern.h"
#include "power/counter_rows.h"
#include <warpwatt/power.h>

enum { MOST_MEASUREMENTS = 100000 };

/* Start with a zeroed one, and load `start`. */
struct ww_calibration {
    struct energies start, fitted;
    ARRAY(const char *) labels;
    ARRAY(double) measured_w, start_w, left_out_w; /* start_w has an item for each measurement and energy */
    ARRAY(uint32_t) programs;                      /* as in fit_data */
    struct intern_table program_names;
    struct arena arena;

    /* The measurement being gathered. */
    double energy_j[MOST_ENERGIES], seconds;

    /* What all the work has in common: "" or 0 once two pieces differ. */
    bool has_work;
    char model[ENERGY_NAME_BYTES];
    double clock_mhz, voltage;

    bool is_kept[MOST_ENERGIES];
    double factors[MOST_ENERGIES], resolutions[MOST_ENERGIES];
    ww_calibration_summary summary;
};

/* Adds to what ran during the next measurement. */
void calibration_add_work(struct ww_calibration *calibration, const struct measured_work *work, const char *model);

/* Ends that measurement with the mean watts that were measured. `program` may be "". */
bool calibration_add_watts(struct ww_calibration *calibration, const char *label, const char *program, double watts,
                           ww_error *error);

/* Needs one measurement at least. Of the options it takes `pull` and `kept`. */
bool calibration_fit(struct ww_calibration *calibration, const ww_calibration_options *options, ww_error *error);

#endif
