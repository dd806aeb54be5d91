/* warpwatt power */
#include "cli/counters_model.h"
#include <warpwatt/power.h>
#include <warpwatt/run.h>

static void refuse(const struct call *call, const char *action, const char *const *options)
{
    for (; option_given(call, action) && *options; options++)
        if (option_given(call, *options))
            usage_error(call->command, "--%s does not go with --%s", *options, action);
}

#define REFUSE(call, action, ...) refuse(call, action, (const char *const[]){__VA_ARGS__, NULL})

static void check_usage(const struct call *call)
{
    static const char *const actions[] = {"counters", "run", "list", "show", "import", NULL};
    bool has_action = false;
    for (const char *const *action = actions; *action; action++) {
        has_action |= option_given(call, *action);
        refuse(call, *action, action + 1);
    }
    if (!has_action)
        usage_error(call->command, "give one of --counters, --run, --list, --show and --import");
    REFUSE(call, "counters", "db", "label");
    REFUSE(call, "run", "model", "format", "output");
    REFUSE(call, "list", "energies", "model", "set", "db", "label");
    REFUSE(call, "show", "energies", "model", "set", "db", "label", "format");
    REFUSE(call, "import", "energies", "model", "set", "db", "label", "format");
}

static bool price_counters(const struct call *call, const ww_output *output, ww_error *error)
{
    ww_model *model = option_model(call, error);
    const bool priced = model && ww_power_counters(option_text(call, "counters"), model, option_text(call, "energies"),
                                                   output, terminal_listener(), error);
    ww_model_free(model);
    return priced;
}

static bool price_run(const struct call *call, ww_error *error)
{
    const struct words settings = option_values(call, "set");
    const ww_run_options options = {.label = option_text(call, "label"),
                                    .energies = option_text(call, "energies"),
                                    .plugins = option_plugins(call),
                                    .settings = settings.items,
                                    .setting_count = settings.count,
                                    .threads = option_threads(call),
                                    .listener = terminal_listener()};
    ww_results *results = ww_results_open(option_database(call), WW_CHANGE, error);
    if (results)
        ww_results_listen(results, terminal_stop_listener());
    int64_t original_id, run_id;
    const bool priced = results && ww_results_find_run(results, option_text(call, "run"), &original_id, error) &&
                        ww_run_reprice(results, original_id, &options, &run_id, error) &&
                        call_summarize(call, results, run_id, error);
    ww_results_close(results);
    return priced;
}

static bool power(struct call *call, ww_error *error)
{
    check_usage(call);
    if (option_given(call, "run"))
        return price_run(call, error);
    ww_output output;
    if (!call_output(call, &output, error))
        return false;
    if (option_given(call, "list"))
        return ww_energies_list(&output, error);
    if (option_given(call, "show"))
        return ww_energies_write(option_text(call, "show"), output.stream, error);
    if (option_given(call, "import"))
        return ww_energies_import(option_text(call, "import"), output.stream, error);
    return price_counters(call, &output, error);
}

const struct command power_command = {
    .name = "power",
    .summary = "Price counters, or a stored run again, without replay",
    .description = "With --counters, prints each component's watts and total_w for each row of a CSV file. The file "
                   "has a column of cycles, and columns of counters under warpwatt's names or AccelWattch's. The "
                   "columns clock_mhz, sms and voltage take the place of the model's values.\n"
                   "With --run, stores a copy of a run that is priced with other energies, or other keys of the "
                   "section [power].",
    .examples = "warpwatt power --counters counters.csv --energies accelwattch-sim\n"
                "warpwatt power --run 1 --set power.voltage=0.9 --label undervolted\n"
                "warpwatt power --show gv100 -o my-energies.csv",
    .options =
        (const struct command_option[]){
            {.name = "counters", .value = "FILE", .help = "Price the rows of this CSV file"},
            {.name = "run", .value = "RUN", .help = "Price the run with this id or label again"},
            {.name = "list", .help = "List the built-in energies"},
            {.name = "show", .value = "ENERGIES", .help = "Print a set of energies as a file to edit"},
            {.name = "import", .value = "FILE", .help = "Print an AccelWattch XML file's coefficients likewise"},
            OPTION_ENERGIES,
            OPTION_COUNTERS_MODEL,
            OPTION_SET,
            OPTION_PLUGIN,
            OPTION_DB,
            OPTION_LABEL,
            OPTION_FORMAT,
            OPTION_OUTPUT,
            {0},
        },
    .run = power,
};
