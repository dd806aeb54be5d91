/* warpwatt sweep */
#include "cli/command.h"

#include "base/escape.h"
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <warpwatt/sweep.h>

static void check_usage(const struct call *call)
{
    if (!call->operands.count && !option_given(call, "points") && !option_given(call, "status"))
        usage_error(call->command, "sweep needs TRACE..., or --points with a column of traces");
    option_require(call, "warm-up", "kernels");
    option_require(call, "sbatch", "slurm");
    option_require(call, "tasks", "slurm");
    if (option_values(call, "points").count > 1)
        usage_error(call->command, "give one file of --points");
}

static ww_sweep_options read_options(const struct call *call)
{
    const struct words models = option_values(call, "model"), varied = option_values(call, "vary"),
                       settings = option_values(call, "set");
    return (ww_sweep_options){.label = option_text(call, "label"),
                              .traces = call->operands.items,
                              .trace_count = call->operands.count,
                              .models = models.items,
                              .model_count = models.count,
                              .points_path = option_text(call, "points"),
                              .varied = varied.items,
                              .varied_count = varied.count,
                              .settings = settings.items,
                              .setting_count = settings.count,
                              .energies = option_text(call, "energies"),
                              .plugins = option_plugins(call),
                              .kernels = option_text(call, "kernels"),
                              .warm_up = option_given(call, "warm-up"),
                              .overlap = option_given(call, "overlap"),
                              .repeat = option_repeat(call),
                              .tolerance_percent = option_tolerance(call),
                              .keep_whole_kernels = option_given(call, "keep-whole-kernels"),
                              .interval_cycles = option_interval(call),
                              .threads = option_threads(call),
                              .listener = terminal_listener()};
}

static void print_tally(const ww_sweep_tally *tally, const char *fate_of_the_rest)
{
    const char *const fates[] = {"stored before", "replayed", "priced again", "failed", fate_of_the_rest};
    const uint64_t counts[] = {tally->stored_before, tally->replayed, tally->repriced, tally->failed,
                               tally->points - tally->stored_before - tally->replayed - tally->repriced -
                                   tally->failed};
    terminal_clear();
    printf("%" PRIu64 " point%s", tally->points, tally->points == 1 ? "" : "s");
    const char *before = ":";
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        if (counts[i]) {
            printf("%s %" PRIu64 " %s", before, counts[i], fates[i]);
            before = ",";
        }
    }
    putchar('\n');
    fflush(stdout);
}

/* They name the sweep, since the latest run may be another sweep's. */
static void suggest_reports(const struct call *call)
{
    char lines[][1024] = {"report pareto", "report sensitivity", "report html -o sweep.html"};
    for (size_t i = 0; option_given(call, "label") && i < sizeof lines / sizeof *lines; i++) {
        FILE *line = fmemopen(lines[i], sizeof lines[i] - 1, "a");
        if (!line)
            return;
        fputs(" --sweep ", line);
        escape_shell(line, option_text(call, "label"));
        fclose(line);
    }
    call_suggest(call, (const char *const[]){lines[0], lines[1], lines[2], NULL});
}

static bool run_here(const struct call *call, const ww_sweep *sweep, ww_error *error)
{
    ww_slurm_state state;
    if (ww_slurm_ask(option_database(call), &state, error) && state.is_active)
        return command_fail(error, "%s: Slurm's job %" PRIu64 " is to write it; wait, or choose another --db",
                            option_database(call), state.merge_job);
    ww_results *results = ww_results_open(option_database(call), WW_CREATE, error);
    if (!results)
        return false;
    ww_results_listen(results, terminal_stop_listener());
    ww_sweep_tally tally;
    const bool ran = ww_sweep_run(sweep, results, &tally, error);
    ww_results_close(results);
    print_tally(&tally, "still to do");
    if (ran && tally.failed)
        return command_fail(error, "%" PRIu64 " point%s failed; 'warpwatt sweep --status' says why", tally.failed,
                            tally.failed == 1 ? "" : "s");
    if (ran)
        suggest_reports(call);
    return ran;
}

static bool submit(const struct call *call, const ww_sweep *sweep, ww_error *error)
{
    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return command_fail(error, "cannot find this program's own path: %m");
    const struct words words = option_values(call, "sbatch");
    const ww_slurm_options options = {.program = program,
                                      .sbatch_words = words.items,
                                      .sbatch_word_count = words.count,
                                      .most_tasks = (uint32_t)option_integer(call, "tasks", 1, UINT32_MAX, 0)};
    ww_sweep_tally tally;
    ww_slurm_state state;
    if (!ww_sweep_submit(sweep, option_database(call), &options, &tally, &state, error))
        return false;
    print_tally(&tally, "submitted");
    if (state.tasks) {
        printf("Job %" PRIu64 " has %u task%s, and job %" PRIu64 " merges the results\n", state.array_job, state.tasks,
               state.tasks == 1 ? "" : "s", state.merge_job);
        call_suggest(call, (const char *const[]){"sweep --status", NULL});
    }
    return true;
}

static bool show_status(const struct call *call, ww_error *error)
{
    ww_slurm_state state;
    if (!ww_slurm_ask(option_database(call), &state, error))
        terminal_message("warning: %s", error->message);
    else if (state.is_merging)
        return printf("Slurm: job %" PRIu64 " is merging the results\n", state.merge_job), true;
    else if (state.is_active)
        printf("Slurm: job %" PRIu64
               " has %u tasks waiting, %u running and %u ended; their points are pending until job "
               "%" PRIu64 " merges them\n",
               state.array_job, state.waiting_tasks, state.running_tasks,
               state.tasks - state.waiting_tasks - state.running_tasks, state.merge_job);
    else if (state.tasks)
        printf("Slurm: job %" PRIu64 " has ended, and its logs are in %s" WW_SLURM_FOLDER_SUFFIX
               "; the same command submits any point that is not complete\n",
               state.array_job, option_database(call));
    ww_results *results = ww_results_open(option_database(call), WW_READ, error);
    const bool shown = results && ww_sweep_summarize(results, stdout, error);
    ww_results_close(results);
    return shown;
}

static bool sweep(struct call *call, ww_error *error)
{
    check_usage(call);
    if (option_given(call, "status"))
        return show_status(call, error);
    const ww_sweep_options options = read_options(call);
    ww_sweep *planned = ww_sweep_plan(&options, error);
    const bool done = planned && (option_given(call, "slurm") ? submit : run_here)(call, planned, error);
    ww_sweep_free(planned);
    return done;
}

const struct command sweep_command = {
    .name = "sweep",
    .summary = "Run every combination of traces, models and values, here or on Slurm",
    .operands = "[TRACE]...",
    .most_operands = SIZE_MAX,
    .description =
        "Checks every point, then stores a run for each one that the database lacks. So the same command "
        "goes on after Ctrl-C, a kill or a full disk, and tries failed points again. Points that differ only "
        "in keys of the section [power] share one replay.\n"
        "The view sweep_points has a column for each swept key. The reports sweep, pareto, speedup, "
        "sensitivity, dvfs and html compare the points.",
    .examples =
        "warpwatt sweep traces/sgemm traces/stencil --vary l2.size_kib=1536,6144 --vary clock.core_mhz=800:1400:200\n"
        "warpwatt sweep traces/sgemm --points designs.csv --slurm --sbatch=--time=10\n"
        "warpwatt sweep --status",
    .options =
        (const struct command_option[]){
            {.name = "vary",
             .value = "SECTION.KEY=VALUES",
             .repeats = true,
             .help = "Try each of these values, separated by commas; one may be a range FIRST:LAST:STEP or "
                     "FIRST:LAST:xFACTOR"},
            {.name = "points",
             .value = "FILE",
             .help = "Try each row of this CSV file, whose columns are keys, and perhaps trace, model and design"},
            {.name = "model",
             .value = "MODEL",
             .repeats = true,
             .help = "Try this built-in model or INI file (default: by each trace's architecture)"},
            OPTION_SET,
            OPTION_PLUGIN,
            OPTION_ENERGIES,
            OPTION_DB,
            {.name = "label",
             .value = "TEXT",
             .help = "The sweep's name; reports cover the points that share it (default: sweep)"},
            OPTION_KERNELS,
            OPTION_WARM_UP,
            OPTION_REPEAT,
            OPTION_OVERLAP,
            OPTION_TOLERANCE,
            OPTION_CONDITIONS,
            OPTION_SPREAD,
            {.name = "keep-whole-kernels",
             .help = "If a trace is cut short, keep the kernels before the cut, as partial runs"},
            {.name = "interval",
             .value = "CYCLES",
             .help = "Store all that 'run' does, with one row per this many cycles or per 'kernel' (default: only each "
                     "kernel's totals)"},
            OPTION_THREADS,
            {.name = "slurm", .help = "Submit a job array, and a job that merges its results"},
            {.name = "sbatch",
             .value = "WORD",
             .repeats = true,
             .help = "Pass this one word to sbatch, such as --partition=short"},
            {.name = "tasks",
             .value = "N",
             .help = "At most N tasks in the array, within the site's limit (default: 100)"},
            {.name = "status",
             .help = "Run nothing; show the state of the database's sweeps and jobs, and why points failed"},
            {0}},
    .run = sweep,
};
