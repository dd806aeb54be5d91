/* Barriers: a block's sixteen named ones, and its cluster's. */
#ifndef TIMING_NVIDIA_SM_BARRIER_H
#define TIMING_NVIDIA_SM_BARRIER_H

#include "timing/nvidia/sm/warp.h"

struct cluster_message;
struct sm;
struct resident_block;

enum { NAMED_BARRIERS = 16 };

struct barrier {
    uint32_t expected; /* warps; 0 is all that have not ended */
    uint32_t arrived, waiting;
    uint64_t last_arrival;
    struct warp *held;
};

struct barriers {
    uint32_t open; /* a mask of the named ones at which some warp has arrived */
    /* A block counts its own warps, tells every block of the cluster once all have arrived, and counts the blocks. */
    uint32_t cluster_warps_arrived, cluster_rounds_sent, cluster_rounds_done;
    uint32_t cluster_ranks_arrived, cluster_ranks_ended; /* masks */
    uint64_t cluster_heard_cycle, cluster_done_cycle;
    struct warp *cluster_held;
    struct barrier named[NAMED_BARRIERS];
};

void barriers_reset(struct barriers *barriers);

/* Whether the trace gives the number and the thread count of this BAR. */
bool barrier_is_known(const struct instruction *instruction);

void barrier_arrive(struct sm *sm, const struct execution *execution);
void cluster_arrive(struct sm *sm, const struct execution *execution);
void cluster_wait(const struct execution *execution);

/* A warp or block that has ended is no longer awaited. */
void barriers_forget_block(struct sm *sm, const struct resident_block *block);
void barriers_forget_warp(struct sm *sm, const struct warp *warp, uint64_t cycle);

/* Another block of the cluster, or this one, has arrived or ended. */
void cluster_hear(struct sm *sm, struct resident_block *block, const struct cluster_message *message);

#endif
