/* How many of a kernel's blocks fit on an SM, and how much of L1 they take for shared memory. */
#ifndef TIMING_NVIDIA_OCCUPANCY_H
#define TIMING_NVIDIA_OCCUPANCY_H

#include "counters/records.h"
#include "model/model.h"
#include "trace/trace.h"

/* Fills in the record's blocks_per_sm, warps_per_sm, occupancy_limit and carveout_bytes. `position` is the launch's
 * in the trace, from 1. Fails if not even one block fits. */
bool occupancy_of(const struct ww_model *model, const struct launch *launch, uint64_t position,
                  struct kernel_record *record, ww_error *error);

#endif
