/* An L2 slice. Until it needs DRAM it depends on nothing else, so it runs ahead of the rest of its partition.
 *
 * Host tuning: the masks of a line are written last, since the host stalls on reading a vector of which it has just
 * written a byte. */
#include "timing/nvidia/memory/slice.h"

IMPLEMENTS(L2_WRITE_POLICIES, 2);
IMPLEMENTS(WRITE_ALLOCATIONS, 3);

/* What the other half has forwarded has had its wait there, and goes first. */
static inline struct packet_queue *next_queue(struct slice *slice)
{
    struct packet_queue *arrived = &slice->arrived, *forwarded = &slice->forwarded;
    if (LIKELY(queue_is_empty(forwarded)))
        return arrived;
    return queue_is_empty(arrived) || forwarded->first->tick <= max_u64(arrived->first->tick, slice->free) ? forwarded
                                                                                                           : arrived;
}

static inline uint64_t next_start(const struct slice *slice, const struct packet_queue *queue)
{
    return queue_is_empty(queue) ? NEVER : max_u64(queue->first->tick, slice->free);
}

static inline void host_prefetch_packet(const struct partition *partition, const struct packet *packet)
{
    const size_t slot = (size_t)packet->set * partition->tags.groups_per_set * GROUP_WAYS;
    host_prefetch_to_write(packet->request);
    host_prefetch_tags_set(&partition->tags, packet->set);
    host_prefetch_to_write(&partition->last_fill[slot]);
    host_prefetch_to_write(&partition->dirtied_by[slot]);
}

/* An atomic operation is a read, and then a write that hits. */
static inline void count_access(struct partition *partition, const struct memory_request *request, uint32_t held,
                                uint32_t returning)
{
    const uint32_t kernel = request->kernel, site = request->site;
    const uint32_t misses = count_bits(request->sectors & ~held), merges = count_bits(request->sectors & returning);
    const uint32_t hits = count_bits(request->sectors) - misses - merges;
    if (request->kind == REQUEST_WRITE) {
        PARTITION_COUNT(partition, kernel, site, l2_write_hits, hits);
        PARTITION_COUNT(partition, kernel, site, l2_write_merges, merges);
        PARTITION_COUNT(partition, kernel, site, l2_write_misses, misses);
        return;
    }
    PARTITION_COUNT(partition, kernel, site, l2_read_hits, hits);
    PARTITION_COUNT(partition, kernel, site, l2_read_merges, merges);
    PARTITION_COUNT(partition, kernel, site, l2_read_misses, misses);
    if (request->kind != REQUEST_READ)
        PARTITION_COUNT(partition, kernel, site, l2_write_hits, hits + merges + misses);
}

static inline bool l2_uses_copies(const struct partition *partition, const struct memory_request *request)
{
    return !request->is_coherent || !partition->coherent_far_ticks;
}

void slice_answer(struct partition *partition, struct memory_request *request, uint64_t tick, uint16_t fill)
{
    if (UNLIKELY(request->is_far)) {
        if (request->prefetcher == PREFETCHER_L2) {
            l2_end_prefetch(partition, request);
            return;
        }
        const bool uses_copies = l2_uses_copies(partition, request);
        tick += uses_copies ? partition->far_ticks : partition->coherent_far_ticks;
        if (request->kind == REQUEST_READ && uses_copies)
            l2_keep_copy(partition, request, fill);
    }
    crossbar_answer(partition->crossbar, partition->worker.index, partition->index, request, tick);
}

static inline uint8_t whole_sectors(uint32_t words)
{
    uint32_t sectors = 0;
    for (uint32_t sector = 0; sector < LINE_SECTORS; sector++)
        sectors |= (uint32_t)((uint8_t)(words >> 8 * sector) == UINT8_MAX) << sector;
    return (uint8_t)sectors;
}

void slice_clean_line(struct partition *partition, uint32_t slot, struct write_back *write)
{
    write->sectors = *cache_dirty(&partition->tags, slot);
    if (write->sectors) {
        write->line = cache_line_in(&partition->tags, slot);
        write->site = partition->dirtied_by[slot];
        write->partial = write->sectors & (uint8_t) ~*cache_valid(&partition->tags, slot);
        *cache_dirty(&partition->tags, slot) = 0;
    }
}

/* A sector stays invalid until stores have covered all of it, so a read before then fetches it. */
static inline void store(struct partition *partition, struct miss *miss, uint32_t held, uint32_t dirty)
{
    const struct memory_request *request = miss->request;
    uint32_t valid = held | (request->sectors & ~(uint32_t)request->partial);
    if (UNLIKELY(miss->slot == CACHE_MISS || partition->write_policy == WRITE_THROUGH)) {
        miss->write =
            (struct write_back){miss->line, request->site, request->sectors, request->partial & (uint8_t)~held};
    } else {
        if (request->partial & ~held) {
            uint32_t *words = &partition->written_words[miss->slot];
            *words = (dirty & ~held ? *words : 0) | request->words;
            valid |= whole_sectors(*words);
        }
        partition->dirtied_by[miss->slot] = request->site;
        *cache_dirty(&partition->tags, miss->slot) = (uint8_t)(dirty | request->sectors);
    }
    if (miss->slot != CACHE_MISS)
        *cache_valid(&partition->tags, miss->slot) = (uint8_t)valid;
    if (UNLIKELY(partition->split))
        l2_drop_copy(partition, request);
}

uint32_t slice_valid_at(const struct partition *partition, uint32_t slot, uint32_t line, uint64_t tick)
{
    uint8_t *valid = cache_valid(&partition->tags, slot);
    if (*valid > ALL_SECTORS) {
        const struct fill *fill = &partition->fills[partition->last_fill[slot]];
        if (fill->line != line || fill->done <= tick)
            *valid &= ALL_SECTORS;
    }
    return *valid;
}

void slice_answer_with_fill(struct partition *partition, struct memory_request *request, uint16_t index, uint64_t start)
{
    const uint64_t joined = request->lookup_tick, done = max_u64(joined, partition->fills[index].done);
    start = max_u64(joined, start);
    request->dram_queue_cycles += (uint32_t)((start - joined) / CYCLE_TICKS);
    request->dram_cycles = (done - start) / CYCLE_TICKS;
    slice_answer(partition, request, done, index);
}

void slice_wait_for_fill(struct partition *partition, struct memory_request *request, uint16_t index)
{
    struct fill *fill = &partition->fills[index];
    request->from_dram = true;
    if (fill->done != NEVER) {
        slice_answer_with_fill(partition, request, index, 0);
    } else {
        request->next_waiter = fill->waiters;
        fill->waiters = request;
    }
}

VECTORIZED void slice_make_room(struct partition *partition, struct miss *miss, uint32_t set, bool will_dirty)
{
    struct cache *tags = &partition->tags;
    const bool is_new = miss->slot == CACHE_MISS;
    if (is_new)
        miss->slot = cache_victim(tags, set);
    uint32_t cleaned = is_new ? miss->slot : CACHE_MISS;
    if (will_dirty && !*cache_dirty(tags, miss->slot) && cache_dirty_ways(tags, set) >= partition->most_dirty_ways)
        cleaned = cache_oldest_dirty(tags, set);
    if (cleaned != CACHE_MISS)
        slice_clean_line(partition, cleaned, &miss->write);
    if (is_new)
        cache_replace(tags, set, miss->slot, miss->line);
    else
        cache_touch(tags, set, miss->slot);
}

/* Anything but a read that hits. */
static inline void serve(struct partition *partition, struct slice *slice, uint32_t set, uint32_t held, uint64_t tick)
{
    struct miss *miss = &slice->miss;
    struct memory_request *request = miss->request;
    const bool is_write = request->kind == REQUEST_WRITE, stores = request->kind != REQUEST_READ;
    const uint32_t dirty = miss->slot != CACHE_MISS ? *cache_dirty(&partition->tags, miss->slot) : 0;
    const uint32_t returning = held >> LINE_SECTORS;
    const uint32_t wanted = !is_write                                         ? request->sectors
                            : partition->write_allocate == ALLOCATE_AND_FETCH ? request->partial
                                                                              : 0;
    const uint32_t fetches = partition->fetched_with[wanted & ~held] & ~held;
    count_access(partition, request, is_write ? held | dirty : held, returning);
    PARTITION_COUNT(partition, request->kernel, request->site, l2_read_misses, count_bits(fetches & ~wanted));

    miss->write.sectors = 0;
    if (UNLIKELY(partition->tags.modules) && miss->slot == CACHE_MISS && !(stores && fetches) &&
        cache_is_bypassed(&partition->tags, set))
        miss->slot = is_write ? CACHE_MISS : cache_bypass_slot(&partition->tags);
    else if (miss->slot != CACHE_MISS || !is_write || partition->write_allocate != ALLOCATE_NEVER)
        slice_make_room(partition, miss, set, stores && partition->write_policy == WRITE_BACK);
    if (stores)
        store(partition, miss, held, dirty);

    const bool waits_for_fill = wanted & (~held | returning);
    if (fetches | miss->write.sectors) {
        slice->needs = (fetches ? NEEDS_READ_ROOM | NEEDS_MSHR : 0) | (miss->write.sectors ? NEEDS_WRITE_ROOM : 0);
        miss->fetches = fetches;
        miss->waits_for_fill = waits_for_fill;
        request->lookup_tick = tick;
    } else if (waits_for_fill) {
        request->lookup_tick = tick;
        slice_wait_for_fill(partition, request, partition->last_fill[miss->slot]);
    } else {
        slice_answer(partition, request, slice->free - partition->sector_ticks, NO_FILL);
    }
}

void slice_look_up(struct partition *partition, struct slice *slice, const struct packet *packet, uint64_t tick)
{
    struct memory_request *request = packet->request;
    const uint32_t sectors = request->sectors, line = physical_line(request->line);
    const uint32_t set = cache_open_set(&partition->tags, packet->set), slot = cache_find(&partition->tags, set, line);
    const uint32_t held = slot != CACHE_MISS ? slice_valid_at(partition, slot, line, tick) : 0;
    const bool must_go_home =
        UNLIKELY(packet->detail == SEEKING_COPY) && !l2_uses_copies(partition, request) && !partition->ideal;
    if (!must_go_home && slot != CACHE_MISS && request->kind == REQUEST_READ &&
        (held & (sectors | sectors << LINE_SECTORS)) == sectors) {
        cache_touch(&partition->tags, set, slot);
        PARTITION_COUNT(partition, request->kernel, request->site, l2_read_hits, count_bits(sectors));
        slice_answer(partition, request, slice->free - partition->sector_ticks, NO_FILL);
    } else if (UNLIKELY(partition->ideal)) {
        request->is_far = false;
        count_access(partition, request, ALL_SECTORS, 0);
        slice_answer(partition, request, slice->free - partition->sector_ticks, NO_FILL);
    } else if (UNLIKELY(packet->detail == SEEKING_COPY)) {
        slice_forward(partition, request, packet->set ^ 1, tick);
    } else {
        slice->miss.request = request;
        slice->miss.slot = slot;
        slice->miss.line = line;
        serve(partition, slice, set, held, tick);
    }
}

/* Notes what the request has met on its way to the tags. */
static inline void arrive(struct partition *partition, const struct slice *slice, const struct packet *packet,
                          uint64_t tick)
{
    const struct crossbar *crossbar = partition->crossbar;
    struct memory_request *request = packet->request;
    request->dram_cycles = 0;
    request->is_far = packet->detail == FAR || packet->detail == FORWARDED;
    if (LIKELY(packet->detail != FORWARDED)) {
        request->outbound_cycles = (uint32_t)((packet->tick + crossbar->crossing_ticks) / CYCLE_TICKS - request->cycle);
        partition->worker.sites[request->site].crossbar_flits += crossbar_request_flits(crossbar, request);
    }
    /* A wait in this queue counts as DRAM's if the slice stalled for DRAM meanwhile. */
    if (slice->last_stall > packet->tick)
        request->dram_queue_cycles += (uint32_t)((tick - packet->tick) / CYCLE_TICKS);
}

VECTORIZED void slice_run(struct partition *partition, struct slice *slice, uint64_t until)
{
    uint64_t tick;
    do {
        struct packet_queue *queue = next_queue(slice);
        tick = next_start(slice, queue);
        if (tick >= until)
            break;
        if (queue_length(queue) > HOST_PACKETS_AHEAD)
            host_prefetch_packet(partition, queue->first + HOST_PACKETS_AHEAD);
        const struct packet *packet = queue->first++;
        const struct memory_request *request = packet->request;
        arrive(partition, slice, packet, tick);
        uint64_t busy = max_u32(count_bits(request->sectors), 1) * partition->sector_ticks;
        if (UNLIKELY(request->kind >= REQUEST_ATOMIC))
            busy = max_u64(busy, max_u32(request->repeats, count_bits(request->sectors)) * partition->atomic_ticks);
        slice->free = tick + busy;
        if (UNLIKELY(partition->tags.modules))
            l2_look_up_with_modules(partition, slice, *packet, tick);
        else
            slice_look_up(partition, slice, packet, tick);
    } while (!slice->needs);
    slice->due = tick;
}

static inline void schedule(struct slice *slice)
{
    if (!slice->needs)
        slice->due = next_start(slice, next_queue(slice));
}

VECTORIZED void slices_accept(struct partition *partition, struct packet_queue packets)
{
    for (uint32_t i = 0; i < partition->slice_count; i++)
        queue_rewind(&partition->slices[i].arrived);
    for (; !queue_is_empty(&packets); packets.first++) {
        struct memory_request *request = packets.first->request;
        const uint64_t tick = packets.first->tick;
        uint32_t set = interleave_place(&partition->tags.sets, packets.first->set).place;
        uint8_t reach = NEAR;
        if (UNLIKELY(partition->split) && (set ^ packets.first->peer ^ count_bits(partition->index)) % 2) {
            reach = request->kind == REQUEST_READ ? SEEKING_COPY : FAR;
            set ^= reach == SEEKING_COPY;
        }
        queue_push(&partition->slices[partition->slice_of_set[set]].arrived, &partition->crossbar->has_failed, request,
                   tick, set, .detail = reach);
    }
    for (struct slice *slice = partition->slices; slice < partition->slices + partition->slice_count; slice++) {
        schedule(slice);
        for (size_t i = 0; i < min_u64(queue_length(&slice->arrived), HOST_PACKETS_AHEAD); i++)
            host_prefetch_packet(partition, &slice->arrived.first[i]);
    }
}

void slice_forward(struct partition *partition, struct memory_request *request, uint32_t set, uint64_t tick)
{
    struct slice *home = &partition->slices[partition->slice_of_set[set]];
    const uint64_t start = max_u64(tick, home->link_free);
    home->link_free = start + count_bits(request->sectors) * partition->link_sector_ticks;
    queue_push(&home->forwarded, &partition->crossbar->has_failed, request, start, set, .detail = FORWARDED);
    schedule(home);
}
