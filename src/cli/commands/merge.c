/* warpwatt merge */
#include "cli/command.h"

#include <inttypes.h>

static bool merge(struct call *call, ww_error *error)
{
    ww_merged merged;
    ww_results *results = ww_results_open(option_database(call), WW_CREATE, error);
    if (results)
        ww_results_listen(results, terminal_stop_listener());
    const bool done = results && ww_results_merge(results, call->operands.items, call->operands.count,
                                                  terminal_listener(), &merged, error);
    ww_results_close(results);
    terminal_clear();
    if (done)
        printf("Added %" PRIu64 " run%s, skipped %" PRIu64 "\n", merged.added, merged.added == 1 ? "" : "s",
               merged.skipped);
    return done;
}

const struct command merge_command = {
    .name = "merge",
    .summary = "Join databases",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .description =
        "Copies the runs of each FILE into the database, under new ids: all of them or, after a failure, none.\n"
        "A run that is there already is skipped, so merging twice changes nothing. So is a sweep's point "
        "that has finished there, and a run that is still being written or was killed.",
    .examples = "warpwatt merge monday.db tuesday.db --db all.db",
    .options = (const struct command_option[]){OPTION_DB, {0}},
    .run = merge,
};
