/* Fitting a model from the command line. */
#include "cli/fit.h"

#include <warpwatt/fit.h>

static void print_summary(FILE *stream, struct words keys, const ww_fit *fit)
{
    fputc('\n', stream);
    for (size_t i = 0; i < keys.count; i++)
        if (fit->fitted[i] == fit->start[i])
            fprintf(stream, "  %s stays %.10g\n", keys.items[i], fit->start[i]);
        else
            fprintf(stream, "  %s = %.10g, from %.10g\n", keys.items[i], fit->fitted[i], fit->start[i]);
    fprintf(stream, "\nMean error: %.1f%% at the start, and %.1f%% as fitted, after %zu replays.\n",
            100 * fit->start_error, 100 * fit->fitted_error, fit->replays);
    if (fit->folds > 1)
        fprintf(stream, "On programs that were left out of the fit, in %zu folds: %.1f%%.\n", fit->folds,
                100 * fit->cross_validated_error);
    else
        fputs("Nothing could be left out of the fit, which takes two programs, so its error on others is unknown.\n",
              stream);
    if (fit->cross_validated_error > fit->start_error)
        fputs("The starting values predict these measurements better than the fit does: keep them.\n", stream);
}

/* -o names the model file, so the rows always go to standard output. */
static bool fit_model(struct call *call, ww_model *model, ww_error *error)
{
    const struct words keys = option_values(call, "fit");
    const ww_fit_options options = {call->operands.items[0], keys.items, keys.count, option_threads(call),
                                    terminal_listener()};
    ww_output file;
    if (!call_output(call, &file, error))
        return false;
    const ww_output rows = {stdout, option_given(call, "format") ? file.format : WW_FORMAT_TABLE};
    ww_fit fit;
    if (!ww_model_fit(model, &options, &rows, &fit, error))
        return false;
    if (option_given(call, "output"))
        ww_model_write(model, file.stream);
    print_summary(rows.format == WW_FORMAT_TABLE ? stdout : stderr, keys, &fit);
    return true;
}

bool call_fit(struct call *call, ww_error *error)
{
    option_require(call, "fit", "model");
    for (const char *const *name = (const char *[]){"energies", "pull", "keep", "db", NULL}; *name; name++)
        if (option_given(call, *name))
            usage_error(call->command, "--%s is for a fit of energies, and --fit for one of cycles", *name);
    const struct words settings = option_values(call, "set");
    ww_model *model = ww_model_open_with(option_text(call, "model"), option_plugins(call), error);
    const bool is_fitted =
        model && ww_model_set(model, settings.items, settings.count, error) && fit_model(call, model, error);
    ww_model_free(model);
    return is_fitted;
}
