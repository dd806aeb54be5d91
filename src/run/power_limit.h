/* A replay in which the board holds power.limit_w. */
#ifndef RUN_POWER_LIMIT_H
#define RUN_POWER_LIMIT_H

#include "store/recorder.h"
#include "timing/timing.h"

/* As timing_replay, at the clocks that the recorder's governor chooses. `observer` feeds that recorder. */
bool power_limit_replay(struct trace *trace, struct recorder *recorder, struct timing_options options,
                        const struct observer *observer, struct timing_result *result, ww_error *error);

#endif
