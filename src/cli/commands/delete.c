/* warpwatt delete */
#include "cli/command.h"

#include <inttypes.h>
#include <stdlib.h>

static bool delete_named(ww_results *results, struct words names, ww_error *error)
{
    int64_t *run_ids = calloc(names.count, sizeof *run_ids);
    bool going = run_ids || command_fail(error, "out of memory");
    for (size_t i = 0; going && i < names.count; i++)
        going = ww_results_find_run_to_delete(results, names.items[i], &run_ids[i], error);
    going = going && ww_results_delete(results, run_ids, names.count, error);
    for (size_t i = 0; going && run_ids && i < names.count; i++)
        printf("Deleted run %" PRId64 "\n", run_ids[i]);
    free(run_ids);
    return going;
}

static bool delete_runs(struct call *call, ww_error *error)
{
    ww_results *results = ww_results_open(option_database(call), WW_CHANGE, error);
    if (results)
        ww_results_listen(results, terminal_stop_listener());
    const bool deleted = results && delete_named(results, call->operands, error) &&
                         (!option_given(call, "compact") || ww_results_compact(results, error));
    ww_results_close(results);
    return deleted;
}

const struct command delete_command = {
    .name = "delete",
    .summary = "Delete stored runs",
    .operands = "RUN...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .description = "Deletes all of the named runs, or none. RUN is an id, or a label, which names the latest run that "
                   "has it; if one run with that label has finished and another has not, give the id. The id of a "
                   "deleted run is never used again.",
    .examples = "warpwatt delete 2 slow",
    .options =
        (const struct command_option[]){
            OPTION_DB, {.name = "compact", .help = "Also shrink the file; otherwise later runs use the space"}, {0}},
    .run = delete_runs,
};
