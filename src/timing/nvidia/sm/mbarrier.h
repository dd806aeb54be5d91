/* Hopper's mbarriers, which count arrivals and bytes in shared memory, and the messages between a cluster's blocks. */
#ifndef TIMING_NVIDIA_SM_MBARRIER_H
#define TIMING_NVIDIA_SM_MBARRIER_H

#include "base/array.h"
#include "timing/nvidia/polling/itinerary.h"

struct sm;
struct resident_block;
struct worker;

enum { MBARRIER_RANK_SHIFT = 24 };

static inline uint32_t mbarrier_offset(uint32_t address)
{
    return address % (1U << MBARRIER_RANK_SHIFT);
}

/* The mbarrier that a lane's address names. A store to another block has it above its own address. */
static inline uint32_t mbarrier_address(const struct op_detail *detail, uint64_t lane_address)
{
    return (uint32_t)(detail->mbarrier == MBARRIER_STORE ? lane_address >> 32 : lane_address);
}

struct mbarrier {
    uint32_t address;
    uint32_t phase;
    int64_t expected, missing_arrivals, missing_bytes;
    uint64_t last_change, phase_cycle;
    struct warp *held;
};

struct mbarrier_change {
    uint32_t address; /* with the rank of its block from bit 24 */
    int64_t arrivals;
    int64_t bytes; /* now expected, or if negative, delivered */
};

/* A change that is made once its warp's earlier copies are done. */
struct deferred_change {
    const struct warp *warp;
    struct backlog copies;
    struct mbarrier_change change;
};

struct mbarriers {
    ARRAY(struct mbarrier) list;
    ARRAY(struct deferred_change) deferred;
};

static inline void mbarriers_reset(struct mbarriers *mbarriers)
{
    mbarriers->list.count = mbarriers->deferred.count = 0;
}

void mbarriers_free(struct mbarriers *mbarriers);

enum message_kind { MESSAGE_BLOCK_ARRIVED, MESSAGE_BLOCK_ENDED, MESSAGE_MBARRIER, MESSAGE_FLAG };

struct cluster_message {
    enum message_kind kind;
    uint32_t ranks;  /* a mask of those who hear it */
    uint32_t sender; /* a mask of its rank */
    uint64_t cluster;
    uint64_t cycle;
    union {
        struct mbarrier_change change;
        struct flag_event flag_event; /* for the kernel's flags, and no block */
    };
};

/* NULL if none has been initialized at this address. */
struct mbarrier *mbarrier_find(const struct resident_block *block, uint32_t address);

/* A SYNCS or ARRIVES instruction that leaves the memory pipeline at `cycle`. */
void mbarrier_execute(struct sm *sm, const struct execution *execution, uint64_t cycle);

/* Ends the wait of a warp that an mbarrier holds, though its phase is not over. */
void mbarrier_let_go(struct sm *sm, struct warp *warp, uint64_t cycle);

/* One of the warp's asynchronous copies is done. */
void mbarrier_note_copy(struct sm *sm, const struct warp *warp, uint32_t ticket, uint64_t cycle);

/* Changes the mbarrier in the block that its address names, or in each of `multicast_ranks`. */
void mbarrier_change(struct sm *sm, struct resident_block *from, struct mbarrier_change change,
                     uint32_t multicast_ranks, uint64_t cycle);

/* A generic access to shared memory has written its results. If it is to another block's, they come later. */
void cluster_delay_remote_access(const struct sm *sm, const struct execution *execution);

/* The message arrives cluster.latency_cycles after its cycle, which is never within the same window. */
void cluster_send(struct sm *sm, const struct resident_block *from, struct cluster_message message);
void cluster_deliver(struct sm *sm, struct worker *worker, const struct cluster_message *message);

#endif
