/* A model's voltage-frequency curve. */
#ifndef POWER_CURVE_H
#define POWER_CURVE_H

#include "model/model.h"

enum { MOST_CURVE_POINTS = 128 };

struct curve {
    uint32_t count;
    struct {
        double mhz, volts;
    } points[MOST_CURVE_POINTS];
};

bool curve_parse(struct curve *curve, const char *text, ww_error *error);

/* Linear between points. Beyond either end, the voltage is that of the end. */
double curve_volts(const struct curve *curve, double mhz);

/* power.voltage if it is set, else the curve's voltage at this clock; with no curve, `*volts` is left as it is. */
bool model_voltage(const struct ww_model *model, double mhz, double *volts, ww_error *error);

/* Warns if the clock is above the curve's top. A curve of one point is one voltage for every clock. */
void model_warn_beyond_curve(const struct ww_model *model, double mhz, const ww_listener *listener);

#endif
