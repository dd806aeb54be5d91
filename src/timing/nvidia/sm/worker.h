/* What one thread keeps for the SMs that it runs. Any thread may run any SM: all of this is summed or only saves work.
 */
#ifndef TIMING_NVIDIA_SM_WORKER_H
#define TIMING_NVIDIA_SM_WORKER_H

#include "timing/nvidia/memory/memory_system.h"
#include "timing/nvidia/sm/coalescer.h"
#include "timing/nvidia/sm/host_prefetch.h"
#include "timing/profile.h"

enum { SITE_REASONS = 4 };

/* The counters of a site that are copied to the profile as they are. */
// clang-format off
#define SITE_COUNTERS(X)                                         \
    X(not_selected_cycles)                                       \
    X(shared_requests) X(shared_passes) X(shared_bank_conflicts) \
    X(l1_requests) X(l1_sectors)                                 \
    X(l1_read_hits) X(l1_read_merges) X(l1_read_misses)          \
    X(l1_write_hits) X(l1_write_merges) X(l1_write_misses)       \
    X(icache_misses) X(constant_hits) X(constant_misses)       \
    X(warp_insts) X(thread_insts) X(skipped_insts) /* of skipped polls alone */
// clang-format on

struct site_tally {
    uint64_t executions, lanes;
    /* Most instructions only ever wait for a few others. The rest of their waits go to the worker's table. */
    uint32_t reasons __attribute__((vector_size(SITE_REASONS * sizeof(uint32_t))));
    uint64_t reason_cycles[SITE_REASONS];
    uint64_t pipe_cycles;
#define DECLARE(counter) uint64_t counter;
    SITE_COUNTERS(DECLARE)
#undef DECLARE
    uint64_t idle_lanes; /* charged for, where lanes are not gated */
};

/* A wait for a reason that its site's tally has no place for yet. */
struct deferred_wait {
    uint32_t site, reason;
    uint64_t cycles;
};

struct worker {
    _Alignas(64) struct site_tally *sites;
    struct memory_worker memory;
    size_t site_capacity, memory_site_capacity; /* the ledger makes room for both */
    struct wait_table waits; /* by site in place of `index`, and by a wakeup's reason in place of `waited_index` */
    struct coalescer *coalescer;
    struct host_prefetcher host_prefetcher;
    bool has_failed;
    uint32_t failed_sm;
    ww_error error;
    uint32_t deferred_count;
    struct deferred_wait deferred[LONGEST_WINDOW_CYCLES]; /* of one turn of a sub-core */
};

#endif
