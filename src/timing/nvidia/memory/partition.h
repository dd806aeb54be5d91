/* A memory partition: one DRAM channel, the L2 slices in front of it, and the fills that pass between them. */
#ifndef TIMING_NVIDIA_MEMORY_PARTITION_H
#define TIMING_NVIDIA_MEMORY_PARTITION_H

#include "timing/memory/cache.h"
#include "timing/memory/dram_state.h"
#include "timing/nvidia/memory/crossbar.h"

/* What a slice may have to wait for. */
enum { NEEDS_READ_ROOM = DRAM_READS_FULL, NEEDS_WRITE_ROOM = DRAM_WRITES_FULL, NEEDS_MSHR = 4 };

enum { ALL_SECTORS = (1 << LINE_SECTORS) - 1, NO_FILL = 0 };

/* Some sectors of a physical line on their way to DRAM, with the site that stored them. */
struct write_back {
    uint32_t line, site;
    uint8_t sectors, partial;
};

/* A request that has been through the tags, with what it asks of DRAM. Its slice waits until DRAM has taken that. */
struct miss {
    struct memory_request *request;
    struct write_back write;
    uint32_t slot, line, fetches; /* `line` is physical, and `fetches` are sectors */
    bool waits_for_fill;
};

struct slice {
    uint64_t due;          /* when it can next act, if it has what it needs; NEVER if it has nothing to do */
    uint32_t needs;        /* not 0 while it holds a miss */
    uint32_t unused_mshrs; /* MSHRs that have never held a fill */
    uint16_t first_started, last_started;   /* its fills that DRAM has started, in the order in which they end */
    uint64_t free, link_free, last_stall;   /* ticks */
    struct packet_queue arrived, forwarded; /* from the crossbar, and from the other half of a split L2 */
    struct miss miss;
};

/* An MSHR: a read from DRAM, and the requests that wait to learn when it will end. */
struct fill {
    struct memory_request *waiters;
    uint64_t done; /* NEVER until DRAM starts it */
    uint32_t line, site;
    uint16_t next;
    uint8_t slice;
};

/* One kernel's counts in one partition. */
struct partition_tally {
    alignas(64) struct memory_site traffic;
    uint64_t row_hits, busy_ticks, pending_ticks, mshr_stall_ticks, queue_stall_ticks;
    uint64_t queued_writes, written_tick; /* in DRAM's queue, and when the last to leave it was done */
    uint64_t collected_at;                /* the partition's `visits` by then */
};

struct partition { /* NOLINT(clang-analyzer-optin.performance.Padding): the fields are grouped by use */
    alignas(64) struct memory_worker worker; /* that is serving it */
    struct crossbar *crossbar;
    struct partition_tally *tallies;
    uint64_t now, visits;
    uint32_t index;

    /* The slices share one tag array, whose sets are interleaved over them. The low half of a slot's valid mask has
     * the sectors that are there or on their way, and the high half those that were on their way
     * when it was last looked at. */
    uint32_t slice_count;
    struct slice *slices;
    struct cache tags;
    uint8_t *slice_of_set;
    uint16_t *last_fill;     /* for each slot. A line's fills end in order, so whoever needs one waits for the last. */
    uint32_t *dirtied_by;    /* for each slot, a site */
    uint32_t *written_words; /* for each slot that has a sector which is dirty but not valid */
    uint32_t most_dirty_ways;
    uint8_t fetched_with[ALL_SECTORS + 1]; /* what a miss on these sectors reads */
    uint64_t sector_ticks, atomic_ticks, far_ticks, coherent_far_ticks, link_sector_ticks;
    enum write_policy write_policy;
    enum write_allocate write_allocate;
    bool ideal, split, merges_partial_writes;
    bool is_in_step; /* its slices affect each other, so none runs ahead */

    struct packet_queue later;
    struct fill *fills;
    uint16_t fills_used;

    struct dram *dram;
    struct partition_modules *modules; /* NULL without any */
};

/* Adds to a counter of a kernel, and to the same counter of the site that caused it. */
#define PARTITION_COUNT(partition, kernel, site, counter, amount) \
    ((partition)->tallies[kernel].traffic.counter += (amount), (partition)->worker.sites[site].counter += (amount))

bool partition_init(struct partition *partition, struct arena *arena, const struct ww_model *model,
                    struct crossbar *crossbar, uint32_t index);
void partition_set_clock(struct partition *partition, const struct ww_model *model, double core_mhz);

/* Takes the requests that have come, and does all that is due before cycle `until`. */
void partition_serve(struct partition *partition, const struct memory_worker *worker, uint64_t until);

/* This partition's part of `memory_drain`. */
uint64_t partition_drain(struct partition *partition, const struct memory_worker *worker, uint32_t kernel,
                         uint64_t cycle, uint64_t until);

/* Moves a kernel's counts into both `sum` and `channel`. */
void partition_collect(struct partition *partition, uint32_t kernel, union counters *sum, union counters *channel);

#endif
