/* warpwatt advise */
#include "cli/command.h"

#include <inttypes.h>
#include <warpwatt/advise.h>
#include <warpwatt/report.h>

static bool print_advice(ww_results *results, int64_t run_id, const ww_output *output, ww_error *error)
{
    char run[24];
    snprintf(run, sizeof run, "%" PRId64, run_id);
    terminal_clear();
    return ww_report(results, "advice", &(ww_report_options){.run = run}, output, error);
}

static bool advise(struct call *call, ww_error *error)
{
    const struct words settings = option_values(call, "set"), changes = option_values(call, "change");
    const ww_run_options options = {.label = option_text(call, "label"),
                                    .model = option_text(call, "model"),
                                    .plugins = option_plugins(call),
                                    .settings = settings.items,
                                    .setting_count = settings.count,
                                    .changes = changes.items,
                                    .change_count = changes.count,
                                    .energies = option_text(call, "energies"),
                                    .kernels = option_text(call, "kernels"),
                                    .warm_up = option_given(call, "warm-up"),
                                    .repeat = option_repeat(call),
                                    .threads = option_threads(call),
                                    .listener = terminal_listener()};
    option_require(call, "warm-up", "kernels");
    ww_output output;
    if (!call_output(call, &output, error))
        return false;
    ww_results *results = ww_results_open(option_database(call), WW_CREATE, error);
    int64_t run_id;
    const bool done = results && ww_advise(results, call->operands.items[0], &options, &run_id, error) &&
                      print_advice(results, run_id, &output, error);
    ww_results_close(results);
    return done;
}

const struct command advise_command = {
    .name = "advise",
    .summary = "Rank changes by the time and energy that they save",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Stores a run, and then replays the trace with one change at a time: an access coalesced, a barrier "
                   "gone, twice the DRAM bandwidth, another clock. It prints those that save more than the noise, best "
                   "first, and stores them with the run.\n"
                   "time_saved_percent is of the kernel's time without its launch latency. program_saved_percent is of "
                   "the whole program's. Give a row's argument to `warpwatt run --change` to see that change in full.",
    .examples = "warpwatt advise traces/histogram\n"
                "warpwatt advise traces/reduction --model a100 -o advice.csv",
    .options = (const struct command_option[]){OPTION_MODEL,
                                               OPTION_SET,
                                               OPTION_CHANGE,
                                               OPTION_PLUGIN,
                                               OPTION_ENERGIES,
                                               OPTION_DB,
                                               OPTION_LABEL,
                                               OPTION_KERNELS,
                                               OPTION_WARM_UP,
                                               OPTION_REPEAT,
                                               OPTION_THREADS,
                                               OPTION_FORMAT,
                                               OPTION_OUTPUT,
                                               {0}},
    .run = advise,
};
