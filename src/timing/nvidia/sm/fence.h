/* Fences. One that reaches beyond its block waits until L2 has taken every earlier store of its SM. */
#ifndef TIMING_NVIDIA_SM_FENCE_H
#define TIMING_NVIDIA_SM_FENCE_H

#include "base/array.h"
#include "base/numbers.h"
#include "timing/nvidia/sm/warp.h"

struct sm;

enum { FENCE_NUMBERS = 1 << 22 };

struct fence {
    struct warp *warp;
    struct block_handle block_handle;
    uint32_t number, stores_awaited;
};

struct fences {
    uint32_t begun; /* of those that had to wait; it wraps */
    uint32_t stores_in_flight;
    uint64_t last_store_done;
    ARRAY(struct fence) waiting;
};

void fence_execute(struct sm *sm, const struct execution *execution);

/* For `fences_answer`. */
void fences_note_store(struct sm *sm, uint32_t fences_before);

/* A store that came after this many fences is done at `cycle`. */
static inline void fences_answer(struct sm *sm, struct fences *fences, uint32_t fences_before, uint64_t cycle)
{
    fences->stores_in_flight--;
    fences->last_store_done = max_u64(fences->last_store_done, cycle);
    if (UNLIKELY(fences->waiting.count))
        fences_note_store(sm, fences_before);
}

#endif
