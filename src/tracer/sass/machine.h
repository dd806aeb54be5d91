/* The state of a running launch: its clusters, their blocks, and their warps. */
#ifndef TRACER_SASS_MACHINE_H
#define TRACER_SASS_MACHINE_H

#include "tracer/sass/program.h"

#define ALL_LANES UINT32_MAX
#define LANES(lane) for (unsigned lane = 0; lane < SASS_LANES; lane++)

/* Generic addresses reach the constant banks here, 64 KiB apart. */
#define CONSTANT_WINDOW UINT64_C(0x7e8003000000)

enum {
    BANK_BYTES = 1 << 16,
    RANK_SHIFT = 24, /* a shared address holds its block's rank in the cluster from this bit up */
    WINDOW_BYTES = 1 << RANK_SHIFT,
    STACK_TOP = 0xfffd00,
    MOST_STACK_BYTES = 512 << 10,
    RESERVED_SHARED_BYTES = 1024,
    MOST_WARPS = 32,
    NAMED_BARRIERS = 16,
    WARPGROUP_WARPS = 4,
    BARRIERS = NAMED_BARRIERS + MOST_WARPS / WARPGROUP_WARPS, /* each warpgroup has one that programs cannot name */
    MOST_WATCHES = 128,
    REMEMBERED_ITERATIONS = 4,
    CACHED_ALLOCATIONS = 256,
};

/* A 32-bit or a 64-bit value in each lane. */
typedef union {
    _Alignas(64) uint32_t u[SASS_LANES];
    int32_t s[SASS_LANES];
    float f[SASS_LANES];
} words;

typedef union {
    _Alignas(64) uint64_t u[SASS_LANES];
    int64_t s[SASS_LANES];
    double f[SASS_LANES];
} pairs;

enum wait { READY, AT_BSYNC, AT_WARPSYNC, AT_BARRIER, AT_CLUSTER_BARRIER, POLLING };

/* Some of a warp's lanes, which are at the same instruction. */
struct path {
    uint32_t next_op, lanes;
    enum wait wait;
    uint32_t barrier; /* the one that it waits at */
};

/* Memory that a polling warp waits to see change. */
struct watch {
    const uint8_t *cell;
    uint32_t bits, value;
};

/* What a warp's recent iterations did, which tells whether it is waiting in a loop. */
struct poll {
    uint64_t signature; /* of the instructions and addresses since the last backward branch */
    uint64_t earlier[REMEMBERED_ITERATIONS];
    uint64_t recording;      /* the signature whose return ends the recording of watches, or 0 */
    uint64_t changes_before; /* the machine's, when the iterations began to repeat */
    uint32_t oldest, repeats, recording_since, patience;
    bool reads_now, reads; /* this iteration, or one that repeated, read what others may write */
    bool reads_global, yields, timed_out;
    uint64_t frees; /* the machine's, when the watches were set */
    uint32_t watch_count;
    struct watch watches[MOST_WATCHES];
};

struct warp {
    struct machine *machine;
    struct block *block;
    uint32_t index, alive;
    uint32_t predicates[PREDICATE_ROWS];
    uint32_t path_count;
    bool interrupted;              /* it has completed a barrier, and lets the block's first warp go first */
    struct path paths[SASS_LANES]; /* the last is running */
    uint32_t arrived[BARRIERS], arrived_in_cluster; /* lanes */
    uint32_t barrier_result;
    uint8_t *stacks; /* the lanes', one after another, each ending at STACK_TOP */
    uint32_t stack_bytes;
    struct poll poll;
    /* A GPU has one mask for each barrier. With a copy in each lane, paths at different depths of a recursion can save
     * and restore it in any order. */
    words convergence[CONVERGENCE_BARRIERS];
    words sync_masks;
    words resume_ops;   /* where ENDCOLLECTIVE goes */
    words return_pc[2]; /* Rpc */
    words registers[REGISTER_ROWS];
};

struct barrier {
    uint32_t arrived_warps;
    uint32_t expected_threads; /* or 0 for all */
    uint32_t threads, votes;   /* that BAR.RED has counted */
    const struct op *op;
};

struct block {
    struct cluster *cluster;
    uint32_t index[3], rank, sm;
    uint32_t live_warps;
    struct barrier barriers[BARRIERS];
    uint8_t *shared;
    struct warp *warps;
    void *in_sink;
};

/* Without clusters, each block is one. */
struct cluster {
    struct cluster *next;
    uint32_t live_blocks;
    size_t mapped_bytes;
    struct block blocks[];
};

struct machine {
    const struct sass_program *program;
    const struct sass_launch *launch;
    const struct sass_device *device;
    const struct sass_sink *sink;
    uint32_t entry; /* the kernel's first op */
    uint32_t block_threads, block_warps, cluster_size[3], cluster_blocks, shared_bytes;
    struct sass_bank banks[SASS_CONSTANT_BANKS];
    struct sass_allocation allocations[CACHED_ALLOCATIONS]; /* the last that each op used */

    struct sass_totals totals;
    uint64_t changes; /* counts writes that changed memory, and exits */
    uint64_t clock_reads, sleeps, slept_ns, frees;
    bool failed;
    ww_error *error;

    /* The step being executed. A null instruction is not reported. */
    const struct op *op;
    struct sass_step step;
    pairs addresses, shared_addresses;
    words values;
    struct sass_bulk_copy bulk_copy;
    ARRAY(struct sass_extent) extents;

    _Alignas(64) uint8_t driver_bank[BANK_BYTES];
};

static inline struct path *running_path(struct warp *warp)
{
    return &warp->paths[warp->path_count - 1];
}

/* ---- fault.c ---- */

/* Stops the launch after this step. Only the first fault is reported. */
PRINTF_LIKE(3) void sass_fault(struct warp *warp, unsigned lane, const char *format, ...);

/* The step's instruction has a variant that the interpreter lacks. */
void sass_fault_form(struct warp *warp);

/* ---- driver_bank.c ---- */

/* Sets `shared_bytes` and the banks. */
void sass_prepare_banks(struct machine *machine);

/* ---- warp.c ---- */

/* Runs until none of its paths can. False if none could. */
bool sass_run_warp(struct warp *warp);

/* Moves some lanes of the running path to a path of their own. */
void sass_divert(struct warp *warp, struct path moved);

/* Makes waiting lanes ready. Those at the same instruction become one path. */
void sass_release(struct warp *warp, uint32_t lanes);

uint32_t sass_waiting_lanes(const struct warp *warp, enum wait wait);
uint32_t sass_lanes_at(const struct warp *warp, enum wait wait, uint32_t barrier);

/* Lets the lanes that last reached a BSYNC go on without the others. False if none waits at one. */
bool sass_abandon_convergence(struct warp *warp);

/* ---- poll.c ---- */

/* Notes a read of memory that another thread may be waited on to write. */
void sass_note_shared_read(struct warp *warp, uint8_t *const cells[SASS_LANES], uint32_t lanes, bool global);

/* Called when the running path has branched backward. Suspends it if it seems to wait for another thread. */
void sass_end_iteration(struct warp *warp);

/* Suspends the running path until some bits of a word change. */
void sass_await(struct warp *warp, const uint8_t *cell, uint32_t bits);

/* Each resumes the warp's polling paths: if what they watch has changed, or anyway. False if it resumes none. */
bool sass_wake(struct warp *warp);
bool sass_time_out(struct warp *warp);

/* ---- instructions/barrier.c ---- */

/* Completes the barriers that waited only for lanes that have now exited. */
void sass_note_exit(struct warp *warp);

/* ---- system_calls.c ---- */

/* False if the address is not a system call's. */
bool sass_system_call(struct warp *warp, uint64_t address, uint32_t lanes);

#endif
