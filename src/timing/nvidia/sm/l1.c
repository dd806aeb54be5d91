/* The L1 data cache. */
#include "timing/nvidia/sm/l1.h"

#include "timing/nvidia/sm/send.h"

IMPLEMENTS(L1_WRITE_POLICIES, 3);

enum { FIRST_RING_LOADS = 16 };

static uint32_t set_count(const struct ww_model *model, uint32_t carveout_bytes)
{
    const uint32_t bytes = model->l1_size_kib * 1024;
    return max_u32((bytes - (model->l1_unified ? min_u32(carveout_bytes, bytes) : 0)) / (LINE_BYTES * model->l1_ways),
                   1);
}

bool l1_create(struct l1 *l1, const struct ww_model *model, struct arena *arena)
{
    l1->loads = arena_allocate(arena, FIRST_RING_LOADS, sizeof *l1->loads);
    l1->load_mask = FIRST_RING_LOADS - 1;
    return l1->loads && cache_init(&l1->tags, arena, set_count(model, 0), model->l1_ways, INDEXING_HASHED,
                                   built_in_replacement(model->l1_replacement));
}

void l1_begin_kernel(struct l1 *l1, const struct ww_model *model, uint32_t carveout_bytes)
{
    if (set_count(model, carveout_bytes) != l1->tags.sets.places)
        cache_resize(&l1->tags, set_count(model, carveout_bytes));
    else if (model->l1_flush_between_kernels)
        cache_invalidate_all(&l1->tags);
}

bool l1_widen_ring(struct sm *sm)
{
    struct l1 *l1 = &sm->l1;
    const uint32_t mask = 2 * l1->load_mask + 1;
    struct load *loads = mask < LOAD_NUMBERS ? arena_allocate(&sm->arena, mask + 1, sizeof *loads) : NULL;
    if (!loads)
        return sm_fail_memory(sm), false;
    for (uint32_t number = l1->first_load; number != l1->next_load; number++)
        loads[number & mask] = *l1_load(l1, number);
    l1->loads = loads;
    l1->load_mask = mask;
    return true;
}

/* Sectors by what a lookup found. */
struct outcome {
    uint32_t present, coming;
};

ALWAYS_INLINE uint8_t look_up(struct l1 *l1, uint32_t slot, uint8_t sectors, struct outcome *outcome)
{
    const uint8_t present = sectors & *cache_valid(&l1->tags, slot);
    outcome->present += count_bits(present);
    outcome->coming += count_bits(present & *l1_pending(l1, slot));
    return present;
}

ALWAYS_INLINE void request_for_load(struct sm *sm, const struct execution *execution, struct line_access line,
                                    uint64_t cycle)
{
    struct load *load = l1_load(&sm->l1, sm->l1.next_load);
    load->last_request = send_request(sm, execution, line, sm->l1.next_load % LOAD_NUMBERS, cycle);
    load->lines_awaited++;
}

VECTORIZED void l1_read(struct sm *sm, const struct execution *execution, const struct footprint *footprint,
                        uint64_t base_line, uint64_t cycle)
{
    struct l1 *l1 = &sm->l1;
    const bool is_cached = !execution->op->detail->skips_l1;
    struct outcome outcome = {0};
    land_answers(sm, execution->cycle);
    sm->lookups += footprint->line_count;
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        struct line_access line = footprint->lines[i];
        line.line += base_line;
        bool hit;
        const uint32_t slot = !is_cached                   ? CACHE_MISS
                              : UNLIKELY(l1->tags.modules) ? l1_access_with_modules(sm, execution, line, true)
                                                           : cache_access(&l1->tags, line.line, &hit);
        if (slot != CACHE_MISS) {
            line.sectors ^= look_up(l1, slot, line.sectors, &outcome);
            *cache_valid(&l1->tags, slot) |= line.sectors;
            *l1_pending(l1, slot) |= line.sectors;
        }
        if (line.sectors)
            request_for_load(sm, execution, line, cycle);
    }
    l1_load(l1, l1->next_load)->has_missed |= outcome.present - outcome.coming != footprint->sector_count;
    COUNT(sm, execution->op, l1_read_hits, outcome.present - outcome.coming);
    COUNT(sm, execution->op, l1_read_merges, outcome.coming);
    COUNT(sm, execution->op, l1_read_misses, footprint->sector_count - outcome.present);
}

VECTORIZED void l1_write(struct sm *sm, const struct execution *execution, const struct footprint *footprint,
                         uint64_t base_line, uint64_t cycle)
{
    struct l1 *l1 = &sm->l1;
    const struct op_detail *detail = execution->op->detail;
    const bool evicts = sm->model->l1_write_policy == L1_WRITE_EVICT || detail->skips_l1;
    const bool allocates = !evicts && sm->model->l1_write_policy == L1_WRITE_ALLOCATE;
    struct outcome outcome = {0};
    land_answers(sm, execution->cycle);
    sm->lookups += footprint->line_count;
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        struct line_access line = footprint->lines[i];
        line.line += base_line;
        bool hit;
        const uint32_t set = cache_set_of(&l1->tags, line.line);
        const uint32_t slot = UNLIKELY(l1->tags.modules) ? l1_access_with_modules(sm, execution, line, allocates)
                              : allocates                ? cache_access_set(&l1->tags, set, line.line, &hit)
                                                         : cache_find(&l1->tags, set, line.line);
        if (slot != CACHE_MISS) {
            look_up(l1, slot, line.sectors, &outcome);
            *cache_valid(&l1->tags, slot) |= line.sectors & (uint8_t)~line.partial;
            if (evicts)
                cache_invalidate(&l1->tags, slot);
        }
        if (detail->request_kind == REQUEST_ATOMIC) {
            request_for_load(sm, execution, line, cycle);
        } else {
            sm->fences.stores_in_flight++;
            send_request(sm, execution, line, sm->fences.begun % FENCE_NUMBERS, cycle);
        }
    }
    COUNT(sm, execution->op, l1_write_hits, outcome.present - outcome.coming);
    COUNT(sm, execution->op, l1_write_merges, outcome.coming);
    COUNT(sm, execution->op, l1_write_misses, footprint->sector_count - outcome.present);
}

/* It queues like a load, so that a load of its line waits for it. */
void l1_send_prefetch(struct sm *sm, const struct execution *execution, struct line_access line, uint32_t slot)
{
    struct l1 *l1 = &sm->l1;
    if (l1->next_load - l1->first_load > l1->load_mask && !l1_widen_ring(sm))
        return;
    *cache_valid(&l1->tags, slot) = *l1_pending(l1, slot) = line.sectors;
    struct memory_request *request = send_request(sm, execution, line, l1->next_load % LOAD_NUMBERS, execution->cycle);
    if (request)
        request->prefetcher = PREFETCHER_L1;
    *l1_load(l1, l1->next_load++) = (struct load){.ready = wakeup_of(0, COUNTER_stall_l1, execution->index),
                                                  .last_request = request,
                                                  .lines_awaited = 1,
                                                  .subcore = execution->warp->subcore,
                                                  .slot = execution->warp->slot};
}

static bool is_in_dram(const struct load *load)
{
    return wakeup_cause(load->ready) == COUNTER_stall_dram || (load->last_request && load->last_request->from_dram);
}

bool l1_waits_for_dram(const struct l1 *l1, uint32_t number)
{
    return is_in_dram(l1_load(l1, l1->first_load)) || is_in_dram(l1_load(l1, number));
}
