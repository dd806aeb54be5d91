/* An SM's modules: its warp scheduler, its translation, and L1's replacement policy and prefetcher. */
#ifndef TIMING_NVIDIA_SM_SM_MODULES_H
#define TIMING_NVIDIA_SM_SM_MODULES_H

#include "timing/memory/cache_modules.h"
#include "timing/nvidia/sm/sm.h"

enum { MOST_PREDICTIONS = 64 };

struct sm_modules {
    struct instance scheduler, translation;
    struct line_access predictions[MOST_PREDICTIONS]; /* of the prefetcher, for the load that L1 is looking up */
    uint32_t prediction_count;

    /* The scheduler's. */
    uint64_t next_schedule_cycle;
    struct warp **warps; /* the resident ones, oldest first; those that have ended go at the next look */
    uint32_t warp_count;
    ww_warp *views;
    ARRAY(ww_request) fills; /* that it has yet to hear of, in order of time */
    size_t fills_told;
};

/* Sets `sm->modules`, if the model chooses any. False if memory runs out. */
bool sm_add_modules(struct sm *sm, struct arena *arena);

/* Returns how long the request waits to be translated. */
uint32_t sm_translate(struct sm *sm, const struct memory_request *request);

/* warp_throttle.c: a scheduler that is a module. */

static inline bool sm_has_scheduler_module(const struct sm *sm)
{
    return sm->modules && sm->modules->scheduler.module;
}

/* Before the SM takes the window's answers. */
void module_begin_window(struct sm *sm, struct memory_answers answers, uint64_t start);
void module_start_warp(struct sm *sm, struct warp *warp);

/* As issue_until, but it stops in each period to ask the module. */
void module_issue_until(struct sm *sm, uint64_t until);

/* Tells the scheduler, if there is one, of this and first of all the fills before it. */
void module_observe(struct sm *sm, ww_l1_event event, const ww_request *request, uint64_t cycle);

/* l1_modules.c: L1, while it has modules. */

/* Finds the line, or gives it a slot if `allocates` and the policy agrees. Otherwise CACHE_MISS. */
uint32_t l1_access_with_modules(struct sm *sm, const struct execution *execution, struct line_access line,
                                bool allocates);

/* Once the load is queued: fetches what its lines have led the prefetcher to ask for. */
void l1_prefetch(struct sm *sm, const struct execution *execution);

#endif
