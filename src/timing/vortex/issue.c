/* Chooses among the ready warps of each slot, and takes the instruction through the operand stage. */
#include "timing/vortex/issue.h"

#include "timing/vortex/stalls.h"

IMPLEMENTS(VORTEX_ISSUES, 3);

/* The ready warps whose unit has room for another instruction. */
static uint64_t candidates_of(const struct device *device, struct core *core, const struct slot *slot)
{
    uint64_t candidates = core->ready & slot->warps;
    FOR_EACH_BIT (number, candidates) {
        struct warp *warp = &core->warps[number];
        if (slot->units[head_of(warp)->operation->unit]->stage.count >= device->model->core_unit_queue_entries) {
            candidates ^= warp->bit;
            warp->blocked_until = now_of(device) + 1;
        }
    }
    return candidates;
}

static uint32_t first_from(uint64_t warps, uint32_t start)
{
    const uint64_t later = start < MOST_VORTEX_WARPS ? warps >> start << start : 0;
    return lowest_bit(later ? later : warps);
}

static uint32_t longest_ready(const struct core *core, uint64_t warps)
{
    uint32_t oldest = lowest_bit(warps);
    FOR_EACH_BIT (number, warps)
        if (core->warps[number].ready_since < core->warps[oldest].ready_since)
            oldest = (uint32_t)number;
    return oldest;
}

static uint32_t choose(const struct device *device, const struct core *core, const struct slot *slot, uint64_t warps)
{
    if (!(warps & (warps - 1)))
        return lowest_bit(warps);
    switch ((enum vortex_issue)device->model->core_issue) {
    case ISSUE_ROTATING: {
        const uint64_t turn = (now_of(device) - device->replay->start_cycle) % count_bits(slot->warps);
        return first_from(warps, (uint32_t)turn * device->shape.slots);
    }
    case ISSUE_ROUND_ROBIN:
        return first_from(warps, slot->last_issued->number + 1);
    default:
        return warps & slot->last_issued->bit ? slot->last_issued->number : longest_ready(core, warps);
    }
}

/* A unit that the slots share looks at one of them each cycle, in turn. */
static uint64_t arrival_at_unit(const struct device *device, struct slot *slot, const struct operation *operation)
{
    const uint32_t slots = device->shape.slots;
    uint64_t arrival =
        max_u64(now_of(device) + device->shape.dispatch_cycles + operation->bank_conflicts, slot->operands_free_at);
    slot->operands_free_at = arrival + 1;
    if (slots > 1 && (operation->unit >= UNIT_LSU || device->model->core_shared_units))
        arrival += (slot->number + slots - (arrival - TURN_TO_UNIT - device->replay->start_cycle) % slots) % slots;
    return arrival + (operation->unit == UNIT_LSU ? device->model->lsu_entry_cycles : 0);
}

static void issue(struct device *device, struct core *core, struct slot *slot, struct warp *warp)
{
    const uint64_t now = now_of(device);
    const struct operation *operation = head_of(warp)->operation;
    vortex_count_issue(device, warp);

    struct flight *flight = queue_pop(&warp->buffer);
    slot->buffered--;
    slot->last_issued = warp;
    warp->buffered--;
    warp->unissued--;
    warp->head_since = now + 1;
    warp->busy_registers |= operation->writes;
    if (operation->writes)
        warp->registers[operation->destination] = (struct register_state){NEVER, operation, operation->result_stall};
    core->unbuffered &= ~warp->bit;
    core->ready &= ~warp->bit;
    check_ready(warp, now + 1);
    stage_push(&device->calendar, &slot->units[operation->unit]->stage, &flight->event,
               arrival_at_unit(device, slot, operation));
}

void vortex_issue(struct device *device, struct core *core)
{
    for (struct slot *slot = core->slots; slot < core->slots + device->shape.slots; slot++) {
        const uint64_t candidates = candidates_of(device, core, slot);
        if (candidates)
            issue(device, core, slot, &core->warps[choose(device, core, slot, candidates)]);
    }
}
