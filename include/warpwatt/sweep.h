/* Design-space sweeps: one run for each combination of traces, models and values of keys, here or on Slurm. */
#ifndef WARPWATT_SWEEP_H
#define WARPWATT_SWEEP_H

#include <warpwatt/run.h>

/* Zero, or NULL, is the default of every field. All that this points to outlives the sweep. */
typedef struct ww_sweep_options {
    const char *label; /* reports cover all the points that share one; by default "sweep" */

    const char *const *traces;
    size_t trace_count;
    const char *const *models; /* by default each trace's architecture chooses */
    size_t model_count;
    const char *points_path;   /* a CSV file with a column for each key, and perhaps `trace`, `model` and `design` */
    const char *const *varied; /* "KEY=VALUE,...", where a value may be FIRST:LAST[:STEP] or FIRST:LAST:xFACTOR */
    size_t varied_count;

    /* For every point, as in ww_run_options */
    const char *const *settings;
    size_t setting_count;
    ww_plugins plugins;
    const char *energies, *kernels;
    bool warm_up, overlap;
    uint32_t repeat;
    uint64_t interval_cycles; /* if given, all that a single run stores is kept, and not only each kernel's rows */

    uint32_t threads;
    const ww_listener *listener; /* its `progress` is called from any thread, by one at a time */

    /* As in ww_run_options */
    bool keep_whole_kernels;
    double tolerance_percent;
} ww_sweep_options;

typedef struct ww_sweep ww_sweep;

/* Checks every point, and reads each trace to identify it. */
WW_API ww_sweep *ww_sweep_plan(const ww_sweep_options *options, ww_error *error);
WW_API void ww_sweep_free(ww_sweep *sweep);

/* Counts of points. */
typedef struct ww_sweep_tally {
    uint64_t points, stored_before, replayed, repriced, failed;
} ww_sweep_tally;

/* Runs the points that the results lack. One that fails is recorded, and counted in the tally. False if the listener
 * asked to stop or the database could not be written; the finished points are kept, and the tally holds even so. */
WW_API bool ww_sweep_run(const ww_sweep *sweep, ww_results *results, ww_sweep_tally *tally, ww_error *error);

/* Prints, for a person, how many points of each sweep are complete, failed and pending, and the commonest failures. */
WW_API bool ww_sweep_summarize(ww_results *results, FILE *stream, ww_error *error);

typedef struct ww_slurm_options {
    const char *program;             /* the path of warpwatt on the cluster's nodes */
    const char *const *sbatch_words; /* passed to sbatch as they are */
    size_t sbatch_word_count;
    uint32_t most_tasks; /* by default 100; never more than the site's limit on an array */
} ww_slurm_options;

/* The jobs last submitted for a database; all zero if there were none. */
typedef struct ww_slurm_state {
    uint64_t array_job, merge_job;
    uint32_t tasks, waiting_tasks, running_tasks;
    bool is_active;   /* one of the jobs is still in the queue */
    bool is_merging;  /* another machine may be writing the database, so it must not be opened */
    char cluster[64]; /* the one that took the jobs, if sbatch named it */
} ww_slurm_state;

#define WW_SLURM_FOLDER_SUFFIX ".slurm"

/* Submits the points that the database lacks as a job array, and a job that merges its results. Scripts, logs and the
 * tasks' databases go in a folder beside the database, named with that suffix. Points that need no replay are priced
 * here. It is refused while earlier jobs are active, and `state` has no tasks if nothing was left to submit. */
WW_API bool ww_sweep_submit(const ww_sweep *sweep, const char *database, const ww_slurm_options *options,
                            ww_sweep_tally *tally, ww_slurm_state *state, ww_error *error);

/* Asks Slurm about those jobs, without opening the database. */
WW_API bool ww_slurm_ask(const char *database, ww_slurm_state *state, ww_error *error);

#endif
