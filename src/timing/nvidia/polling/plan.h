/* Making a block's itinerary from its polls and the kernel's flags. */
#ifndef TIMING_NVIDIA_POLLING_PLAN_H
#define TIMING_NVIDIA_POLLING_PLAN_H

#include "timing/nvidia/polling/survey.h"

/* Also enters the block's warps among the writers of flags. `number` counts the kernel's blocks from 0. A block with
 * nothing to stop for gets no itinerary. */
bool plan_block(struct block *block, uint64_t number, const struct polls *polls, struct program *program,
                struct flags *flags, ww_error *error);

/* Once the writers that may run with the block are known: drops the waits that none of them would end. */
void plan_settle(struct block *block, const struct program *program);

#endif
