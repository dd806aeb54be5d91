/* Replaying a trace, pricing it and storing the result. */
#ifndef WARPWATT_RUN_H
#define WARPWATT_RUN_H

#include <warpwatt/model.h>
#include <warpwatt/results.h>

#define WW_INTERVAL_KERNEL UINT64_MAX
#define WW_MOST_TOLERANCE_PERCENT 25

/* Zero, or NULL, is the default of every field. */
typedef struct ww_run_options {
    const char *label;

    const char *model;           /* a built-in name or a file; by default the trace's architecture chooses */
    const char *const *settings; /* each "SECTION.KEY=VALUE" */
    size_t setting_count;
    const char *const *changes; /* to the code or the machine, as advice names them: "coalesce,pc=0200" */
    size_t change_count;
    const char *energies; /* a built-in name or a file; by default the model's own */
    ww_plugins plugins;
    const ww_model *opened_model; /* in place of `model` and `plugins` */

    /* What is replayed */
    const char *kernels; /* positions from 1, ranges and parts of names, as "1,4-9,gemm" */
    bool warm_up;        /* the kernels left out before a chosen one run unrecorded, to warm the caches */
    bool overlap;        /* kernels of different streams may run at once */
    uint32_t repeat;     /* passes over the kernels, with caches kept */
    uint64_t most_cycles, most_warp_insts, most_blocks; /* reaching one ends the run as partial */
    bool keep_whole_kernels;                            /* so does a kernel that cannot be read, after a whole one */
    uint32_t threads;                                   /* results do not depend on it; by default one */

    /* What is stored; none of these changes a total */
    uint64_t interval_cycles; /* a multiple of the model's sample period, or WW_INTERVAL_KERNEL */
    bool interval_units;      /* each SM and DRAM channel in each interval, with the PCs of the resident warps */
    bool kernels_only;        /* one interval per kernel, and nothing per SM, channel or instruction */
    uint32_t log_sm;          /* each issue on this SM in [from, until) */
    uint64_t log_from_cycle, log_until_cycle;

    /* Counters measured on hardware, in place of the replay's */
    const char *hw_counters;  /* a CSV file of AccelWattch, Nsight Compute or nvprof */
    const char *hw_benchmark; /* whose rows to take, where it has several */
    const char *from_replay;  /* the counters that come from the replay even so, separated by commas */

    double power_cap_w; /* each kernel runs at the highest clock that keeps it under this */

    double tolerance_percent; /* by which cycles and energy may be off, so that like work is replayed less often */

    const ww_listener *listener; /* if it asks to stop, the finished kernels are kept as a partial run */
} ww_run_options;

/* Adds one run to the results. After a failure there is none. `options` may be NULL. */
WW_API bool ww_run(ww_results *results, const char *trace, const ww_run_options *options, int64_t *run_id,
                   ww_error *error);

/* Prices a stored run again, as a new run, without a replay. Of the options it takes `label`, `energies` (by default
 * those that the run was priced with), `settings` of the section [power], the `plugins` that the run used,
 * `threads` and `listener`. */
WW_API bool ww_run_reprice(ww_results *results, int64_t original_id, const ww_run_options *options, int64_t *run_id,
                           ww_error *error);

/* Prints a screenful about a stored run, for a person. */
WW_API bool ww_run_summarize(ww_results *results, int64_t run_id, FILE *stream, ww_error *error);

#endif
