/* warpwatt ranges */
#include "cli/command.h"

#include <inttypes.h>
#include <warpwatt/report.h>

static bool add_to_run(const struct call *call, ww_results *results, const char *run, ww_error *error)
{
    int64_t run_id;
    if (!ww_results_find_run(results, run, &run_id, error) ||
        !ww_ranges_add(results, run_id, call->operands.items[0], terminal_stop_listener(), error))
        return false;
    printf("Added the ranges to run %" PRId64 "\n", run_id);
    return true;
}

static bool add_ranges(struct call *call, ww_error *error)
{
    const struct words runs = option_values(call, "run");
    ww_results *results = ww_results_open(option_database(call), WW_CHANGE, error);
    bool added = results && (runs.count || add_to_run(call, results, NULL, error));
    for (size_t i = 0; added && i < runs.count; i++)
        added = add_to_run(call, results, runs.items[i], error);
    ww_results_close(results);
    if (added && !runs.count)
        call_suggest(call, (const char *const[]){"report ranges", "report operators", NULL});
    return added;
}

const struct command ranges_command = {
    .name = "ranges",
    .summary = "Group a run's launches by layer and operator",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Gives the launches of a stored run the ranges that FILE names, in place of those that they had. "
                   "FILE is the JSON that PyTorch's profiler exports, or a CSV file with the columns name, first and "
                   "last, which count the trace's launches from 1.",
    .examples = "warpwatt ranges profile.json\n"
                "warpwatt ranges layers.csv --run 1 --run 2",
    .options =
        (const struct command_option[]){
            OPTION_DB,
            {.name = "run", .value = "RUN", .repeats = true, .help = "A run's id or label (default: the latest)"},
            {0}},
    .run = add_ranges,
};
