/* A fit of a model's keys, and one more without each fold of the programs, which tells its error on others. */
#include "base/decimal.h"
#include "base/numbers.h"
#include "base/rows.h"
#include "base/text.h"
#include "fit/replays.h"
#include "model/parameters.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LIMIT_MIB = 16, ALL_FOLDS = (1 << MOST_FOLDS) - 1 };

/* In the order of the output's columns. */
enum stage { AT_START, AS_FITTED, LEFT_OUT, STAGE_COUNT };

struct fitter {
    struct measured_cycles measured;
    struct replays replays;
    struct descent descent;
    uint32_t folds; /* a mask of those that the descent sees */
    struct values start, fitted;
    double ratios[STAGE_COUNT][MOST_MEASURED_TRACES];
};

static bool add_key(struct fitter *fitter, const char *name, ww_error *error)
{
    struct replays *replays = &fitter->replays;
    const struct parameter *key = parameter_find(replays->model, name, error);
    if (!key)
        return false;
    for (size_t i = 0; i < replays->key_count; i++)
        if (replays->keys[i] == key)
            return fail(error, "%s is to be fitted twice; name it once", key->name);
    if (key->type != TYPE_INTEGER && key->type != TYPE_REAL)
        return fail(error, "%s is not a number, so it cannot be fitted; try its values with `sweep --vary`", key->name);
    const double start = decimal_read(parameter_value(key, replays->model).text, NULL);
    if (!(start > 0))
        return fail(error, "%s is %g, and a fit only scales it; give it a first guess with --set", key->name, start);
    const bool is_whole = key->type == TYPE_INTEGER || key->is_whole;
    fitter->start.at[replays->key_count] = start;
    fitter->descent.unknowns[replays->key_count] =
        (struct unknown){fmax(key->least, is_whole ? 1 : start / 1e6), key->most, is_whole};
    replays->keys[replays->key_count++] = key;
    return true;
}

static bool prepare(struct fitter *fitter, const ww_fit_options *options, ww_error *error)
{
    if (!options->key_count || options->key_count > WW_MOST_FITTED_KEYS)
        return fail(error, "a fit takes 1 to %d keys, not %zu", WW_MOST_FITTED_KEYS, options->key_count);
    for (size_t i = 0; i < options->key_count; i++)
        if (!add_key(fitter, options->keys[i], error))
            return false;
    fitter->descent.unknown_count = options->key_count;
    char *text = text_read(options->measurements, LIMIT_MIB, error);
    const bool is_read = text && measured_cycles_parse(&fitter->measured, options->measurements, text, error);
    free(text);
    return is_read && (fitter->replays.pool = pool_create(max_u32(options->threads, 1), MOST_MEASURED_TRACES, error));
}

static enum verdict predict(void *context, const struct values *values, double *ratios, ww_error *error)
{
    struct fitter *fitter = context;
    return replays_predict(&fitter->replays, values, fitter->folds, ratios, error);
}

/* Fits to the rows of some folds, and predicts those of others. */
static bool fit_and_predict(struct fitter *fitter, uint32_t seen, uint32_t predicted, struct values *values,
                            double *ratios, ww_error *error)
{
    const struct measured_cycles *measured = &fitter->measured;
    fitter->folds = seen;
    fitter->descent.row_count = 0;
    for (size_t row = 0; row < measured->count; row++)
        fitter->descent.row_count += seen >> measured->rows[row].fold & 1;
    *values = fitter->start;
    double listed[MOST_MEASURED_TRACES];
    if ((seen && !descend(&fitter->descent, values, error)) ||
        replays_predict(&fitter->replays, values, predicted, listed, error) != VERDICT_PREDICTED)
        return false;
    for (size_t row = 0, next = 0; row < measured->count; row++)
        if (predicted >> measured->rows[row].fold & 1)
            ratios[row] = listed[next++];
    fitter->replays.progress += seen ? 1.0 / (measured->folds + 1) : 0;
    return true;
}

static bool fit_all(struct fitter *fitter, ww_error *error)
{
    struct values values;
    if (!fit_and_predict(fitter, 0, ALL_FOLDS, &values, fitter->ratios[AT_START], error) ||
        !fit_and_predict(fitter, ALL_FOLDS, ALL_FOLDS, &fitter->fitted, fitter->ratios[AS_FITTED], error))
        return false;
    for (size_t row = 0; row < fitter->measured.count; row++)
        fitter->ratios[LEFT_OUT][row] = NAN;
    for (uint32_t fold = 0; fitter->measured.folds > 1 && fold < fitter->measured.folds; fold++)
        if (!fit_and_predict(fitter, ALL_FOLDS ^ 1U << fold, 1U << fold, &values, fitter->ratios[LEFT_OUT], error))
            return false;
    return true;
}

static bool write_rows(const struct fitter *fitter, const ww_output *output, ww_error *error)
{
    static const char *const columns[] = {"trace",         "kernels",         "measured_cycles",       "start_cycles",
                                          "fitted_cycles", "left_out_cycles", "left_out_error_percent"};
    struct rows *rows = rows_open(output, columns, COUNT_OF(columns), error);
    if (!rows)
        return false;
    for (size_t row = 0; row < fitter->measured.count; row++) {
        const struct measurement *measurement = &fitter->measured.rows[row];
        rows_text(rows, measurement->trace);
        rows_text(rows, measurement->kernels);
        rows_real(rows, measurement->cycles);
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
            rows_real(rows, round(fitter->ratios[stage][row] * measurement->cycles));
        rows_real(rows, round(1000 * (fitter->ratios[LEFT_OUT][row] - 1)) / 10);
    }
    return rows_close(rows, error);
}

static ww_fit summary_of(const struct fitter *fitter)
{
    const size_t count = fitter->measured.count;
    ww_fit fit = {.measurements = count,
                  .folds = fitter->measured.folds,
                  .replays = fitter->replays.count,
                  .start_error = mean_error(fitter->ratios[AT_START], count),
                  .fitted_error = mean_error(fitter->ratios[AS_FITTED], count),
                  .cross_validated_error = mean_error(fitter->ratios[LEFT_OUT], count)};
    memcpy(fit.start, fitter->start.at, sizeof fit.start);
    memcpy(fit.fitted, fitter->fitted.at, sizeof fit.fitted);
    return fit;
}

/* It is another model now, which takes the name of the file that it is saved in. */
static void describe(struct ww_model *model, const ww_fit *fit)
{
    const bool is_validated = fit->folds > 1;
    const double percent = fmax(round(1000 * fit->cross_validated_error) / 10, 0.1);
    *model->model_name = 0;
    model->model_time_error_percent =
        is_validated ? fmin(percent, parameter_table[PARAMETER_model_time_error_percent].most) : 0;
    snprintf(model->model_checked_against, sizeof model->model_checked_against, "cycles of %zu measurements, %s",
             fit->measurements, is_validated ? "each left out of the fit" : "to which it was fitted");
}

bool ww_model_fit(ww_model *model, const ww_fit_options *options, const ww_output *output, ww_fit *fit, ww_error *error)
{
    struct fitter *fitter = calloc(1, sizeof *fitter);
    if (!fitter)
        return fail_memory(error);
    fitter->replays.model = model;
    fitter->replays.measured = &fitter->measured;
    fitter->replays.listener = options->listener;
    fitter->descent.predict = predict;
    fitter->descent.context = fitter;
    const bool is_fitted = prepare(fitter, options, error) && fit_all(fitter, error) &&
                           write_rows(fitter, output, error) &&
                           replays_set_keys(&fitter->replays, &fitter->fitted, model, error);
    if (is_fitted) {
        *fit = summary_of(fitter);
        describe(model, fit);
    }
    replays_free(&fitter->replays);
    table_free(&fitter->measured.table);
    free(fitter);
    return is_fitted;
}
