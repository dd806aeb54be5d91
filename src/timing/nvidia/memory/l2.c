/* Builds a partition's L2 slices, and keeps the copies of a split L2. */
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

VECTORIZED void l2_write_back(struct partition *partition, uint8_t kernel, const struct write_back *write)
{
    const uint32_t merged = partition->merges_partial_writes ? count_bits(write->partial) : 0;
    partition->tallies[kernel].queued_writes++;
    dram_enqueue(partition->dram,
                 &(struct dram_access){.arrival = partition->now,
                                       .line = address_locate(&partition->crossbar->map, write->line).line,
                                       .owner = write->site,
                                       .bytes = (uint16_t)((count_bits(write->sectors) + merged) * SECTOR_BYTES),
                                       .kernel = kernel,
                                       .sm = WW_NO_SM,
                                       .write = true,
                                       .merged_sectors = (uint8_t)merged});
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
        slice_clean_line(partition, slot, &write);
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

VECTORIZED void l2_drop_copy(struct partition *partition, const struct memory_request *request)
{
    const uint32_t set = cache_open_set(&partition->tags, home_set(partition, request) ^ 1);
    const uint32_t slot = cache_find(&partition->tags, set, request->line);
    if (slot != CACHE_MISS)
        cache_invalidate(&partition->tags, slot);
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
