/* warpwatt run */
#include "cli/command.h"

#include <warpwatt/run.h>

enum { MOST_SMS = 1024 };

static void read_issue_log(const struct call *call, ww_run_options *options)
{
    enum { DEFAULT_LOG_CYCLES = 10000 };
    if (!option_given(call, "log-sm") && !option_given(call, "log-from") && !option_given(call, "log-until"))
        return;
    options->log_sm = (uint32_t)option_integer(call, "log-sm", 0, MOST_SMS - 1, 0);
    options->log_from_cycle = option_integer(call, "log-from", 0, INT64_MAX - 1, 0);
    options->log_until_cycle = option_integer(call, "log-until", options->log_from_cycle + 1, INT64_MAX,
                                              options->log_from_cycle + DEFAULT_LOG_CYCLES);
}

static ww_run_options read_options(const struct call *call)
{
    const struct words settings = option_values(call, "set"), changes = option_values(call, "change");
    ww_run_options options = {.label = option_text(call, "label"),
                              .model = option_text(call, "model"),
                              .settings = settings.items,
                              .setting_count = settings.count,
                              .changes = changes.items,
                              .change_count = changes.count,
                              .energies = option_text(call, "energies"),
                              .plugins = option_plugins(call),
                              .kernels = option_text(call, "kernels"),
                              .warm_up = option_given(call, "warm-up"),
                              .overlap = option_given(call, "overlap"),
                              .repeat = option_repeat(call),
                              .tolerance_percent = option_tolerance(call),
                              .most_cycles = option_integer(call, "max-cycles", 1, INT64_MAX, 0),
                              .most_warp_insts = option_integer(call, "max-insts", 1, INT64_MAX, 0),
                              .most_blocks = option_integer(call, "max-blocks", 1, INT64_MAX, 0),
                              .keep_whole_kernels = option_given(call, "keep-whole-kernels"),
                              .threads = option_threads(call),
                              .interval_cycles = option_interval(call),
                              .interval_units = option_given(call, "interval-units"),
                              .kernels_only = option_given(call, "kernels-only"),
                              .hw_counters = option_text(call, "hw-counters"),
                              .hw_benchmark = option_text(call, "hw-benchmark"),
                              .from_replay = option_text(call, "from-replay"),
                              .power_cap_w = option_real(call, "power-cap", 1, 1e5, 0),
                              .listener = terminal_listener()};
    read_issue_log(call, &options);
    option_require(call, "warm-up", "kernels");
    option_require(call, "hw-benchmark", "hw-counters");
    option_require(call, "from-replay", "hw-counters");
    return options;
}

static bool run(struct call *call, ww_error *error)
{
    const ww_run_options options = read_options(call);
    ww_results *results = ww_results_open(option_database(call), WW_CREATE, error);
    if (results)
        ww_results_listen(results, terminal_stop_listener());
    int64_t run_id;
    const bool done = results && ww_run(results, call->operands.items[0], &options, &run_id, error) &&
                      call_summarize(call, results, run_id, error);
    ww_results_close(results);
    return done;
}

const struct command run_command = {
    .name = "run",
    .summary = "Replay a trace, price it and store the result",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Replays a trace cycle by cycle, prices each interval's counters, adds the run to the database, and "
                   "prints a summary.\n"
                   "TRACE is a trace folder, a command list, one kernel file, a packed .wwt file, a tar file of a "
                   "folder, or a Vortex or GVSOC log. Ctrl-C keeps the finished kernels as a partial run.",
    .examples = "warpwatt run traces/sgemm\n"
                "warpwatt run traces/reduction --model gv100 --set clock.core_mhz=1200 --label slow",
    .options =
        (const struct command_option[]){
            OPTION_MODEL,
            OPTION_SET,
            OPTION_CHANGE,
            OPTION_PLUGIN,
            OPTION_ENERGIES,
            OPTION_DB,
            OPTION_LABEL,
            OPTION_KERNELS,
            OPTION_WARM_UP,
            OPTION_REPEAT,
            OPTION_OVERLAP,
            OPTION_TOLERANCE,
            OPTION_CONDITIONS,
            OPTION_SPREAD,
            {.name = "hw-counters",
             .value = "FILE",
             .help = "Price the counters in AccelWattch's hw_perf.csv, or in an export of Nsight Compute or nvprof; "
                     "the replay gives the rest"},
            {.name = "hw-benchmark", .value = "NAME", .help = "Take only this benchmark's rows of hw_perf.csv"},
            {.name = "from-replay",
             .value = "LIST",
             .help = "Take these counters from the replay even so, as dram_reads,cycles; 'hybrid' is L2 and crossbar"},
            {.name = "power-cap",
             .value = "WATTS",
             .help = "Run each kernel at the highest clock of power.curve that keeps its mean power under this"},
            {.name = "max-cycles", .value = "N", .help = "Stop after about N cycles, as a partial run"},
            {.name = "max-insts", .value = "N", .help = "Stop after about N warp instructions, as a partial run"},
            {.name = "max-blocks", .value = "N", .help = "Stop after N blocks, as a partial run"},
            {.name = "keep-whole-kernels",
             .help = "If the trace is cut short, keep the kernels before the cut, as a partial run"},
            OPTION_THREADS,
            {.name = "interval",
             .value = "CYCLES",
             .help = "Store one row per this many cycles, a multiple of the model's sample period, or per 'kernel'; no "
                     "total changes (default: one period, and wider as the run grows)"},
            {.name = "interval-units",
             .help = "Also store each SM and DRAM channel in each interval, with the PCs of the resident warps"},
            {.name = "kernels-only",
             .help = "Store one interval per kernel, and nothing per SM, channel or instruction"},
            {.name = "log-sm",
             .value = "SM",
             .help = "Store each issue of this SM, in the table issues (default: SM 0)"},
            {.name = "log-from", .value = "CYCLE", .help = "Start that log at this cycle of the run (default: 0)"},
            {.name = "log-until", .value = "CYCLE", .help = "End it before this one (default: 10,000 cycles later)"},
            {0}},
    .run = run,
};
