/* Splits the time before an issue among its causes. A slot's gap goes to the causes of the warp that ends it. */
#include "timing/vortex/stalls.h"

enum { ASLEEP, FETCHING, AWAITING_OPERANDS, AWAITING_UNIT, PHASES };

/* What a warp's next instruction waits for, in order, and until when. */
struct timeline {
    uint64_t until[PHASES];
    enum counter causes[PHASES];
    const struct operation *producer;
};

ALWAYS_INLINE struct timeline timeline_of(const struct warp *warp)
{
    struct timeline timeline = {
        .until = {warp->awake_at, warp->buffered ? warp->head_since : NEVER, 0, NEVER},
        .causes = {warp->sleep, COUNTER_stall_fetch, COUNTER_stall_int, COUNTER_stall_pipe},
    };
    if (!warp->buffered)
        return timeline;
    const struct operation *operation = head_of(warp)->operation;
    FOR_EACH_BIT (number, operation->uses) {
        const struct register_state *state = &warp->registers[number];
        if (state->free_at > timeline.until[AWAITING_OPERANDS]) {
            timeline.until[AWAITING_OPERANDS] = state->free_at;
            timeline.causes[AWAITING_OPERANDS] = state->stall;
            timeline.producer = state->producer;
        }
    }
    if (operation->unit == UNIT_LSU)
        timeline.causes[AWAITING_UNIT] = COUNTER_stall_memory_pipe;
    return timeline;
}

/* Gives each phase's share of a segment, and returns what is left of it. */
ALWAYS_INLINE uint64_t split(const struct timeline *timeline, uint64_t from, uint64_t until, uint64_t cycles[PHASES])
{
    for (size_t phase = 0; phase < PHASES; phase++) {
        const uint64_t end = max_u64(from, min_u64(timeline->until[phase], until));
        cycles[phase] = end - from;
        from = end;
    }
    return until - from;
}

ALWAYS_INLINE void count_slot(union counters *counters, struct slot *slot, const struct timeline *timeline,
                              uint64_t until)
{
    uint64_t cycles[PHASES];
    if (slot->counted_until >= until)
        return;
    split(timeline, slot->counted_until, until, cycles);
    for (size_t phase = 0; phase < PHASES; phase++)
        counters->at[timeline->causes[phase]] += cycles[phase];
    if (slot->buffered)
        counters->scoreboard_stalls += until - min_u64(max_u64(slot->counted_until, slot->waiting_since), until);
    slot->counted_until = until;
}

void vortex_report_wait(struct replay *replay, struct operation *operation)
{
    count_wait(replay, WAIT_RESULT, operation->index, operation->waited_for, operation->waited_cycles);
    operation->waited_cycles = 0;
}

static void count_operand_waits(struct replay *replay, const struct warp *warp, const struct operation *producer,
                                uint64_t cycles)
{
    struct operation *operation = head_of(warp)->operation;
    if (operation->waited_for != producer->index)
        vortex_report_wait(replay, operation);
    operation->waited_for = producer->index;
    operation->waited_cycles += cycles;
    FOR_EACH_BIT (number, operation->uses) {
        const struct register_state *state = &warp->registers[number];
        if (state->free_at > warp->head_since)
            warp->core->counters->at[state->producer->scoreboard_counter] += state->free_at - warp->head_since;
    }
}

static void log_stalls(struct replay *replay, const struct warp *warp, const struct timeline *timeline,
                       const uint64_t cycles[PHASES], uint64_t passed_over)
{
    size_t longest = 0;
    for (size_t phase = 1; phase < PHASES; phase++)
        longest = cycles[phase] > cycles[longest] ? phase : longest;
    const struct issue_record record = {
        .sm = warp->core->id,
        .scheduler = warp->slot->number,
        .warp_slot = warp->number,
        .mask = head_of(warp)->mask,
        .stall_cycles = replay->now - warp->counted_until,
        .stall_cause = passed_over > cycles[longest] ? COUNTER_not_selected_cycles : timeline->causes[longest],
    };
    log_issue(replay, head_of(warp)->operation->instruction, record);
}

void vortex_count_issue(struct device *device, struct warp *warp)
{
    struct replay *replay = device->replay;
    const uint64_t now = now_of(device);
    const struct flight *flight = head_of(warp);
    const struct operation *operation = flight->operation;
    const struct tally tally = tally_of(replay, warp->core->id, operation->index);
    struct timeline timeline = timeline_of(warp);
    count_slot(tally.unit, warp->slot, &timeline, now);

    uint64_t cycles[PHASES];
    timeline.until[AWAITING_UNIT] = warp->blocked_until;
    const uint64_t passed_over = split(&timeline, warp->counted_until, now, cycles);
    tally_add(tally, COUNTER_not_selected_cycles, passed_over);
    if (UNLIKELY(cycles[ASLEEP]) && warp->sleep != COUNTER_stall_idle)
        tally.instruction->at[warp->sleep] += cycles[ASLEEP];
    for (size_t phase = FETCHING; phase < PHASES; phase++)
        tally.instruction->at[timeline.causes[phase]] += cycles[phase];
    if (cycles[AWAITING_OPERANDS])
        count_operand_waits(replay, warp, timeline.producer, cycles[AWAITING_OPERANDS]);
    if (UNLIKELY(issue_is_logged(replay, warp->core->id)))
        log_stalls(replay, warp, &timeline, cycles, passed_over);

    if (operation->bank_conflicts)
        tally_add(tally, COUNTER_operand_stall_cycles, operation->bank_conflicts);
    count_issue(replay, tally, operation->instruction, operation->work, flight->lanes);
    warp->counted_until = warp->slot->counted_until = now + 1;
}

void vortex_count_cycles(struct core *core, uint64_t until)
{
    const uint64_t cycles = until - core->counted_until;
    core->counters->scheduler_idle_cycles += cycles - core->uncounted_picks;
    core->counters->active_sm_cycles += core->active || core->in_flight ? cycles : 0;
    core->counters->resident_warp_cycles += cycles * count_bits(core->active);
    core->uncounted_picks = 0;
    core->counted_until = until;
}

/* The warp that is likely to issue next: one with an instruction, else one that is fetching, else one at a barrier. */
static const struct warp *nearest_to_issue(const struct core *core, const struct slot *slot)
{
    const struct warp *nearest = NULL;
    uint32_t best = 0;
    FOR_EACH_BIT (number, slot->warps) {
        const struct warp *warp = &core->warps[number];
        const uint32_t rank = warp->buffered                      ? 4
                              : warp->awake_at != NEVER           ? 3
                              : warp->sleep != COUNTER_stall_idle ? 2
                                                                  : 1;
        nearest = rank > best ? warp : nearest;
        best = max_u32(best, rank);
    }
    return nearest;
}

void vortex_count_sample(const struct device *device, struct core *core, uint64_t until)
{
    vortex_count_cycles(core, until);
    for (struct slot *slot = core->slots; slot < core->slots + device->shape.slots; slot++) {
        const struct timeline timeline = timeline_of(nearest_to_issue(core, slot));
        count_slot(core->counters, slot, &timeline, until);
    }
}
