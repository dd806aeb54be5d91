/* warpwatt correlate */
#include "cli/command.h"

#include <warpwatt/correlate.h>

static bool correlate(struct call *call, ww_error *error)
{
    ww_correlation correlation = {.export_path = call->operands.items[0],
                                  .summarize = option_given(call, "summary"),
                                  .listener = terminal_listener()};
    ww_output output;
    ww_results *results = ww_results_open(option_database(call), WW_READ, error);
    const bool printed = results &&
                         ww_results_find_run(results, option_text(call, "run"), &correlation.run_id, error) &&
                         call_output(call, &output, error) && ww_correlate(results, &correlation, &output, error);
    ww_results_close(results);
    return printed;
}

const struct command correlate_command = {
    .name = "correlate",
    .summary = "Compare a run with a profiler's measurements",
    .operands = "EXPORT.CSV",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Compares a stored run with a CSV export from Nsight Compute or nvprof, kernel by kernel and counter by "
        "counter. "
        "Launches are matched by name and shape, and then in order, so profile the whole program or the launches that "
        "were traced.",
    .examples = "warpwatt correlate ncu.csv\n"
                "warpwatt correlate nvprof.csv --run baseline --summary",
    .options =
        (const struct command_option[]){OPTION_DB,
                                        OPTION_RUN,
                                        {.name = "summary", .help = "One row for each counter, over all kernels"},
                                        OPTION_FORMAT,
                                        OPTION_OUTPUT,
                                        {0}},
    .run = correlate,
};
