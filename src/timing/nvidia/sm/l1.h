/* The L1 data cache: sectored and write-through. Loads that miss leave it in the order that they came, so a read
 * of a sector that is on its way needs nothing more. Hits pass them, or wait among them. */
#ifndef TIMING_NVIDIA_SM_L1_H
#define TIMING_NVIDIA_SM_L1_H

#include "timing/memory/cache.h"
#include "timing/nvidia/sm/coalescer.h"

struct sm;

/* A warp instruction that reads through L1. */
struct load {
    _Alignas(32) wakeup ready;                 /* of the lines that have come; its producer is the load's op */
    const struct memory_request *last_request; /* NULL once that has been answered */
    uint32_t ticket;                           /* of an asynchronous copy, */
    struct block_handle block_handle;          /* which may outlast its block */
    uint16_t lines_awaited, passes;
    uint8_t subcore, slot; /* its warp slot in that sub-core */
    bool has_missed;       /* some of its sectors are on their way, at its own request or another's */
};

enum { LOAD_NUMBERS = 1 << WAKEUP_PRODUCER_BITS };

struct l1 {
    struct cache tags;  /* a sector is valid from when it is asked for, and pending until it comes */
    struct load *loads; /* a ring, by number */
    uint32_t first_load, next_load, load_mask;
    wakeup last_left; /* when the latest load left */
};

bool l1_create(struct l1 *l1, const struct ww_model *model, struct arena *arena);
void l1_begin_kernel(struct l1 *l1, const struct ww_model *model, uint32_t carveout_bytes);

/* The sectors of a line that are still on their way. L1 writes through, so they take the place of dirty ones. */
static inline uint8_t *l1_pending(const struct l1 *l1, uint32_t slot)
{
    return cache_dirty(&l1->tags, slot);
}

static inline struct load *l1_load(const struct l1 *l1, uint32_t number)
{
    return &l1->loads[number & l1->load_mask];
}

/* Makes room for load `next_load`. False if memory runs out. */
bool l1_widen_ring(struct sm *sm);

/* Each looks up lines from `cycle` on, and sends L2 what it must. A load is `next_load`, which is not queued yet. */
void l1_read(struct sm *sm, const struct execution *execution, const struct footprint *footprint, uint64_t base_line,
             uint64_t cycle);
void l1_write(struct sm *sm, const struct execution *execution, const struct footprint *footprint, uint64_t base_line,
              uint64_t cycle);

/* Asks for a line that no instruction waits for yet, which has been given this slot. */
void l1_send_prefetch(struct sm *sm, const struct execution *execution, struct line_access line, uint32_t slot);

/* Works out when a load leaves. All its lines have come, and every earlier load has left. */
static inline wakeup l1_leave(struct l1 *l1, const struct load *load)
{
    const wakeup turn = l1->last_left + wakeup_delay(load->passes);
    return l1->last_left = turn > load->ready
                               ? wakeup_of(wakeup_cycle(turn), wakeup_cause(turn), wakeup_producer(load->ready))
                               : load->ready;
}

/* The sectors of an answer are in the cache. */
ALWAYS_INLINE void l1_fill(struct l1 *l1, const struct memory_request *answer)
{
    const uint32_t slot = cache_find(&l1->tags, cache_set_of(&l1->tags, answer->line), answer->line);
    if (slot != CACHE_MISS)
        *l1_pending(l1, slot) &= (uint8_t)~answer->sectors;
}

/* Whether a queued load, or the one that holds up the queue, is known to wait for DRAM. */
bool l1_waits_for_dram(const struct l1 *l1, uint32_t number);

#endif
