/* A warp scheduler. Its warp slots are the elements of a vector, and one minimum over them finds both the next cycle at
 * which any can issue and the one that the policy prefers then. */
#ifndef TIMING_NVIDIA_SM_SCHEDULER_H
#define TIMING_NVIDIA_SM_SCHEDULER_H

#include "base/arena.h"
#include "base/numbers.h"
#include "model/model.h"
#include <stdbool.h>

enum { VECTOR_SLOTS = 16, MOST_SCHEDULER_WARPS = 64 };

/* A pick is a key whose bits are, from the top: its cycle; whether the policy passes it over, for either of two
 * reasons; its rank; and its slot. Cycles count from an epoch that moves, so that 32 bits hold it. */
enum {
    PICK_RANK_SHIFT = 6,
    PICK_HAD_ITS_TURN_IN_BLOCK = 1 << PICK_RANK_SHIFT, /* where blocks are ranked, ranks are even */
    PICK_HAD_ITS_TURN = 1 << 12,
    PICK_OTHER_GROUP = 1 << 13,
    PICK_CYCLE_SHIFT = 14,
    PICK_FAR_CYCLES = (1 << 17) - 1, /* this late, or later */
    PICK_FAR = PICK_FAR_CYCLES << PICK_CYCLE_SHIFT,
};

/* Warps of the group that issued last go first; among them, those whose turn it is; among those, the lowest rank. */
struct scheduling_policy {
    uint32_t vector_count;
    int32_t age_sign;  /* ranks rise with age, fall with it, or ignore it */
    bool ranks_blocks; /* the warps of a block share a rank, and turns are taken only within it */
    /* A row of what each slot's key gains, for each slot that may have issued last and then for none. That slot's own
     * also holds PICK_FAR. */
    const int32_t *penalties;
};

struct slot_vectors {
    _Alignas(64) int32_t ready[VECTOR_SLOTS]; /* when the warp's operands, its pipe and the scheduler all are */
    int32_t pipe[VECTOR_SLOTS];
    int32_t order[VECTOR_SLOTS]; /* rank and slot */
};

struct scheduler {
    struct slot_vectors *vectors;
    const int32_t *all_penalties; /* its policy's */
    const int32_t *penalties;     /* the row that holds now */
    uint64_t occupied;            /* a mask of slots */
    int32_t rank_count;           /* in use, where the oldest has the lowest */
};

/* False if memory runs out. */
bool scheduling_policy_create(struct scheduling_policy *policy, const struct ww_model *model, struct arena *arena);

void scheduler_reset(struct scheduler *scheduler, const struct scheduling_policy *policy);

/* `block_slots` is a mask: those of the warp's block. */
void scheduler_add(struct scheduler *scheduler, const struct scheduling_policy *policy, uint32_t slot,
                   uint64_t block_slots);
void scheduler_remove(struct scheduler *scheduler, const struct scheduling_policy *policy, uint32_t slot,
                      uint64_t block_slots);

/* Gives a slot its rank, which no other has. A throttled slot is never picked. Returns whether it was throttled. */
bool scheduler_rank(const struct scheduler *scheduler, uint32_t slot, uint32_t rank, bool is_throttled);

/* The slots that want `pipe` are ready no sooner than the key `free`. */
void scheduler_hold_pipe(const struct scheduler *scheduler, const struct scheduling_policy *policy, int32_t pipe,
                         int32_t free);

/* The first pick of all. */
int32_t scheduler_pick(const struct scheduler *scheduler, const struct scheduling_policy *policy);

/* A mask of the slots that are ready before the key `limit`. */
ALWAYS_INLINE uint64_t scheduler_slots_before(const struct scheduler *scheduler, const struct scheduling_policy *policy,
                                              int32_t limit)
{
    uint64_t slots = 0;
    for (uint32_t v = 0; v < policy->vector_count; v++) {
        uint32_t found = 0;
#pragma GCC unroll 1
        for (uint32_t i = 0; i < VECTOR_SLOTS; i++)
            found |= (uint32_t)(scheduler->vectors[v].ready[i] < limit) << i;
        slots |= (uint64_t)found << v * VECTOR_SLOTS;
    }
    return slots;
}

/* `cycle` is no earlier than `epoch`. */
static inline int32_t pick_key(uint64_t cycle, uint64_t epoch)
{
    return (int32_t)min_u64(cycle - epoch, PICK_FAR_CYCLES) << PICK_CYCLE_SHIFT;
}

static inline uint32_t pick_slot(int32_t pick)
{
    return (uint32_t)pick & (MOST_SCHEDULER_WARPS - 1);
}

static inline int32_t earlier_pick(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline const int32_t *penalties_after(const struct scheduler *scheduler, uint32_t vector_count, uint32_t slot)
{
    return scheduler->all_penalties + (size_t)slot * vector_count * VECTOR_SLOTS;
}

static inline bool scheduler_issued_last(const struct scheduler *scheduler, uint32_t slot)
{
    return scheduler->penalties[slot] >= PICK_FAR;
}

static inline uint32_t scheduler_pipe(const struct scheduler *scheduler, uint32_t slot)
{
    return (uint32_t)scheduler->vectors[slot / VECTOR_SLOTS].pipe[slot % VECTOR_SLOTS];
}

/* The slot's pick, if it is ready at the key `ready`. */
ALWAYS_INLINE int32_t scheduler_key(const struct scheduler *scheduler, uint32_t slot, int32_t ready)
{
    return ready | scheduler->vectors[slot / VECTOR_SLOTS].order[slot % VECTOR_SLOTS] |
           (scheduler->penalties[slot] & ~PICK_FAR);
}

/* Returns the slot's pick. */
ALWAYS_INLINE int32_t scheduler_set(const struct scheduler *scheduler, uint32_t slot, int32_t ready, uint32_t pipe)
{
    scheduler->vectors[slot / VECTOR_SLOTS].ready[slot % VECTOR_SLOTS] = ready;
    scheduler->vectors[slot / VECTOR_SLOTS].pipe[slot % VECTOR_SLOTS] = (int32_t)pipe;
    return scheduler_key(scheduler, slot, ready);
}

/* An issue comes in two halves, so that the host can search the other slots while it works out this slot's next op. */
struct slot_times {
    _Alignas(64) int32_t ready[MOST_SCHEDULER_WARPS];
};

/* Holds back the other slots, those of `pipe` until the key `pipe_free`, and returns the first pick among them. */
ALWAYS_INLINE int32_t scheduler_begin_issue(struct scheduler *scheduler, uint32_t vector_count, int32_t pick,
                                            int32_t pipe, int32_t pipe_free, struct slot_times *times)
{
    const int32_t *penalties = scheduler->penalties = penalties_after(scheduler, vector_count, pick_slot(pick));
    const int32_t scheduler_free = (pick & PICK_FAR) + (1 << PICK_CYCLE_SHIFT);
    int32_t best = INT32_MAX;
    for (size_t v = 0; v < vector_count; v++) {
        const struct slot_vectors *vectors = &scheduler->vectors[v];
#pragma GCC unroll 1
        for (size_t i = 0; i < VECTOR_SLOTS; i++) {
            const int32_t gate = vectors->pipe[i] == pipe ? pipe_free : scheduler_free;
            const int32_t ready = vectors->ready[i] > gate ? vectors->ready[i] : gate;
            times->ready[v * VECTOR_SLOTS + i] = ready;
            best = earlier_pick(best, ready | vectors->order[i] | penalties[v * VECTOR_SLOTS + i]);
        }
    }
    return best;
}

/* The slot's next op is for `pipe`, and ready at the key `ready`. Returns the slot's pick. */
ALWAYS_INLINE int32_t scheduler_end_issue(const struct scheduler *scheduler, uint32_t vector_count, uint32_t slot,
                                          int32_t pipe, int32_t ready, const struct slot_times *times)
{
    const int32_t key = scheduler_key(scheduler, vector_count == 1 ? slot % VECTOR_SLOTS : slot, ready);
    for (uint32_t v = 0; v < vector_count; v++) {
        struct slot_vectors *vectors = &scheduler->vectors[v];
#pragma GCC unroll 1
        for (uint32_t i = 0; i < VECTOR_SLOTS; i++) {
            const int32_t has_issued = -(v * VECTOR_SLOTS + i == slot);
            vectors->ready[i] = (ready & has_issued) | (times->ready[v * VECTOR_SLOTS + i] & ~has_issued);
            vectors->pipe[i] = (pipe & has_issued) | (vectors->pipe[i] & ~has_issued);
        }
    }
    return key;
}

#endif
