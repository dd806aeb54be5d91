/* The MSHRs (miss status holding registers): the credit for every request that leaves an SM, stores included. */
#ifndef TIMING_NVIDIA_SM_MSHRS_H
#define TIMING_NVIDIA_SM_MSHRS_H

#include "base/array.h"
#include "base/numbers.h"
#include "timing/nvidia/memory/memory_system.h"

struct sm;

/* A request's `owner` is the number of its load, the count of fences before its store, or this plus a bulk copy's. */
enum { OWNER_BULK = 1 << 23 };

struct mshrs {
    uint32_t free;
    uint32_t in_flight; /* requests that await an answer, held ones too */
    uint64_t last_send_cycle;
    uint64_t stalled_until;                  /* when the last request that had to wait got its MSHR, or NEVER */
    struct memory_request *held, *last_held; /* for want of an MSHR */

    /* A window's answers are known before it runs. Each lands, and frees its MSHR, when L1 gets to its cycle. */
    ARRAY(struct memory_request *) answers;
    size_t landed;
    uint64_t next_landing;

    ARRAY(struct memory_request *) spares; /* with room for every request that the SM has made */
    size_t made;
};

enum { HOST_SPARES_AHEAD = 8 };

/* The one that is `depth` from the top of the stack, or else the last. There must have been one. */
static inline void host_prefetch_spare(const struct mshrs *mshrs, size_t depth)
{
    host_prefetch_to_write(mshrs->spares.items[mshrs->spares.count - min_u64(depth, mshrs->spares.count)]);
}

void mshrs_destroy(struct mshrs *mshrs);

/* Adds to the spares. False if memory runs out. */
bool mshrs_make_requests(struct sm *sm);

/* Before a window runs: the SM takes its own among its port's answers, and then the held requests go. */
void mshrs_take_answers(struct sm *sm, struct memory_answers answers);
void mshrs_send_held(struct sm *sm);

/* Lands the next answer, and returns its cycle. */
uint64_t mshrs_land(struct sm *sm);

#endif
