/* Leaving the caches as launches that were not replayed would have left them. */
#ifndef TIMING_NVIDIA_REUSE_WARMING_H
#define TIMING_NVIDIA_REUSE_WARMING_H

#include "timing/nvidia/chip.h"
#include "timing/nvidia/reuse/recency.h"
#include "timing/nvidia/reuse/transcript.h"

/* The context of `touch_l2`. */
struct toucher {
    struct memory_system *memory;
    uint64_t dram_sectors; /* that the touches would have moved */
};

sector_visitor touch_l2;

/* Touches the stack's pending entries, oldest first. */
bool warm_l2(struct chip *chip, const struct recency *recency, ww_error *error);

/* Puts the instructions that ran into these SMs' instruction caches. */
void warm_icaches(struct chip *chip, const struct program *program, const executed_array *counts,
                  const struct sm_set *sms);

#endif
