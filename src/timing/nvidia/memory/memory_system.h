/* Everything beyond an NVIDIA GPU's L1 caches: the crossbar, the L2 slices and the DRAM channels.
 *
 * Time passes in windows no longer than `memory_lookahead`, each in two phases:
 *  1. For each port: `memory_receive` for its SMs, which then run and call `memory_send`; then `memory_depart`.
 *  2. For each partition: `memory_serve`.
 * Within a phase, ports or partitions may run on different workers at once; results do not depend on which. */
#ifndef TIMING_NVIDIA_MEMORY_MEMORY_SYSTEM_H
#define TIMING_NVIDIA_MEMORY_MEMORY_SYSTEM_H

#include "counters/records.h"
#include "model/model.h"
#include "timing/memory/ticks.h"

enum { LINE_BYTES = 128, SECTOR_BYTES = 32, LINE_SECTORS = LINE_BYTES / SECTOR_BYTES };

enum { LONGEST_WINDOW_CYCLES = 512 };

enum request_kind { REQUEST_READ, REQUEST_WRITE, REQUEST_ATOMIC, REQUEST_REDUCE };

enum prefetcher { PREFETCHER_NONE, PREFETCHER_L1, PREFETCHER_L2 };

/* Some sectors of one line. The SM owns it, and leaves it alone from `memory_send` until it is received again. */
struct memory_request {
    uint64_t line;           /* the address over LINE_BYTES */
    uint64_t cycle;          /* sent: when it leaves L1. Received: when its answer reaches L1 */
    uint32_t site;           /* the instruction that caused it: an index into `memory_worker.sites` */
    uint32_t l1_cycles : 22; /* what L1 adds, before and after, for the latency counters */
    uint32_t prefetcher : 2; /* enum prefetcher: who made this read, if no instruction did */
    uint32_t warp : 8;       /* its slot in the SM */
    uint32_t words;          /* of a write: the line's 4-byte words that it covers whole, a bit each */
    uint16_t sm;
    uint8_t kernel;       /* its kernel slot */
    uint8_t kind;         /* enum request_kind */
    uint8_t sectors;      /* a mask */
    uint8_t partial;      /* those of a write's sectors that it does not cover whole */
    uint8_t repeats;      /* of an atomic: the most lanes that share one address */
    bool from_dram;       /* set as soon as L2 has missed */
    uint32_t owner : 24;  /* for the SM to tell what awaits it */
    bool is_coherent : 1; /* a read that must see every SM's stores */

    /* The rest is the memory system's own. */
    bool is_far : 1; /* served by the other half of a split L2 */
    uint32_t outbound_cycles, dram_queue_cycles;
    struct memory_request *next_waiter; /* for the same fill */
    union {
        uint64_t lookup_tick; /* while it waits for DRAM */
        uint64_t dram_cycles; /* once it is answered */
    };
};
_Static_assert(sizeof(struct memory_request) <= 64, "a request is one cache line of the host");

/* The counters of PC scope that the memory system keeps. */
struct memory_site {
    uint64_t crossbar_flits;
    uint64_t l2_read_hits, l2_read_merges, l2_read_misses, l2_write_hits, l2_write_merges, l2_write_misses;
    uint64_t dram_reads, dram_writes, dram_activates, dram_precharges;
};

/* What one worker counts into. The caller owns it, and grows `sites` between windows. */
struct memory_worker {
    uint32_t index;
    struct memory_site *sites;
    const uint32_t *site_pcs;
};

static inline ww_request_kind kind_for_modules(enum request_kind kind)
{
    return kind == REQUEST_READ ? WW_LOAD : kind == REQUEST_WRITE ? WW_STORE : WW_ATOMIC;
}

static inline ww_request request_for_modules(const struct memory_request *request, const struct memory_worker *worker,
                                             uint64_t cycle)
{
    const ww_request_kind kind = request->prefetcher ? WW_PREFETCH : kind_for_modules(request->kind);
    return (ww_request){request->line,    cycle, worker->site_pcs[request->site], request->sm, request->warp,
                        request->sectors, kind};
}

struct memory_answers {
    struct memory_request *const *requests;
    size_t count;
};

struct memory_system;

/* `kernel_slots` kernels may run at once. */
struct memory_system *memory_create(const struct ww_model *model, uint32_t workers, uint32_t kernel_slots,
                                    ww_error *error);
void memory_destroy(struct memory_system *memory);

/* The fewest core cycles from a request's leaving L1 to its answer: the longest safe window. */
uint32_t memory_lookahead(const struct memory_system *memory);

/* Port p serves `memory_sms_per_port` SMs from p times that. A partition is a DRAM channel with its L2 slices. */
uint32_t memory_sms_per_port(const struct memory_system *memory);
uint32_t memory_partition_count(const struct memory_system *memory);

/* Phase 1. Whether anything has come back for the port's SMs, now or for later, or has yet to depart: a cheap test,
 * to skip idle ports. */
bool memory_port_has_answers(const struct memory_system *memory, uint32_t port);

/* Phase 1. The answers that reach the port's SMs before cycle `until`, each SM's in order of time. Every request is
 * answered, a write by an acknowledgement. The list lasts until the worker's next. */
struct memory_answers memory_receive(struct memory_system *memory, struct memory_worker *worker, uint32_t port,
                                     uint64_t until);

/* Phase 1. Queues a request, and returns the flits of it and its answer, which an SM counts for itself. One SM's cycles
 * never decrease, and may lie beyond the window. */
uint32_t memory_send(struct memory_system *memory, struct memory_request *request);

/* Phase 1. Sends into the crossbar what the port's SMs have queued for before cycle `until`. */
void memory_depart(struct memory_system *memory, struct memory_worker *worker, uint32_t port, uint64_t until);

/* Between the phases. Lists the partitions that have work in this window, and returns how many. */
uint32_t memory_busy_partitions(struct memory_system *memory, uint32_t *partitions);

/* Phase 2. Serves all that left L1 before cycle `until`. */
void memory_serve(struct memory_system *memory, struct memory_worker *worker, uint32_t partition, uint64_t until);

/* The rest is for between windows. */

/* Whether the host's memory has run out. Requests have then been lost, so the replay must end. */
bool memory_has_failed(const struct memory_system *memory);

/* Adds to `sum` what was counted for a kernel slot since the last call, and to `channels[c]`, for each partition c
 * that counted anything, its part. */
void memory_collect(struct memory_system *memory, uint32_t kernel, union counters *sum, union counters *channels);

/* Moves a kernel slot's latency histograms into `end`. */
void memory_collect_latencies(struct memory_system *memory, uint32_t kernel, struct kernel_end_record *end);

/* An access to some sectors of a line that only changes what L2 holds. Returns the sectors that DRAM would move. */
uint32_t memory_touch(struct memory_system *memory, uint64_t line, uint32_t sectors, bool is_write);

/* A copy from the host, which takes no time and may leave its tail in L2. */
void memory_copy_from_host(struct memory_system *memory, uint64_t address, uint64_t bytes);

/* A kernel slot has had all its answers by `cycle`, and a window has ended at `until`. DRAM turns to the write-backs
 * that it has queued. Returns when those are done; if that is after `until`, ask again after the next window. */
uint64_t memory_drain(struct memory_system *memory, struct memory_worker *worker, uint32_t kernel, uint64_t cycle,
                      uint64_t until);

enum { MOST_MOVED_PAGES = 1 << 14 };

/* Before any request: every address lies this many pages of 2 MiB further on. */
void memory_move_pages(struct memory_system *memory, uint32_t pages);

/* The channels take turns to refresh, from `cycle` on, by when `lead` of their round has passed: a share below 1. */
void memory_time_refresh(struct memory_system *memory, uint64_t cycle, double lead);

/* A kernel starts with no request in flight, at this core clock, which may change `memory_lookahead`. L2 is
 * flushed if the model says so. */
void memory_start_kernel(struct memory_system *memory, double core_mhz);

#endif
