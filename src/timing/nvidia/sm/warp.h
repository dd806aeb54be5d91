/* A resident warp. */
#ifndef TIMING_NVIDIA_SM_WARP_H
#define TIMING_NVIDIA_SM_WARP_H

#include "timing/nvidia/sm/groups.h"
#include "timing/nvidia/sm/op.h"

enum hold { HOLD_NONE, HOLD_BARRIER, HOLD_CLUSTER, HOLD_MBARRIER, HOLD_FENCE, HOLD_COPIES, HOLD_FLAG };

/* What few instructions need. */
struct warp_sync {
    _Alignas(64) struct resident_block *block;
    uint32_t index; /* in its block */
    enum hold hold;
    uint32_t held_by;  /* the op that holds it */
    uint32_t held_for; /* the barrier's number, the mbarrier's address, or the groups that may stay pending */
    struct warp *next_held;
    uint32_t cluster_arrivals;
    struct groups copies, products;
};

static inline void warp_sync_reset(struct warp_sync *sync, struct resident_block *block, uint32_t index)
{
    sync->block = block;
    sync->index = index;
    sync->hold = HOLD_NONE;
    sync->cluster_arrivals = 0;
    sync->copies.closed = sync->copies.used = sync->products.closed = sync->products.used = 0;
}

/* All that most issues need is in its first host cache line, with copies of what the next pick would otherwise wait
 * for. */
struct warp {
    _Alignas(64) struct warp_cursor cursor; /* its step is NULL once it has ended */
    wakeup *scoreboard;
    wakeup blocker;          /* what its next op waits for longest, pipes aside */
    uint64_t next_cycle;     /* the cycle after its last issue */
    uint32_t op_index;       /* of its cursor's step */
    uint32_t after_index;    /* of the step after that, if the segment has one */
    struct demand demand;    /* its op's; but the last of a segment is not plain */
    uint8_t subcore, slot;   /* its warp slot in that sub-core */
    bool is_in_last_segment; /* so that its end need not read its block, which has long left the host's cache */
    struct warp_sync sync;
};
_Static_assert(offsetof(struct warp, sync) == 64, "a warp's usual fields are one cache line of the host");

/* Names a resident block, for work that may end after it. */
struct block_handle {
    uint32_t place : 8, generation : 24;
};

/* One execution of an op. */
struct execution {
    struct warp *warp;
    const struct op *op;
    const struct operand *operands;
    uint32_t index; /* of the op */
    uint32_t mask;
    uint64_t cycle;
};

/* The first of the register values that the trace recorded with it. They are its last operand. */
static inline uint64_t first_value(const struct execution *execution)
{
    return operand_value(&execution->operands[execution->op->operand_count - 1], 0);
}

#endif
