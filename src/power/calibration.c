/* What comes before and after the fit: its data, its errors, and the energy file that it makes. */
#include "power/calibration.h"

#include "base/numbers.h"
#include "base/rows.h"
#include "power/fit.h"
#include <math.h>
#include <string.h>

/* Energies are stored as validated if the measurements determine one at least, and enough different workloads were each
 * predicted well without their own watts, neither mostly too high nor mostly too low. */
enum { FEWEST_FOLDS_TO_VALIDATE = 5 };
static const double most_validated_error = 0.1, most_validated_bias = 0.03;

static const double least_resolution = 0.5; /* below it, the starting value says more than the measurements do */

void calibration_add_work(struct ww_calibration *calibration, const struct measured_work *work, const char *model)
{
    const struct energies *start = &calibration->start;
    for (uint32_t i = 0; i < start->count; i++)
        calibration->energy_j[i] += work_watts(work, start, &start->items[i]) * work_seconds(work);
    calibration->seconds += work_seconds(work);

    if (!calibration->has_work) {
        snprintf(calibration->model, sizeof calibration->model, "%s", model);
        calibration->clock_mhz = work->point.clock_mhz;
        calibration->voltage = work->point.voltage;
    }
    calibration->has_work = true;
    if (strcmp(calibration->model, model) != 0)
        *calibration->model = '\0';
    if (calibration->clock_mhz != work->point.clock_mhz)
        calibration->clock_mhz = 0;
    if (calibration->voltage != work->point.voltage)
        calibration->voltage = 0;
}

bool calibration_add_watts(struct ww_calibration *calibration, const char *label, const char *program, double watts,
                           ww_error *error)
{
    const char *copy = arena_copy(&calibration->arena, label, strlen(label));
    const uint32_t number = *program ? intern(&calibration->program_names, program, strlen(program)) : 0;
    bool added = copy && number != INTERN_NONE && array_push(&calibration->programs, *program ? number + 1 : 0) &&
                 array_push(&calibration->labels, copy) && array_push(&calibration->measured_w, watts);
    for (uint32_t i = 0; added && i < calibration->start.count; i++)
        added = array_push(&calibration->start_w, calibration->energy_j[i] / calibration->seconds);
    memset(calibration->energy_j, 0, sizeof calibration->energy_j);
    calibration->seconds = 0;
    return added || fail_memory(error);
}

/* With no factors, at the starting values. */
static double predicted_w(const struct ww_calibration *calibration, size_t measurement, const double *factors)
{
    const double *start_w = calibration->start_w.items + measurement * calibration->start.count;
    double watts = 0;
    for (uint32_t i = 0; i < calibration->start.count; i++)
        watts += start_w[i] * (factors ? factors[i] : 1);
    return watts;
}

static bool is_exercised(const struct ww_calibration *calibration, uint32_t energy)
{
    for (size_t i = energy; i < calibration->start_w.count; i += calibration->start.count)
        if (calibration->start_w.items[i] > 0)
            return true;
    return false;
}

static const char *verdict(const struct ww_calibration *calibration, uint32_t energy)
{
    if (calibration->is_kept[energy])
        return "kept";
    if (calibration->resolutions[energy] >= least_resolution)
        return "determined";
    return is_exercised(calibration, energy) ? "undetermined" : "not exercised";
}

static void summarize(struct ww_calibration *calibration, const struct fit *fit)
{
    ww_calibration_summary *summary = &calibration->summary;
    const size_t count = calibration->measured_w.count;
    *summary = (ww_calibration_summary){.measurements = count, .folds = fit->folds, .pull = fit->pull};
    for (size_t i = 0; i < count; i++) {
        const double measured_w = calibration->measured_w.items[i];
        summary->start_error += fabs(predicted_w(calibration, i, NULL) / measured_w - 1) / (double)count;
        summary->fitted_error += fabs(predicted_w(calibration, i, fit->factors) / measured_w - 1) / (double)count;
        summary->cross_validated_error += fabs(calibration->left_out_w.items[i] / measured_w - 1) / (double)count;
        summary->cross_validated_bias += (calibration->left_out_w.items[i] / measured_w - 1) / (double)count;
    }
    summary->energies = calibration->start.count;
    for (uint32_t i = 0; i < calibration->start.count; i++)
        summary->determined += fit->resolutions[i] >= least_resolution;
}

/* As "3.2% error on 5 measurements left out of the fit: saxpy, sgemm, ...", by program if those are named. */
static void describe_error(const struct ww_calibration *calibration, char *text, size_t size)
{
    enum { MOST_NAMED = 6 };
    const ww_calibration_summary *summary = &calibration->summary;
    *text = '\0';
    if (summary->folds < 2)
        return;
    snprintf(text, size, "%.1f%% error on %zu measurements left out of the fit", 100 * summary->cross_validated_error,
             summary->measurements);
    const struct intern_table *programs = &calibration->program_names;
    const size_t names = programs->keys.count ? programs->keys.count : summary->measurements;
    for (size_t i = 0; i < names && i < MOST_NAMED; i++)
        snprintf(text + strlen(text), size - strlen(text), "%s %.24s", i ? "," : ":",
                 programs->keys.count ? programs->keys.items[i].bytes : calibration->labels.items[i]);
    if (names > MOST_NAMED)
        snprintf(text + strlen(text), size - strlen(text), " and %zu more", names - MOST_NAMED);
}

/* The fitted values are stated at the voltage of the measurements, if they share one. */
static void make_energies(struct ww_calibration *calibration)
{
    const ww_calibration_summary *summary = &calibration->summary;
    struct energies *fitted = &calibration->fitted;
    *fitted = calibration->start;
    if (calibration->voltage > 0)
        fitted->voltage = calibration->voltage;
    for (uint32_t i = 0; i < fitted->count; i++)
        fitted->items[i].value *= calibration->factors[i] *
                                  pow(fitted->voltage / calibration->start.voltage, fitted->items[i].voltage_exponent);
    memcpy(fitted->model, calibration->model, sizeof fitted->model);
    fitted->clock_mhz = calibration->clock_mhz;
    const bool is_validated = summary->folds >= FEWEST_FOLDS_TO_VALIDATE && *fitted->model &&
                              summary->cross_validated_error <= most_validated_error && summary->determined > 0 &&
                              fabs(summary->cross_validated_bias) <= most_validated_bias;
    fitted->standing = is_validated ? STANDING_VALIDATED : STANDING_EXTRAPOLATED;
    calibration->summary.standing = standing_name(fitted->standing);
    describe_error(calibration, fitted->measured_error, sizeof fitted->measured_error);
    calibration->summary.measured_error = fitted->measured_error;
    snprintf(fitted->description, sizeof fitted->description, "%.100s fitted to %zu measurement%s",
             basename(fitted->name), summary->measurements, summary->measurements == 1 ? "" : "s");
}

static bool keep(struct ww_calibration *calibration, const char *name, ww_error *error)
{
    const struct energies *start = &calibration->start;
    bool matched = false;
    for (uint32_t i = 0; i < start->count; i++) {
        const struct component *component = &start->components[start->items[i].component];
        if (table_names_match(name, component->name) || table_names_match(name, component->group) ||
            table_names_match(name, input_name(start->items[i].input)))
            calibration->is_kept[i] = matched = true;
    }
    return matched || fail(error, "%s has no component, group or counter '%s' to keep", start->name, name);
}

bool calibration_fit(struct ww_calibration *calibration, const ww_calibration_options *options, ww_error *error)
{
    for (size_t i = 0; i < options->kept_count; i++)
        if (!keep(calibration, options->kept[i], error))
            return false;
    const struct fit_data data = {&calibration->start,         calibration->measured_w.count,
                                  calibration->start_w.items,  calibration->measured_w.items,
                                  calibration->programs.items, calibration->is_kept};
    struct fit fit;
    if (!array_extend(&calibration->left_out_w, data.count))
        return fail_memory(error);
    if (!fit_energies(&data, options->pull, &fit, calibration->left_out_w.items, error))
        return false;
    memcpy(calibration->factors, fit.factors, sizeof fit.factors);
    memcpy(calibration->resolutions, fit.resolutions, sizeof fit.resolutions);
    summarize(calibration, &fit);
    make_energies(calibration);
    return true;
}

const ww_calibration_summary *ww_calibration_summarize(const ww_calibration *calibration)
{
    return &calibration->summary;
}

bool ww_calibration_measurements(const ww_calibration *calibration, const ww_output *output, ww_error *error)
{
    static const char *const names[] = {"measurement", "measured_w", "start_w", "fitted_w", "left_out_w"};
    struct rows *rows = rows_open(output, names, COUNT_OF(names), error);
    for (size_t i = 0; rows && i < calibration->measured_w.count; i++) {
        rows_text(rows, calibration->labels.items[i]);
        rows_real(rows, calibration->measured_w.items[i]);
        rows_real(rows, predicted_w(calibration, i, NULL));
        rows_real(rows, predicted_w(calibration, i, calibration->factors));
        rows_real(rows, calibration->left_out_w.items[i]);
    }
    return rows && rows_close(rows, error);
}

ww_fitted_energy ww_calibration_energy(const ww_calibration *calibration, size_t index)
{
    const struct energy *energy = &calibration->fitted.items[index];
    return (ww_fitted_energy){calibration->fitted.components[energy->component].name, input_name(energy->input),
                              calibration->factors[index], calibration->resolutions[index] >= least_resolution};
}

void ww_calibration_write(const ww_calibration *calibration, FILE *stream)
{
    char texts[MOST_ENERGIES][ENERGY_NAME_BYTES];
    const char *notes[MOST_ENERGIES];
    for (uint32_t i = 0; i < calibration->fitted.count; i++) {
        snprintf(texts[i], sizeof texts[i], "%s: %.3g times the start", verdict(calibration, i),
                 calibration->factors[i]);
        notes[i] = texts[i];
    }
    energies_write(&calibration->fitted, notes, stream);
}

void ww_calibration_free(ww_calibration *calibration)
{
    if (!calibration)
        return;
    array_free(&calibration->labels);
    array_free(&calibration->measured_w);
    array_free(&calibration->start_w);
    array_free(&calibration->left_out_w);
    array_free(&calibration->programs);
    intern_free(&calibration->program_names);
    arena_free(&calibration->arena);
    free(calibration);
}
