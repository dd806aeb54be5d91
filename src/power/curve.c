/* Reads and interpolates a voltage-frequency curve. */
#include "power/curve.h"

#include "base/decimal.h"
#include "base/error.h"
#include <stdlib.h>
#include <string.h>

static const char separators[] = " \t,;";

static bool parse_point(const char *text, size_t length, double *mhz, double *volts)
{
    char *end;
    *mhz = decimal_read(text, &end);
    if (*end != ':')
        return false;
    *volts = decimal_read(end + 1, &end);
    return end == text + length && *mhz >= 1 && *mhz <= 1e5 && *volts >= 0.1 && *volts <= 5;
}

bool curve_parse(struct curve *curve, const char *text, ww_error *error)
{
    curve->count = 0;
    while (*(text += strspn(text, separators))) {
        const int length = (int)strcspn(text, separators);
        const uint32_t count = curve->count;
        double mhz, volts;
        if (!parse_point(text, (size_t)length, &mhz, &volts))
            return fail(error, "power.curve: '%.*s' is not MHZ:VOLTS, such as 1200:0.85, with 0.1 to 5 V", length,
                        text);
        if (count == MOST_CURVE_POINTS)
            return fail(error, "power.curve has more than %d points", MOST_CURVE_POINTS);
        if (count && (mhz < curve->points[count - 1].mhz + 1 || volts < curve->points[count - 1].volts))
            return fail(error, "power.curve: at '%.*s' the clock must rise, and the voltage must not fall", length,
                        text);
        curve->points[count].mhz = mhz;
        curve->points[count].volts = volts;
        curve->count++;
        text += length;
    }
    return true;
}

double curve_volts(const struct curve *curve, double mhz)
{
    if (mhz <= curve->points[0].mhz)
        return curve->points[0].volts;
    if (mhz >= curve->points[curve->count - 1].mhz)
        return curve->points[curve->count - 1].volts;
    uint32_t upper = 1;
    while (curve->points[upper].mhz < mhz)
        upper++;
    const double slope = (curve->points[upper].volts - curve->points[upper - 1].volts) /
                         (curve->points[upper].mhz - curve->points[upper - 1].mhz);
    return curve->points[upper].volts + slope * (mhz - curve->points[upper].mhz);
}

bool model_voltage(const struct ww_model *model, double mhz, double *volts, ww_error *error)
{
    struct curve curve;
    if (!curve_parse(&curve, model->power_curve, error))
        return false;
    if (model->power_voltage > 0)
        *volts = model->power_voltage;
    else if (curve.count)
        *volts = curve_volts(&curve, mhz);
    return true;
}

void model_warn_beyond_curve(const struct ww_model *model, double mhz, const ww_listener *listener)
{
    struct curve curve;
    ww_error reported_by_pricing;
    if (model->power_voltage > 0 || !curve_parse(&curve, model->power_curve, &reported_by_pricing) || curve.count < 2)
        return;
    const double top_mhz = curve.points[curve.count - 1].mhz;
    if (mhz > top_mhz)
        notify_warning(listener,
                       "no voltage is known above %g MHz, where power.curve ends; its last, %g V, is used, so the "
                       "watts are too low; extend the curve or set power.voltage",
                       top_mhz, curve_volts(&curve, top_mhz));
}
