/* An observer that sums, prices and stores what a replay delivers, as one run. */
#ifndef STORE_RECORDER_H
#define STORE_RECORDER_H

#include "base/caveats.h"
#include "counters/records.h"
#include "model/parameters.h"
#include "power/governor.h"
#include <warpwatt/run.h>

/* Any text may be NULL. All that this points to outlives the recorder. */
struct run_description {
    const char *label, *trace;
    const char *options; /* those that chose what was replayed, as they are typed */
    const struct ww_model *model;
    const struct energies *energies;

    const ww_listener *listener; /* hears the caveats about prices */

    double wall_start_s;   /* by wall_clock_s(); 0 is when the recorder is opened */
    const char *point_key; /* of a sweep's point: no two runs of a database share one */

    uint64_t interval_cycles; /* a multiple of the sample period, or WW_INTERVAL_KERNEL; 0 keeps the run small */
    bool kernels_only;        /* one interval per kernel, and nothing per SM, channel or instruction */
    bool samples_derived;     /* they come with the counters of counters/power.def filled in */
    bool threaded;            /* rows are written on a thread of their own */
};

struct run_ending {
    uint64_t reported_cycles;
    bool partial;
    const char *trace_identity;
    struct caveats *caveats;                       /* of the replay; may be NULL */
    double tolerance_percent, error_bound_percent; /* of a replay that was not exact */
    double spread_percent;                         /* 0 if it was not measured */

    /* The run that this one prices again, if any: the rows that hold no price are copied from it. */
    ww_results *original;
    int64_t original_id;
};

struct recorder;

/* Nothing is written before the first kernel, and a short run is written in one transaction. */
struct recorder *recorder_open(ww_results *results, const struct run_description *description, ww_error *error);

struct observer recorder_observer(struct recorder *recorder);

/* A warning to this listener is a caveat about the prices, which pricing the run again does not keep. */
const ww_listener *recorder_price_listener(struct recorder *recorder);

/* The samples to come are stored intervals, which stay as they are. */
void recorder_keep_intervals(struct recorder *recorder);

/* About how much disk the rows so far take. It is counted only if an interval was asked for. */
uint64_t recorder_stored_bytes(const struct recorder *recorder);

/* It sees every sample. */
struct governor *recorder_governor(struct recorder *recorder);

/* Removes what has been recorded, for another replay. After a failure the recorder can only be closed. */
bool recorder_restart(struct recorder *recorder, ww_error *error);

/* Lets a period count toward a running kernel's least and most power, and toward nothing else. */
void recorder_consider_period(struct recorder *recorder, const struct sample_record *period);

/* Unless this succeeds, closing removes the run again. */
bool recorder_finish(struct recorder *recorder, const struct run_ending *ending, int64_t *run_id, ww_error *error);

/* The same for several runs in one database, all or none. */
bool recorders_finish(struct recorder *const *recorders, size_t count, const struct run_ending *ending,
                      ww_error *error);

void recorder_close(struct recorder *recorder);

/* The JSON object of those keys that the model's machine has, to be freed; or NULL. With no `keys`, it takes the first
 * `count` of all. */
char *parameters_json(const struct ww_model *model, const struct parameter *const *keys, size_t count);

#endif
