/* Bringing into the host's cache what an SM is about to use.
 *
 * Together the SMs outgrow that cache, so each starts every window cold, and left to itself would wait for one line
 * after another. So while one SM runs, the next is prefetched, a few lines at a time: processors drop a burst of
 * prefetches. What is still missing when it starts is read all at once. */
#ifndef TIMING_NVIDIA_SM_HOST_PREFETCH_H
#define TIMING_NVIDIA_SM_HOST_PREFETCH_H

#include "base/numbers.h"
#include <stdbool.h>
#include <stddef.h>

struct sm;

enum { HOST_LINE_BYTES = 64, HOST_LINES_AT_ONCE = 8, MOST_HOST_RANGES = 8 };

/* SMs that together use less than this stay in the cache of any host. */
enum { HOST_CACHE_BYTES = 512 << 10 };

/* What an SM will want of the host's cache, going by its last window. */
struct host_forecast {
    uint32_t busy_warps; /* 0 if only a few will issue */
    bool sweeps_tags;    /* of L1 */
};

/* Between windows. Returns about how many bytes the SM uses. */
size_t host_forecast(struct sm *sm);

struct host_prefetcher {
    const struct sm *sm;
    uint64_t until;       /* the window that its ranges hold for: an SM's arrays may move after it */
    uint32_t range_count; /* of those still to do, last first */
    struct host_range {
        uintptr_t next, end, stride;
    } ranges[MOST_HOST_RANGES];
};

/* Aims at an SM, which another thread may be running, or at none. */
void host_prefetch_aim(struct host_prefetcher *host_prefetcher, const struct sm *sm);

ALWAYS_INLINE void host_prefetch_step(struct host_prefetcher *host_prefetcher)
{
    if (!host_prefetcher->range_count)
        return;
    struct host_range *range = &host_prefetcher->ranges[host_prefetcher->range_count - 1];
    for (uintptr_t i = 0; i < HOST_LINES_AT_ONCE; i++)
        __builtin_prefetch((const void *)(range->next + i * range->stride)); // NOLINT(performance-no-int-to-ptr)
    range->next += HOST_LINES_AT_ONCE * range->stride;
    host_prefetcher->range_count -= range->next >= range->end;
}

/* Reads what the SM needs in every window, unless it has been prefetched. */
void host_prefetch_finish(struct host_prefetcher *host_prefetcher, const struct sm *sm, uint64_t until);

/* Once it has its answers: reads the warps that may issue before cycle `until`. */
void host_prefetch_warps(const struct sm *sm, uint64_t until);

#endif
