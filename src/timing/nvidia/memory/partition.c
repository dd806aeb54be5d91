/* Passes misses from a partition's slices to its DRAM channel, in order of time, and answers those that wait for them.
 */
#include "timing/nvidia/memory/slice.h"

#include <math.h>

bool partition_init(struct partition *partition, struct arena *arena, const struct ww_model *model,
                    struct crossbar *crossbar, uint32_t index)
{
    const uint32_t mshrs = model->l2_slices_per_channel * model->l2_miss_registers;
    *partition = (struct partition){
        .crossbar = crossbar,
        .tallies = arena_allocate(arena, crossbar->kernel_slots, sizeof *partition->tallies),
        .index = index,
        .fills = arena_allocate(arena, mshrs + 1, sizeof *partition->fills),
        .dram = dram_create(arena, model, LINE_BYTES),
    };
    if (!partition->tallies || !partition->fills || !partition->dram)
        return false;
    return l2_init(partition, arena, model) && partition_add_modules(partition, arena, model);
}

/* A rate of 0 is no limit. */
static uint64_t sector_ticks(double bytes_per_cycle, const struct ww_model *model, double core_mhz)
{
    return bytes_per_cycle > 0 ? ticks_of(SECTOR_BYTES / fmax(bytes_per_cycle, 1), model->clock_l2_mhz, core_mhz) : 0;
}

void partition_set_clock(struct partition *partition, const struct ww_model *model, double core_mhz)
{
    partition->sector_ticks = sector_ticks(model->l2_bytes_per_cycle, model, core_mhz);
    partition->atomic_ticks = ticks_of(model->l2_atomic_cycles, model->clock_l2_mhz, core_mhz);
    partition->far_ticks = ticks_of(model->l2_far_latency_cycles, model->clock_l2_mhz, core_mhz);
    partition->coherent_far_ticks = ticks_of(model->l2_coherent_far_latency_cycles, model->clock_l2_mhz, core_mhz);
    partition->link_sector_ticks = sector_ticks(model->l2_far_bytes_per_cycle, model, core_mhz);
    dram_set_clock(partition->dram, model, core_mhz);
}

/* Holds a slice that has a miss until `tick`, and returns for how long. */
ALWAYS_INLINE uint64_t stall(struct slice *slice, uint64_t tick)
{
    const uint64_t ticks = max_u64(tick, slice->due) - slice->due;
    slice->due += ticks;
    slice->free += ticks;
    slice->last_stall = ticks ? tick : slice->last_stall;
    return ticks;
}

/* A miss waits for the slice's first register to be free. When that will be is known once DRAM starts any fill. */
ALWAYS_INLINE void await_mshr(struct partition *partition, struct slice *slice)
{
    if (!slice->unused_mshrs && slice->first_started == NO_FILL)
        return;
    slice->needs &= ~(uint32_t)NEEDS_MSHR;
    if (!slice->unused_mshrs)
        partition->tallies[slice->miss.request->kernel].mshr_stall_ticks +=
            stall(slice, partition->fills[slice->first_started].done);
}

/* Taking an unused one last keeps few in the host's cache. */
ALWAYS_INLINE uint16_t take_mshr(struct partition *partition, struct slice *slice)
{
    const uint16_t index = slice->first_started;
    if (index == NO_FILL || partition->fills[index].done > partition->now) {
        slice->unused_mshrs--;
        return ++partition->fills_used;
    }
    slice->first_started = partition->fills[index].next;
    host_prefetch_to_write(&partition->fills[slice->first_started]);
    return index;
}

ALWAYS_INLINE void start_fill(struct partition *partition, struct slice *slice)
{
    const struct miss *miss = &slice->miss;
    const uint16_t index = take_mshr(partition, slice);
    partition->fills[index] = (struct fill){
        .done = NEVER, .line = miss->line, .site = miss->request->site, .slice = (uint8_t)(slice - partition->slices)};
    partition->last_fill[miss->slot] = index;
    *cache_valid(&partition->tags, miss->slot) |= (uint8_t)(miss->fetches | miss->fetches << LINE_SECTORS);
    dram_enqueue(partition->dram,
                 &(struct dram_access){.arrival = partition->now,
                                       .line = address_locate(&partition->crossbar->map, miss->line).line,
                                       .owner = index,
                                       .bytes = (uint16_t)(count_bits(miss->fetches) * SECTOR_BYTES),
                                       .kernel = miss->request->kernel,
                                       .sm = miss->request->sm,
                                       .warp = miss->request->warp});
}

ALWAYS_INLINE void send_miss(struct partition *partition, struct slice *slice)
{
    const struct miss *miss = &slice->miss;
    struct memory_request *request = miss->request;
    partition->tallies[request->kernel].queue_stall_ticks += stall(slice, partition->now);
    slice->needs = 0;
    if (miss->fetches)
        start_fill(partition, slice);
    if (miss->write.sectors)
        l2_write_back(partition, request->kernel, &miss->write);

    /* A fill that the request was to share may have ended during the stall. */
    if (miss->waits_for_fill && slice_valid_at(partition, miss->slot, miss->line, partition->now) > ALL_SECTORS) {
        slice_wait_for_fill(partition, request, partition->last_fill[miss->slot]);
    } else {
        request->dram_queue_cycles += (uint32_t)((partition->now - request->lookup_tick) / CYCLE_TICKS);
        request->dram_cycles = 0;
        slice_answer(partition, request, slice->free - partition->sector_ticks, NO_FILL);
    }
}

/* Now that a fill's end is known, so are its answers, and when its register will be free. */
ALWAYS_INLINE void schedule_fill(struct partition *partition, uint16_t index, uint64_t start, uint64_t done)
{
    struct fill *fill = &partition->fills[index];
    struct slice *slice = &partition->slices[fill->slice];
    fill->done = done;
    for (struct memory_request *request = fill->waiters; request; request = request->next_waiter)
        slice_answer_with_fill(partition, request, index, start);
    *(slice->first_started == NO_FILL ? &slice->first_started : &partition->fills[slice->last_started].next) = index;
    slice->last_started = index;
    if (UNLIKELY(slice->needs & NEEDS_MSHR))
        await_mshr(partition, slice);
}

/* A write's owner is the site that dirtied its line; a read's is its fill. */
ALWAYS_INLINE void start_dram_access(struct partition *partition)
{
    const struct dram_service service = dram_issue(partition->dram);
    const uint32_t kernel = service.access.kernel, sectors = service.access.bytes / SECTOR_BYTES;
    uint32_t site = service.access.owner;
    if (service.access.write) {
        PARTITION_COUNT(partition, kernel, site, dram_reads, service.access.merged_sectors);
        PARTITION_COUNT(partition, kernel, site, dram_writes, sectors - service.access.merged_sectors);
        partition->tallies[kernel].queued_writes--;
        partition->tallies[kernel].written_tick = service.bus_free;
    } else {
        site = partition->fills[service.access.owner].site;
        PARTITION_COUNT(partition, kernel, site, dram_reads, sectors);
        schedule_fill(partition, (uint16_t)service.access.owner, service.start, service.done);
    }
    if (service.activated) {
        PARTITION_COUNT(partition, kernel, site, dram_activates, 1);
        PARTITION_COUNT(partition, kernel, site, dram_precharges, service.precharged);
    }
    partition->tallies[kernel].row_hits += sectors - service.activated;
    partition->tallies[kernel].busy_ticks += service.busy_ticks;
    partition->tallies[kernel].pending_ticks += service.pending_ticks;
}

struct due_slice {
    struct slice *slice; /* of those that can go on, the one that has been due longest */
    uint64_t tick;
};

ALWAYS_INLINE struct due_slice earliest_due_slice(const struct partition *partition)
{
    const uint32_t lacks = partition->dram->status.full | NEEDS_MSHR;
    struct due_slice earliest = {.slice = partition->slices, .tick = NEVER};
    for (struct slice *slice = partition->slices; slice < partition->slices + partition->slice_count; slice++) {
        const uint64_t due = slice->due | -(uint64_t)((slice->needs & lacks) != 0);
        earliest.slice = due < earliest.tick ? slice : earliest.slice;
        earliest.tick = min_u64(earliest.tick, due);
    }
    earliest.tick = max_u64(earliest.tick, partition->now);
    return earliest;
}

/* While DRAM has a backlog, most of its entries, the fills and those that wait for them are about to be touched. */
ALWAYS_INLINE void host_prefetch_fills(const struct partition *partition)
{
    const struct dram *dram = partition->dram;
    if (dram->queues[READ].count < HOST_PACKETS_AHEAD)
        return;
    for (uint32_t i = 1; i <= dram->fresh_entry; i += 64 / sizeof *dram->entries)
        host_prefetch_to_write(&dram->entries[i]);
    for (const struct fill *fill = partition->fills; fill <= partition->fills + partition->fills_used; fill++)
        host_prefetch_to_write(fill->waiters);
}

VECTORIZED void partition_serve(struct partition *partition, const struct memory_worker *worker, uint64_t until)
{
    const struct exchange *arrivals = &partition->crossbar->to_partitions;
    const struct dram_status *dram = &partition->dram->status;
    const uint64_t end = until * CYCLE_TICKS;
    partition->worker = *worker;
    partition->visits++;
    host_prefetch_fills(partition);
    slices_accept(partition, exchange_take(arrivals, worker->index, partition->index, &partition->later, until));

    struct due_slice earliest;
    for (;;) {
        earliest = earliest_due_slice(partition);
        const uint64_t next = min_u64(dram->next_issue, earliest.tick);
        if (next >= end)
            break;
        partition->now = next;
        if (next == dram->next_issue) {
            start_dram_access(partition);
            continue;
        }
        if (earliest.slice->needs)
            send_miss(partition, earliest.slice);
        slice_run(partition, earliest.slice, partition->is_in_step ? next + 1 : end);
        if (earliest.slice->needs & NEEDS_MSHR)
            await_mshr(partition, earliest.slice);
    }
    exchange_set_busy(arrivals, partition->index, earliest.tick != NEVER || dram->next_issue != NEVER);
}

uint64_t partition_drain(struct partition *partition, const struct memory_worker *worker, uint32_t kernel,
                         uint64_t cycle, uint64_t until)
{
    const struct partition_tally *tally = &partition->tallies[kernel];
    if (tally->queued_writes && !partition->dram->draining) {
        dram_drain(partition->dram, cycle * CYCLE_TICKS);
        partition_serve(partition, worker, until);
    }
    return tally->queued_writes ? until + 1 : cycle_after(tally->written_tick);
}

static inline void add_to_both(union counters *sum, union counters *channel, enum counter counter, uint64_t value)
{
    sum->at[counter] += value;
    channel->at[counter] += value;
}

void partition_collect(struct partition *partition, uint32_t kernel, union counters *sum, union counters *channel)
{
    struct partition_tally *tally = &partition->tallies[kernel];
    if (tally->collected_at == partition->visits)
        return;
#define ADD(name, value) add_to_both(sum, channel, COUNTER_##name, value)
#define ADD_TRAFFIC(name) ADD(name, tally->traffic.name)
    ADD_TRAFFIC(l2_read_hits);
    ADD_TRAFFIC(l2_read_merges);
    ADD_TRAFFIC(l2_read_misses);
    ADD_TRAFFIC(l2_write_hits);
    ADD_TRAFFIC(l2_write_merges);
    ADD_TRAFFIC(l2_write_misses);
    ADD_TRAFFIC(dram_reads);
    ADD_TRAFFIC(dram_writes);
    ADD_TRAFFIC(dram_activates);
    ADD_TRAFFIC(dram_precharges);
    ADD(dram_row_hits, tally->row_hits);
    ADD(dram_busy_cycles, take_whole_cycles(&tally->busy_ticks));
    ADD(dram_pending_cycles, take_whole_cycles(&tally->pending_ticks));
    ADD(dram_queue_stalls, take_whole_cycles(&tally->queue_stall_ticks));
    ADD(l2_miss_register_stalls, take_whole_cycles(&tally->mshr_stall_ticks));
#undef ADD_TRAFFIC
#undef ADD
    if (partition->modules) {
        counters_add(sum, &partition->modules->counters);
        counters_add(channel, &partition->modules->counters);
        partition->modules->counters = (union counters){0};
    }
    tally->traffic = (struct memory_site){0};
    tally->row_hits = 0;
    tally->collected_at = partition->visits;
}
