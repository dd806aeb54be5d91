/* Hopper's TMA unit, which moves whole transfers between L2 and shared memory, past L1. */
#ifndef TIMING_NVIDIA_SM_BULK_H
#define TIMING_NVIDIA_SM_BULK_H

#include "base/array.h"
#include "timing/nvidia/sm/warp.h"

struct sm;

struct bulk_copy {
    wakeup ready; /* of the lines that have come */
    struct warp *warp;
    struct block_handle block_handle;
    uint32_t op_index;
    uint32_t lines_awaited;
    uint32_t ticket, mbarrier, bytes, multicast_ranks;
};

struct bulk_unit {
    ARRAY(struct bulk_copy) copies; /* by number */
    ARRAY(uint32_t) free_numbers;
};

/* The instruction has come through the load/store unit at `cycle`. */
void bulk_execute(struct sm *sm, const struct execution *execution, uint64_t cycle);

void bulk_answer(struct sm *sm, uint32_t number, wakeup ready);

#endif
