/* Replays the measured traces with given values of the fitted keys, and never the same twice. */
#ifndef FIT_REPLAYS_H
#define FIT_REPLAYS_H

#include "base/pool.h"
#include "fit/descent.h"
#include "fit/measured_cycles.h"

struct replay_job {
    size_t row, place; /* of its measurement, and of its result */
    bool has_failed;
    ww_error error;
};

struct replays {
    const struct ww_model *model;
    const struct parameter *keys[WW_MOST_FITTED_KEYS];
    size_t key_count;
    const struct measured_cycles *measured;
    const ww_listener *listener;
    double progress; /* to tell it */
    struct pool *pool;

    ARRAY(struct values) tried;
    ARRAY(double) cycles; /* for each of those, each row's; 0 until it is replayed */
    ARRAY(struct replay_job) jobs;
    struct ww_model trial; /* while they run */
    size_t count;
};

void replays_free(struct replays *replays);

/* Gives the model those values of the keys. It is not checked. */
bool replays_set_keys(const struct replays *replays, const struct values *values, struct ww_model *model,
                      ww_error *error);

/* Lists the replayed over the measured cycles of the rows whose folds are in the mask. */
enum verdict replays_predict(struct replays *replays, const struct values *values, uint32_t folds, double *ratios,
                             ww_error *error);

#endif
