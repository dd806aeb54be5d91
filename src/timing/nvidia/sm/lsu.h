/* The load/store unit: each sub-core's queue of memory instructions, and the pipeline that they share. */
#ifndef TIMING_NVIDIA_SM_LSU_H
#define TIMING_NVIDIA_SM_LSU_H

#include "model/model.h"
#include "timing/memory/cache.h"
#include "timing/memory/ticks.h"
#include "timing/nvidia/sm/warp.h"

struct sm;

enum { MOST_QUEUE_ENTRIES = 16 };

struct memory_queue {
    uint64_t address_free_cycle;
    uint32_t oldest;
    uint64_t left_cycles[MOST_QUEUE_ENTRIES]; /* when each of the latest instructions leaves it */
};

struct lsu {
    uint64_t free_tick;
    uint32_t interval_ticks, l1_interval_ticks, constant_byte_ticks;
    struct cache constants;
};

bool lsu_create(struct lsu *lsu, const struct ww_model *model, struct arena *arena);

void lsu_execute(struct sm *sm, const struct execution *execution);

/* For an instruction that touches no memory. Returns when it entered the shared pipeline. */
uint64_t lsu_pass_through(struct sm *sm, const struct execution *execution);

/* Hands on the loads that can leave L1, now that it has the window's answers. */
void lsu_complete_loads(struct sm *sm);

/* L1 has found MSHRs, at `cycle`, for all that it held back. */
void lsu_resume(struct sm *sm, uint64_t cycle);

#endif
