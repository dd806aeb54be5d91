/* warpwatt calibrate */
#include "base/escape.h"
#include "cli/counters_model.h"
#include "cli/fit.h"
#include <math.h>
#include <string.h>
#include <warpwatt/power.h>

enum { LINE_COLUMNS = 100 };

static void print_determined(FILE *stream, const ww_calibration *calibration, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const ww_fitted_energy energy = ww_calibration_energy(calibration, i);
        if (!energy.is_determined)
            continue;
        fputs("  ", stream);
        escape_terminal(stream, energy.component, LINE_COLUMNS);
        fprintf(stream, " on %s: %.3g times the start\n", energy.counter, energy.factor);
    }
}

static bool is_first_undetermined(const ww_calibration *calibration, size_t index)
{
    const ww_fitted_energy energy = ww_calibration_energy(calibration, index);
    for (size_t i = 0; i < index; i++) {
        const ww_fitted_energy earlier = ww_calibration_energy(calibration, i);
        if (!earlier.is_determined && strcmp(earlier.component, energy.component) == 0)
            return false;
    }
    return !energy.is_determined;
}

/* By component; the energy file's notes go energy by energy. */
static void print_undetermined(FILE *stream, const ww_calibration *calibration, size_t count)
{
    size_t columns = LINE_COLUMNS;
    for (size_t i = 0; i < count; i++) {
        if (!is_first_undetermined(calibration, i))
            continue;
        const char *component = ww_calibration_energy(calibration, i).component;
        if (columns + strlen(component) >= LINE_COLUMNS) {
            fputs("\n ", stream);
            columns = 1;
        }
        fputc(' ', stream);
        columns += escape_terminal(stream, component, LINE_COLUMNS) + 1;
    }
    fputc('\n', stream);
}

static void print_summary(FILE *stream, const ww_calibration *calibration)
{
    const ww_calibration_summary *summary = ww_calibration_summarize(calibration);
    fprintf(stream, "\nMean error: %.1f%% at the start, and %.1f%% as fitted, with a pull of %g.\n",
            100 * summary->start_error, 100 * summary->fitted_error, summary->pull);
    if (summary->folds > 1) {
        escape_terminal(stream, summary->measured_error, SIZE_MAX);
        fprintf(stream, ".\nThose are %.1f%% too %s on average. Work of another kind may be further off.\n",
                100 * fabs(summary->cross_validated_bias), summary->cross_validated_bias < 0 ? "low" : "high");
    } else {
        fputs(
            "Nothing could be left out of the fit, which takes two programs, so its error on other work is unknown.\n",
            stream);
    }
    if (summary->determined && summary->folds > 1 && summary->cross_validated_error > summary->start_error)
        fputs("The starting energies predict these measurements better than the fit does: keep them.\n", stream);
    fprintf(stream, "\nThe measurements determine %zu of %zu energies.\n", summary->determined, summary->energies);
    print_determined(stream, calibration, summary->energies);
    if (summary->determined < summary->energies) {
        fputs("The others move only with their group and the chip. The energy file marks each; they are in:", stream);
        print_undetermined(stream, calibration, summary->energies);
    }
}

/* -o names the energy file, so the rows always go to standard output. */
static bool report(struct call *call, const ww_calibration *calibration, ww_error *error)
{
    ww_output file;
    if (!call_output(call, &file, error))
        return false;
    if (option_given(call, "output"))
        ww_calibration_write(calibration, file.stream);
    const ww_output rows = {stdout, option_given(call, "format") ? file.format : WW_FORMAT_TABLE};
    if (!ww_calibration_measurements(calibration, &rows, error))
        return false;
    print_summary(rows.format == WW_FORMAT_TABLE ? stdout : stderr, calibration);
    return true;
}

static bool calibrate(struct call *call, ww_error *error)
{
    if (option_given(call, "fit"))
        return call_fit(call, error);
    const double pull = option_real(call, "pull", 1e-6, 1e6, 0);
    const struct words kept = option_values(call, "keep");
    ww_model *model = option_model(call, error);
    const ww_calibration_options options = {.measurements = call->operands.items[0],
                                            .database = option_database(call),
                                            .model = model,
                                            .energies = option_text(call, "energies"),
                                            .pull = pull,
                                            .kept = kept.items,
                                            .kept_count = kept.count,
                                            .listener = terminal_listener()};
    ww_calibration *calibration = model ? ww_calibrate(&options, error) : NULL;
    const bool reported = calibration && report(call, calibration, error);
    ww_calibration_free(calibration);
    ww_model_free(model);
    return reported;
}

const struct command calibrate_command = {
    .name = "calibrate",
    .summary = "Fit energies to measured watts, or a model to measured cycles",
    .operands = "MEASUREMENTS.csv",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Fits a new energy file to the column 'watts' of a CSV file. Each row says what ran: either 'run', the id or "
        "label of a stored run, with an optional 'kernel', a number or part of a name; or the columns that "
        "'power --counters' takes. Rows that agree in an optional column 'program' are left out of the fit together.\n"
        "No energy goes below zero, and each is pulled toward its starting value, so that a few measurements do no "
        "harm. Judge the result by its error on the measurements that were left out.\n"
        "With --fit, it fits keys of --model to the column 'cycles' instead. Each row then names a 'trace', and "
        "perhaps "
        "its 'kernels', the 'settings' under which it was measured, and its 'program'.",
    .examples = "warpwatt calibrate watts.csv -o my-board.csv\n"
                "warpwatt calibrate counters-and-watts.csv --model a100 -o my-a100.csv\n"
                "warpwatt calibrate cycles.csv --model a100 --fit launch.latency_cycles -o my-a100.ini",
    .options =
        (const struct command_option[]){
            {.name = "output", .letter = 'o', .value = "FILE", .help = "Write the fitted energies or model here"},
            {.name = "fit", .value = "SECTION.KEY", .repeats = true, .help = "Fit this key of the model to cycles"},
            {.name = "energies",
             .value = "ENERGIES",
             .help = "Start from these (default: the first run's, or the model's)"},
            {.name = "pull", .value = "WEIGHT", .help = "How firmly the start holds (default: by cross-validation)"},
            {.name = "keep", .value = "NAME", .repeats = true, .help = "Leave a component, group or counter as it is"},
            OPTION_DB,
            OPTION_COUNTERS_MODEL,
            OPTION_SET,
            OPTION_PLUGIN,
            OPTION_THREADS,
            {.name = "format", .value = "table|csv|json", .help = "The form of the printed rows (default: table)"},
            {0},
        },
    .run = calibrate,
};
