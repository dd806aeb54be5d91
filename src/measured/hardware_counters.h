/* Hardware-counter and hybrid modes: counters that were measured on a GPU take the place of the replay's. */
#ifndef MEASURED_HARDWARE_COUNTERS_H
#define MEASURED_HARDWARE_COUNTERS_H

#include "timing/timing.h"
#include <warpwatt/run.h>

/* As timing_replay, with the file that `run->hw_counters` names. Each kernel reaches the observer as one sample, of its
 * measured length. What is counted for each SM, channel and instruction stays as it was replayed. */
bool hardware_counters_replay(struct trace *trace, const struct ww_model *model, const ww_run_options *run,
                              const struct timing_options *options, const struct observer *observer,
                              struct timing_result *result, ww_error *error);

#endif
