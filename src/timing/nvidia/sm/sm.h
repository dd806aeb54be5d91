/* A streaming multiprocessor: its state, and what the GPU asks of it. */
#ifndef TIMING_NVIDIA_SM_SM_H
#define TIMING_NVIDIA_SM_SM_H

#include "base/invariant.h"
#include "timing/nvidia/sm/barrier.h"
#include "timing/nvidia/sm/bulk.h"
#include "timing/nvidia/sm/fence.h"
#include "timing/nvidia/sm/fetch.h"
#include "timing/nvidia/sm/l1.h"
#include "timing/nvidia/sm/lsu.h"
#include "timing/nvidia/sm/mbarrier.h"
#include "timing/nvidia/sm/mshrs.h"
#include "timing/nvidia/sm/program.h"
#include "timing/nvidia/sm/scheduler.h"
#include "timing/nvidia/sm/warp.h"
#include "timing/nvidia/sm/worker.h"

enum { MOST_SUBCORES = 8 };

struct subcore {
    _Alignas(64) struct scheduler scheduler;
    struct warp *warps;  /* by slot */
    uint64_t next_cycle; /* the slots before it are counted */
    uint32_t last_op_index;
    uint64_t pipe_free[PIPE_COUNT];
    struct memory_queue memory_queue;
    uint64_t tensor_free; /* when the warpgroup MMAs that it has started are done */
    uint64_t reserved;    /* the warp slots of resident blocks */
};

struct resident_block {
    _Alignas(64) struct block *trace;
    uint64_t start_cycle, end_cycle;
    uint64_t cluster;    /* a number that its cluster's blocks share */
    uint32_t generation; /* rises when it ends, so that late answers can tell */
    uint32_t live_warps;
    struct resident_block *next; /* in the SM's list of free, arriving or ended blocks */
    struct barriers barriers;
    uint64_t slots[MOST_SUBCORES];
    struct mbarriers mbarriers;
};

struct block_list {
    struct resident_block *first, *last;
};

/* What an SM needs to know of the kernel that it runs. It runs one at a time. */
struct sm_kernel {
    struct program *program;
    const struct launch *launch;
    uint32_t id, slot;
    uint32_t carveout_bytes;
};

/* Executions above their active lanes. Neither overflows in one sample. */
typedef uint64_t kind_tally;

enum { KIND_LANE_BITS = 32 };

struct sm {
    /* What the GPU looks at after every window. */
    _Alignas(64) uint64_t issued; /* instructions, since it last looked */
    uint64_t next_event;          /* unless an answer comes, it need not run before this cycle */
    struct block_list arriving_blocks, ended_blocks;
    uint32_t resident_blocks, resident_warps;
    uint32_t index;
    uint16_t port;
    bool is_logging, has_failed;
    ARRAY(struct cluster_message) messages; /* to other blocks; the GPU delivers them */
    ARRAY(struct issue_record) log;
    uint32_t lookups; /* in L1, since then */
    struct host_forecast host_forecast;
    struct mshrs mshrs;

    int32_t picks[MOST_SUBCORES]; /* each scheduler's next issue */
    uint64_t epoch;               /* the cycle from which picks count */
    uint32_t subcore_count, slots_per_subcore;
    uint32_t run_ahead_cycles; /* nothing that one sub-core does can wake another's warp sooner */
    uint64_t tallied_until;
    uint64_t window_start, window_end, last_ordered_issue; /* for the invariants */
    struct worker *worker;                                 /* while it runs */
    struct site_tally *sites;                              /* its worker's */
    const struct op *ops;                                  /* its program's; the GPU keeps it up to date */
    const struct ww_model *model;
    const struct sm_kernel *kernel;
    const struct scheduling_policy *policy;
    struct memory_system *memory;
    struct sm_modules *modules; /* NULL without any */
    ARRAY(kind_tally) kinds;
    struct icache icache;
    struct lsu lsu;
    struct l1 l1;
    struct fences fences;
    struct bulk_unit bulk;

    wakeup *scoreboards;
    uint32_t scoreboard_entries;
    uint32_t subcore_turn; /* to take the first warp of a block */
    uint32_t blocks_used;  /* the rest have never held one */
    struct resident_block *blocks;
    struct block_list free_blocks;
    uint64_t next_warp_tick;
    uint64_t last_block_end, last_activity;
    struct arena arena; /* for what grows while it runs */

    union counters counters; /* since its kernel began, but for what `kinds` implies since `tallied_until` */
    struct subcore subcores[MOST_SUBCORES];
};

/* `sm` starts zeroed. Destroy it even after a failure, which is for want of memory. */
bool sm_create(struct sm *sm, const struct ww_model *model, const struct scheduling_policy *policy,
               struct memory_system *memory, uint32_t index, struct arena *arena);
void sm_destroy(struct sm *sm);

/* Between windows. */
void sm_begin_kernel(struct sm *sm, const struct sm_kernel *kernel, uint64_t cycle);

/* The block starts in the coming window, no earlier than the last one given. There must be room for it. False
 * if memory runs out; the SM then does not have it. */
bool sm_assign_block(struct sm *sm, struct block *block, uint64_t cycle, uint64_t cluster);

/* Releases the trace's block, and makes room for another. Returns when it ended, or NEVER if none has. */
uint64_t sm_take_ended_block(struct sm *sm);

static inline bool sm_is_empty(const struct sm *sm)
{
    return !sm->resident_blocks && !sm->arriving_blocks.first && !sm->mshrs.in_flight;
}

/* Comes before a worker has the SM do anything. */
void sm_attach(struct sm *sm, struct worker *worker);

/* Runs a window. `answers` are all that reach its port then. */
void sm_run(struct sm *sm, struct worker *worker, struct memory_answers answers, uint64_t start, uint64_t until);

/* For the SM's own parts. */

/* Each of these stops the SM; the first error of the SM with the lowest index is the run's. */
void sm_fail(struct sm *sm, const ww_error *error);
void sm_fail_memory(struct sm *sm);

/* The warp has run out of steps in this segment. False if it has no other, and so must be ended. */
bool sm_next_segment(struct sm *sm, struct warp *warp);
void sm_end_warp(struct sm *sm, struct warp *warp, uint64_t cycle);

static inline const struct op *sm_op(const struct sm *sm, uint32_t index)
{
    return &sm->ops[index];
}

/* A number below sm.warps, rounded up to whole sub-cores, that no other resident warp has. */
static inline uint32_t warp_slot(const struct sm *sm, const struct warp *warp)
{
    return warp->slot * sm->subcore_count + warp->subcore;
}

static inline struct block_handle block_handle_of(const struct sm *sm, const struct warp *warp)
{
    const struct resident_block *block = warp->sync.block;
    return (struct block_handle){(uint8_t)(block - sm->blocks), block->generation % (1 << 24)};
}

/* NULL if it has ended. */
static inline struct resident_block *block_of_handle(const struct sm *sm, struct block_handle block_handle)
{
    struct resident_block *block = &sm->blocks[block_handle.place];
    return block->generation % (1 << 24) == block_handle.generation ? block : NULL;
}

/* Adds to a counter of the SM and of the op's site. */
#define COUNT(sm, op, counter, amount) ((sm)->counters.counter += (amount), (sm)->sites[(op)->site].counter += (amount))

#endif
