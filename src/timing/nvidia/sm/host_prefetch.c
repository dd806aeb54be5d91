/* Bringing into the host's cache what an SM is about to use. */
#include "timing/nvidia/sm/host_prefetch.h"

#include "timing/nvidia/sm/sm.h"

enum { BUSY_ISSUES_PER_WARP = 2, SETS_PER_LOOKUP = 4 };

ALWAYS_INLINE void touch(uintptr_t start, uintptr_t end, uintptr_t stride)
{
    for (uintptr_t at = start; at < end; at += stride)
        (void)*(const volatile char *)at; // NOLINT(performance-no-int-to-ptr)
}

ALWAYS_INLINE void touch_bytes(const void *start, size_t bytes)
{
    touch((uintptr_t)start, (uintptr_t)start + bytes, HOST_LINE_BYTES);
}

static void add_range(struct host_prefetcher *host_prefetcher, const void *start, size_t count, size_t stride)
{
    host_prefetcher->ranges[host_prefetcher->range_count++] =
        (struct host_range){(uintptr_t)start, (uintptr_t)start + count * stride, stride};
}

static void add_bytes(struct host_prefetcher *host_prefetcher, const void *start, size_t bytes)
{
    add_range(host_prefetcher, start, divide_up(bytes, HOST_LINE_BYTES), HOST_LINE_BYTES);
}

/* It reads only what is written between windows. */
void host_prefetch_aim(struct host_prefetcher *host_prefetcher, const struct sm *sm)
{
    host_prefetcher->sm = sm;
    host_prefetcher->range_count = 0;
    if (!sm)
        return;
    const struct cache *tags = &sm->l1.tags;
    const size_t slots = (size_t)sm->policy->vector_count * VECTOR_SLOTS;
    if (sm->host_forecast.sweeps_tags)
        add_bytes(host_prefetcher, tags->groups,
                  (size_t)tags->sets.places * tags->groups_per_set * sizeof *tags->groups);
    if (sm->host_forecast.busy_warps) {
        add_range(host_prefetcher, &sm->subcores[0].warps->sync, sm->subcore_count * slots, sizeof(struct warp));
        add_bytes(host_prefetcher, sm->scoreboards,
                  (size_t)sm->host_forecast.busy_warps * sm->scoreboard_entries * sizeof *sm->scoreboards);
        add_range(host_prefetcher, sm->subcores[0].warps, sm->subcore_count * slots, sizeof(struct warp));
    }
    add_bytes(host_prefetcher, sm->kinds.items, sm->kinds.count * sizeof *sm->kinds.items);
    add_bytes(host_prefetcher, sm->subcores[0].scheduler.vectors,
              (size_t)sm->subcore_count * sm->policy->vector_count * sizeof(struct slot_vectors));
    add_bytes(host_prefetcher, sm, offsetof(struct sm, subcores) + sm->subcore_count * sizeof *sm->subcores);
}

void host_prefetch_finish(struct host_prefetcher *host_prefetcher, const struct sm *sm, uint64_t until)
{
    if (host_prefetcher->sm != sm || host_prefetcher->until != until)
        host_prefetch_aim(host_prefetcher, sm);
    host_prefetcher->until = until;
    for (; host_prefetcher->range_count; host_prefetcher->range_count--) {
        const struct host_range *range = &host_prefetcher->ranges[host_prefetcher->range_count - 1];
        touch(range->next, range->end, range->stride);
    }
}

ALWAYS_INLINE void touch_warp(const struct sm *sm, size_t subcore, size_t slot)
{
    const size_t in_sm = slot * sm->subcore_count + subcore;
    touch_bytes(&sm->subcores[subcore].warps[slot], offsetof(struct warp, sync) + 1);
    touch_bytes(sm->scoreboards + in_sm * sm->scoreboard_entries, sm->scoreboard_entries * sizeof *sm->scoreboards);
}

VECTORIZED void host_prefetch_warps(const struct sm *sm, uint64_t until)
{
    const struct l1 *l1 = &sm->l1;
    for (uint32_t i = 0; i < sm->blocks_used; i++)
        touch_bytes(&sm->blocks[i], offsetof(struct resident_block, barriers.named[1]));
    if (sm->host_forecast.busy_warps)
        return;
    for (uint32_t number = l1->first_load; number != l1->next_load && !l1_load(l1, number)->lines_awaited; number++)
        touch_warp(sm, l1_load(l1, number)->subcore, l1_load(l1, number)->slot);
    for (uint32_t i = 0; i < sm->subcore_count; i++) {
        FOR_EACH_BIT (slot, scheduler_slots_before(&sm->subcores[i].scheduler, sm->policy, pick_key(until, sm->epoch)))
            touch_warp(sm, i, slot);
    }
}

size_t host_forecast(struct sm *sm)
{
    const bool is_busy = sm->issued > (uint64_t)BUSY_ISSUES_PER_WARP * sm->resident_warps;
    sm->host_forecast = (struct host_forecast){
        .busy_warps = is_busy ? sm->resident_warps : 0,
        .sweeps_tags = sm->lookups * SETS_PER_LOOKUP >= sm->l1.tags.sets.places,
    };
    sm->lookups = 0;
    return sizeof *sm + sm->resident_warps * (sizeof(struct warp) + sm->scoreboard_entries * sizeof *sm->scoreboards);
}
