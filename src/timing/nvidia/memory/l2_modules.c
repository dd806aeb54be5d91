/* Shows L2's requests to its modules, and queues what its prefetcher asks for. */
#include "timing/nvidia/memory/l2_modules.h"

#include "timing/nvidia/memory/slice.h"

bool partition_add_modules(struct partition *partition, struct arena *arena, const struct ww_model *model)
{
    const bool in_l2 = is_module(model->l2_replacement) || is_module(model->l2_prefetcher);
    if (!in_l2 && !is_module(model->dram_scheduler) && !is_module(model->dram_mapping))
        return true;
    struct partition_modules *modules = partition->modules = arena_allocate(arena, 1, sizeof *modules);
    if (!modules)
        return false;
    for (; modules->spare_count < L2_PREFETCH_REQUESTS; modules->spare_count++)
        modules->spares[modules->spare_count] = &modules->requests[modules->spare_count];
    const struct module_host host = {model, arena, &modules->counters, partition->index};
    partition->is_in_step |= in_l2;
    return dram_add_modules(partition->dram, &host, partition->crossbar->map.module) &&
           (!in_l2 || cache_add_modules(&partition->tags, &host, model->l2_replacement, model->l2_prefetcher,
                                        COUNTER_l2_prefetches));
}

void l2_serve_request(struct partition *partition, const struct memory_request *request, uint64_t tick)
{
    partition->tags.modules->request = request_for_modules(request, &partition->worker, tick / CYCLE_TICKS);
}

/* It joins its slice's queue as a request from the other half would. */
static void queue_prefetch(struct partition *partition, const struct memory_request *load, uint64_t line, uint64_t tick)
{
    struct partition_modules *modules = partition->modules;
    const struct location home = address_locate(&partition->crossbar->map, physical_line(line));
    const uint32_t set = interleave_place(&partition->tags.sets, home.line).place;
    if (home.channel != partition->index || !modules->spare_count ||
        cache_find(&partition->tags, cache_open_set(&partition->tags, set), line) != CACHE_MISS)
        return;
    struct memory_request *request = modules->spares[--modules->spare_count];
    *request = (struct memory_request){.line = line,
                                       .site = load->site,
                                       .sm = load->sm,
                                       .kernel = load->kernel,
                                       .kind = REQUEST_READ,
                                       .sectors = load->sectors,
                                       .warp = load->warp,
                                       .prefetcher = PREFETCHER_L2};
    slice_forward(partition, request, set, tick);
}

void l2_look_up_with_modules(struct partition *partition, struct slice *slice, struct packet packet, uint64_t tick)
{
    struct cache *tags = &partition->tags;
    const struct memory_request asked = *packet.request; /* once it is answered, it is the SM's again */
    const uint32_t set = cache_open_set(tags, packet.set), slot = cache_find(tags, set, asked.line);
    const uint32_t held = slot != CACHE_MISS ? slice_valid_at(partition, slot, physical_line(asked.line), tick) : 0;
    if (asked.prefetcher == PREFETCHER_L2 && slot != CACHE_MISS) {
        l2_end_prefetch(partition, packet.request);
        return;
    }
    l2_serve_request(partition, &asked, tick);
    const ww_request request = tags->modules->request;
    if (asked.kind == REQUEST_READ)
        cache_count_load(tags, slot, held >> LINE_SECTORS & asked.sectors);
    slice_look_up(partition, slice, &packet, tick);
    if (asked.prefetcher == PREFETCHER_L2)
        cache_count_prefetch(tags, slice->miss.slot);

    const bool hit = (held & asked.sectors) == asked.sectors;
    if (request.kind != WW_LOAD || partition->ideal || (packet.detail == SEEKING_COPY && !hit))
        return;
    uint64_t lines[WW_MOST_PREFETCHES];
    for (uint32_t i = 0, count = cache_predict(tags, &request, hit, lines); i < count; i++)
        queue_prefetch(partition, &asked, lines[i], tick);
}
