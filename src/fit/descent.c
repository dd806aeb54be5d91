/* Gauss-Newton steps on logarithms, with rows weighted so that it is their absolute errors that count. */
#include "fit/descent.h"

#include "base/error.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 8, MOST_HALVINGS = 2, SWEEPS = 5000 };

/* Slopes are taken over a long way, since cycles move unevenly with a key. */
static const double PROBE_FACTOR = 1.15, LONGEST_STEP_FACTOR = 3;

/* An error below the first weighs no more than it; a gain below the second is not worth a step; and the third holds
 * back a value that the rows say little of. */
static const double SMALL_ERROR = 0.005, SMALL_GAIN = 0.0002, DAMPING = 0.02;

struct search {
    const struct descent *descent;
    struct values values;
    double *ratios, *trial; /* of `values`, and of the latest others */
    double *slopes;         /* for each unknown, each row's */
};

double mean_error(const double *ratios, size_t count)
{
    double sum = 0;
    for (size_t row = 0; row < count; row++)
        sum += fabs(ratios[row] - 1);
    return sum / (double)count;
}

/* To three digits, or a whole number, within its range. */
static double allowed(const struct unknown *unknown, double value)
{
    const double scale = unknown->is_whole ? 1 : pow(10, 2 - floor(log10(value)));
    return fmin(fmax(round(value * scale) / scale, unknown->least), unknown->most);
}

/* Upward if that is possible, and else downward. */
static bool find_slopes(struct search *search, size_t index, ww_error *error)
{
    const struct descent *descent = search->descent;
    const struct unknown *unknown = &descent->unknowns[index];
    const double value = search->values.at[index], step = fmax(value * (PROBE_FACTOR - 1), unknown->is_whole);
    double *slopes = search->slopes + index * descent->row_count;
    memset(slopes, 0, descent->row_count * sizeof *slopes);
    enum verdict verdict = VERDICT_IMPOSSIBLE;
    for (int sign = 1; sign >= -1 && verdict == VERDICT_IMPOSSIBLE; sign -= 2) {
        struct values probe = search->values;
        probe.at[index] = allowed(unknown, fmax(value + sign * step, unknown->least));
        if (probe.at[index] != value)
            verdict = descent->predict(descent->context, &probe, search->trial, error);
        for (size_t row = 0; verdict == VERDICT_PREDICTED && row < descent->row_count; row++)
            slopes[row] = log(search->trial[row] / search->ratios[row]) / log(probe.at[index] / value);
    }
    return verdict != VERDICT_FAILED;
}

/* The logarithm of each unknown's factor, were the slopes to hold. They are improved one at a time. */
static struct values best_step(const struct search *search)
{
    const size_t rows = search->descent->row_count;
    const double longest = log(LONGEST_STEP_FACTOR);
    double *left = search->trial;
    for (size_t row = 0; row < rows; row++)
        left[row] = log(search->ratios[row]);
    struct values step = {0};
    for (size_t turn = 0; turn < SWEEPS * search->descent->unknown_count; turn++) {
        const size_t index = turn % search->descent->unknown_count;
        const double *slopes = search->slopes + index * rows;
        double gradient = DAMPING * step.at[index], curvature = DAMPING;
        for (size_t row = 0; row < rows; row++) {
            const double weight = search->ratios[row] / fmax(fabs(left[row]), SMALL_ERROR);
            gradient += weight * slopes[row] * left[row];
            curvature += weight * slopes[row] * slopes[row];
        }
        const double change = fmin(fmax(step.at[index] - gradient / curvature, -longest), longest) - step.at[index];
        step.at[index] += change;
        for (size_t row = 0; row < rows; row++)
            left[row] += slopes[row] * change;
    }
    return step;
}

/* Takes the step, or a part of it, if that lowers the error. */
static bool try_step(struct search *search, struct values step, bool *has_moved, ww_error *error)
{
    const struct descent *descent = search->descent;
    const double to_beat = mean_error(search->ratios, descent->row_count) - SMALL_GAIN;
    *has_moved = false;
    for (int halvings = 0; halvings <= MOST_HALVINGS && !*has_moved; halvings++) {
        struct values moved = search->values;
        for (size_t i = 0; i < descent->unknown_count; i++)
            if (step.at[i] != 0)
                moved.at[i] = allowed(&descent->unknowns[i], moved.at[i] * exp(ldexp(step.at[i], -halvings)));
        const enum verdict verdict = descent->predict(descent->context, &moved, search->trial, error);
        if (verdict == VERDICT_FAILED)
            return false;
        *has_moved = verdict == VERDICT_PREDICTED && mean_error(search->trial, descent->row_count) < to_beat;
        if (*has_moved) {
            search->values = moved;
            memcpy(search->ratios, search->trial, descent->row_count * sizeof *search->ratios);
        }
    }
    return true;
}

bool descend(const struct descent *descent, struct values *values, ww_error *error)
{
    const size_t rows = descent->row_count;
    double *room = calloc((2 + descent->unknown_count) * rows, sizeof *room);
    if (!room)
        return fail_memory(error);
    struct search search = {descent, *values, room, room + rows, room + 2 * rows};
    bool is_sound = descent->predict(descent->context, values, search.ratios, error) == VERDICT_PREDICTED;
    bool has_moved = true;
    for (int steps = 0; is_sound && has_moved && steps < MOST_STEPS; steps++) {
        for (size_t i = 0; is_sound && i < descent->unknown_count; i++)
            is_sound = find_slopes(&search, i, error);
        is_sound = is_sound && try_step(&search, best_step(&search), &has_moved, error);
    }
    *values = search.values;
    free(room);
    return is_sound;
}
