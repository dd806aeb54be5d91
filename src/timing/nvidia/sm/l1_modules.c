/* Shows L1's accesses to the SM's modules, and sends what its prefetcher asks for. */
#include "timing/nvidia/sm/send.h"

static ww_request request_of(const struct sm *sm, const struct execution *execution, struct line_access line,
                             ww_request_kind kind)
{
    return (ww_request){line.line,
                        execution->cycle,
                        execution->op->pc,
                        (uint16_t)sm->index,
                        (uint16_t)warp_slot(sm, execution->warp),
                        line.sectors,
                        kind};
}

static uint32_t take_line(struct sm *sm, uint32_t set)
{
    struct cache *tags = &sm->l1.tags;
    const ww_request *request = &tags->modules->request;
    const uint32_t slot = cache_victim(tags, set);
    cache_replace(tags, set, slot, request->line);
    if (tags->modules->has_victim)
        module_observe(sm, WW_EVICT, &tags->modules->victim, request->cycle);
    return slot;
}

static void note_predictions(struct sm *sm, const ww_request *load, bool hit)
{
    struct sm_modules *modules = sm->modules;
    uint64_t lines[WW_MOST_PREFETCHES];
    const uint32_t count = cache_predict(&sm->l1.tags, load, hit, lines);
    for (uint32_t i = 0; i < count && modules->prediction_count < MOST_PREDICTIONS; i++)
        modules->predictions[modules->prediction_count++] =
            (struct line_access){.line = lines[i], .sectors = load->sectors};
}

uint32_t l1_access_with_modules(struct sm *sm, const struct execution *execution, struct line_access line,
                                bool allocates)
{
    struct cache *tags = &sm->l1.tags;
    const ww_request request = tags->modules->request =
        request_of(sm, execution, line, kind_for_modules(execution->op->detail->request_kind));
    const uint32_t set = cache_set_of(tags, line.line), slot = cache_find(tags, set, line.line);
    const bool hit = slot != CACHE_MISS && !(line.sectors & ~*cache_valid(tags, slot));
    module_observe(sm, hit ? WW_HIT : WW_MISS, &request, request.cycle);
    if (request.kind == WW_LOAD) {
        cache_count_load(tags, slot, slot != CACHE_MISS && line.sectors & *l1_pending(&sm->l1, slot));
        note_predictions(sm, &request, hit);
    }
    if (slot == CACHE_MISS)
        return allocates && !cache_is_bypassed(tags, set) ? take_line(sm, set) : CACHE_MISS;
    if (allocates)
        cache_touch(tags, set, slot);
    return slot;
}

void l1_prefetch(struct sm *sm, const struct execution *execution)
{
    struct sm_modules *modules = sm->modules;
    struct cache *tags = &sm->l1.tags;
    for (uint32_t i = 0; i < modules->prediction_count && sm->mshrs.free; i++) {
        const struct line_access line = modules->predictions[i];
        const uint32_t set = cache_set_of(tags, line.line);
        if (cache_find(tags, set, line.line) != CACHE_MISS)
            continue;
        tags->modules->request = request_of(sm, execution, line, WW_PREFETCH);
        const uint32_t slot = take_line(sm, set);
        cache_count_prefetch(tags, slot);
        l1_send_prefetch(sm, execution, line, slot);
    }
    modules->prediction_count = 0;
}
