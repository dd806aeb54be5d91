/* Each lane has a queue of its own, and each bank serves the lowest lane that wants it. So a later instruction's low
 * lanes overtake an earlier one's high lanes. */
#include "timing/vortex/local_memory.h"

#include "timing/vortex/lsu.h"

/* What the lanes ask for in one cycle. */
struct cycle {
    struct access *heads[WARP_LANES];
    uint32_t asking, served;
    struct event *end; /* no access from this one on has a lane at the head of its queue */
};

static void find_heads(const struct device *device, const struct stage *stage, struct cycle *cycle)
{
    const uint32_t all = device->shape.all_threads;
    struct event *item = stage->items.first;
    for (cycle->asking = 0; item && item->due <= now_of(device) && cycle->asking != all; item = item->next) {
        struct access *access = (struct access *)item;
        FOR_EACH_BIT (lane, access->mask & ~cycle->asking)
            cycle->heads[lane] = access;
        cycle->asking |= access->mask;
    }
    cycle->end = item;
}

static void arbitrate(const struct device *device, const struct core *core, struct cycle *cycle)
{
    uint64_t taken = 0, contended = 0;
    cycle->served = 0;
    FOR_EACH_BIT (lane, cycle->asking) {
        const struct access *access = cycle->heads[lane];
        const uint32_t run = access->addresses[lane] >> lowest_bit(device->model->local_interleave_bytes);
        const uint64_t bank = UINT64_C(1) << interleave_place(&device->shape.local_banks, run).place;
        if (!(taken & bank))
            cycle->served |= 1U << lane;
        else if (!(contended & bank) || !device->model->caches_crossbars)
            tally_add(tally_of(device->replay, core->id, access->instruction), COUNTER_local_bank_stalls, 1);
        contended |= taken & bank;
        taken |= bank;
    }
}

static void serve(struct device *device, const struct core *core, struct access *access, uint32_t served)
{
    const struct tally tally = tally_of(device->replay, core->id, access->instruction);
    const uint32_t lanes = count_bits(served);
    access->mask ^= served;
    tally_add(tally, access->load ? COUNTER_local_reads : COUNTER_local_writes, lanes);
    tally_add(tally, COUNTER_shared_passes, 1);
    tally_add(tally, COUNTER_shared_bank_conflicts, access->passes++ > 0);
    if (access->load)
        vortex_answer_load(device, access->load, lanes, now_of(device) + device->shape.local_cycles);
}

void vortex_run_local_memory(struct device *device, struct event *event)
{
    struct local_memory *local = (struct local_memory *)event;
    struct stage *stage = &local->stage;
    struct cycle cycle;
    stage_begin(stage);
    find_heads(device, stage, &cycle);
    arbitrate(device, local->core, &cycle);
    for (struct event *item = stage->items.first; item != cycle.end; item = item->next) {
        struct access *access = (struct access *)item;
        const uint32_t served = access->mask & cycle.served;
        cycle.served ^= served;
        if (served)
            serve(device, local->core, access, served);
    }
    for (struct access *first; (first = (struct access *)stage->items.first) && !first->mask;) {
        stage_pop(stage);
        spare_return(&device->accesses, &first->event);
        vortex_wake_lsu(device, local->core);
    }
    stage_wake_at(&device->calendar, stage, now_of(device) + 1);
}
