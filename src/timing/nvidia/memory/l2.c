/* Builds a partition's L2 slices, queues their requests, and keeps the copies of a split L2. */
#include "timing/nvidia/memory/slice.h"

bool l2_init(struct partition *partition, struct arena *arena, const struct ww_model *model)
{
    const uint32_t slices = model->l2_slices_per_channel, lines = model->l2_size_kib * (1024 / LINE_BYTES);
    const uint32_t sets = slices * max_u32(lines / (model->dram_channels * slices * model->l2_ways), 1);
    if (!cache_init(&partition->tags, arena, sets, model->l2_ways, model->l2_indexing,
                    built_in_replacement(model->l2_replacement)))
        return false;
    partition->slice_count = slices;
    partition->slices = arena_allocate(arena, slices, sizeof *partition->slices);
    partition->slice_of_set = arena_allocate(arena, sets, sizeof *partition->slice_of_set);
    partition->last_fill = arena_allocate(arena, cache_slot_count(&partition->tags), sizeof *partition->last_fill);
    partition->dirtied_by = arena_allocate(arena, cache_slot_count(&partition->tags), sizeof *partition->dirtied_by);
    partition->written_words =
        arena_allocate(arena, cache_slot_count(&partition->tags), sizeof *partition->written_words);
    partition->most_dirty_ways = max_u32(model->l2_ways * model->l2_dirty_percent / 100, 1);
    for (uint32_t sectors = 0, run = model->l2_fetch_bytes / SECTOR_BYTES; sectors <= ALL_SECTORS; sectors++)
        FOR_EACH_BIT (sector, sectors)
            partition->fetched_with[sectors] |= (uint8_t)(((1U << run) - 1) << sector / run * run);
    partition->write_policy = model->l2_write_policy;
    partition->write_allocate = model->l2_write_allocate;
    partition->merges_partial_writes = model->l2_merges_partial_writes;
    partition->ideal = model->l2_ideal;
    partition->is_in_step = partition->split = model->l2_split && slices % 2 == 0;
    if (!partition->slices || !partition->slice_of_set || !partition->last_fill || !partition->dirtied_by ||
        !partition->written_words)
        return false;
    for (uint32_t slice = 0; slice < slices; slice++) {
        partition->slices[slice] = (struct slice){.due = NEVER, .unused_mshrs = model->l2_miss_registers};
        for (uint32_t set = slice; set < sets; set += slices)
            partition->slice_of_set[set] = (uint8_t)slice;
    }
    return true;
}

void l2_free(struct partition *partition)
{
    for (uint32_t i = 0; partition->slices && i < partition->slice_count; i++) {
        queue_free(&partition->slices[i].arrived);
        queue_free(&partition->slices[i].forwarded);
    }
    queue_free(&partition->later);
}

ALWAYS_INLINE void schedule(struct slice *slice)
{
    if (!slice->needs)
        slice->due = next_start(slice, next_queue(slice));
}

VECTORIZED void l2_accept(struct partition *partition, struct packet_queue packets)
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

static uint32_t home_set(const struct partition *partition, const struct memory_request *request)
{
    const uint32_t line = address_locate(&partition->crossbar->map, physical_line(request->line)).line;
    return interleave_place(&partition->tags.sets, line).place;
}

/* A copy is not worth waiting for a write-back. */
VECTORIZED void l2_keep_copy(struct partition *partition, const struct memory_request *request, uint16_t fill)
{
    const uint32_t set = cache_open_set(&partition->tags, home_set(partition, request) ^ 1);
    uint32_t slot = cache_find(&partition->tags, set, request->line);
    if (slot == CACHE_MISS) {
        if (partition->tags.modules)
            l2_serve_request(partition, request, partition->now);
        slot = cache_victim(&partition->tags, set);
        if (*cache_dirty(&partition->tags, slot) && !dram_has_room(partition->dram, true))
            return;
        struct write_back write = {0};
        clean_line(partition, slot, &write);
        cache_replace(&partition->tags, set, slot, request->line);
        if (write.sectors)
            l2_write_back(partition, request->kernel, &write);
    }
    *cache_valid(&partition->tags, slot) |= request->sectors;
    if (fill != NO_FILL) {
        *cache_valid(&partition->tags, slot) |= (uint8_t)(request->sectors << LINE_SECTORS);
        partition->last_fill[slot] = fill;
    }
}

void l2_drop_copy(struct partition *partition, const struct memory_request *request)
{
    const uint32_t set = cache_open_set(&partition->tags, home_set(partition, request) ^ 1);
    const uint32_t slot = cache_find(&partition->tags, set, request->line);
    if (slot != CACHE_MISS)
        cache_invalidate(&partition->tags, slot);
}

void l2_forward(struct partition *partition, struct memory_request *request, uint32_t set, uint64_t tick)
{
    struct slice *home = &partition->slices[partition->slice_of_set[set]];
    const uint64_t start = max_u64(tick, home->link_free);
    home->link_free = start + count_bits(request->sectors) * partition->link_sector_ticks;
    queue_push(&home->forwarded, &partition->crossbar->has_failed, request, start, set, .detail = FORWARDED);
    schedule(home);
}

VECTORIZED void l2_warm(struct partition *partition, uint64_t line, uint32_t channel_line)
{
    bool hit;
    if (partition->tags.modules)
        partition->tags.modules->request =
            (ww_request){line, partition->now / CYCLE_TICKS, .sm = WW_NO_SM, .sectors = ALL_SECTORS, .kind = WW_STORE};
    const uint32_t set = cache_set_of(&partition->tags, channel_line);
    *cache_valid(&partition->tags, cache_access_set(&partition->tags, set, line, &hit)) |= ALL_SECTORS;
}
