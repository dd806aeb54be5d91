/* warpwatt runs */
#include "cli/command.h"

static bool list_runs(struct call *call, ww_error *error)
{
    static const char sql[] =
        "SELECT run_id, label, iif(finished, status, 'unfinished') AS state, created, model, kernels,"
        " cycles, energy_j / seconds AS avg_w, energy_j,"
        " (SELECT count(*) FROM caveats c WHERE c.run_id = runs.run_id) AS caveats, trace FROM runs ORDER BY run_id";
    ww_output output;
    ww_results *results = ww_results_open(option_database(call), WW_READ, error);
    const bool listed = results && call_output(call, &output, error) && ww_results_query(results, sql, &output, error);
    ww_results_close(results);
    return listed;
}

const struct command runs_command = {
    .name = "runs",
    .summary = "List the stored runs",
    .description =
        "Lists the runs of a database. A run is complete, partial (a limit, Ctrl-C or a cut in the trace ended it), or "
        "unfinished "
        "(it is still being written, or was killed). The table caveats holds the texts of its caveats. Times are UTC.",
    .examples = "warpwatt runs",
    .options = (const struct command_option[]){OPTION_DB, OPTION_FORMAT, OPTION_OUTPUT, {0}},
    .run = list_runs,
};
