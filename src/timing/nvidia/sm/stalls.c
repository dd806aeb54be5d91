/* The rarer parts of counting stalls. */
#include "timing/nvidia/sm/stalls.h"

static void admit(struct sm *sm, const struct deferred_wait *wait)
{
    struct site_tally *site = &sm->sites[wait->site];
    uint32_t least = 0;
    for (uint32_t place = 0; place < SITE_REASONS; place++) {
        if (site->reasons[place] == wait->reason) {
            site->reason_cycles[place] += wait->cycles;
            return;
        }
        /* An empty place goes before one that has so far cost nothing. */
        if (2 * site->reason_cycles[place] + !!site->reasons[place] <
            2 * site->reason_cycles[least] + !!site->reasons[least])
            least = place;
    }
    const struct wait_record old = {
        .index = wait->site, .waited_index = site->reasons[least], .cycles = site->reason_cycles[least]};
    if (!wait_table_add(&sm->worker->waits, old))
        sm_fail_memory(sm);
    site->reasons[least] = wait->reason;
    site->reason_cycles[least] = wait->cycles;
}

void tally_deferred_waits(struct sm *sm)
{
    for (struct worker *worker = sm->worker; worker->deferred_count;)
        admit(sm, &worker->deferred[--worker->deferred_count]);
}

static enum counter unknown_wait_cause(const struct sm *sm, const struct subcore *subcore)
{
    enum counter cause = COUNTER_stall_idle;
    FOR_EACH_BIT (slot, subcore->scheduler.occupied) {
        const struct warp *warp = &subcore->warps[slot];
        const enum counter its = wakeup_cause(warp->blocker);
        if (wakeup_cycle(warp->blocker) != UNKNOWN_CYCLE)
            return subcore->pipe_free[PIPE_MEMORY] == NEVER ? COUNTER_stall_memory_pipe : its;
        if (its == COUNTER_stall_l2)
            return l1_waits_for_dram(&sm->l1, wakeup_producer(warp->blocker)) ? COUNTER_stall_dram : its;
        cause = its;
    }
    return cause;
}

/* Whether the scheduler knows which warp it will issue next. */
static bool has_picked(const struct sm *sm, uint32_t subcore)
{
    return sm->picks[subcore] < PICK_FAR;
}

static const struct warp *picked_warp(const struct sm *sm, uint32_t subcore)
{
    return &sm->subcores[subcore].warps[pick_slot(sm->picks[subcore])];
}

enum counter scheduler_stall_cause(const struct sm *sm, uint32_t subcore)
{
    return has_picked(sm, subcore) ? wakeup_cause(picked_warp(sm, subcore)->blocker)
                                   : unknown_wait_cause(sm, &sm->subcores[subcore]);
}

bool count_stalls_until(struct sm *sm, uint64_t cycle, bool has_l2_served)
{
    bool is_done = true;
    for (uint32_t i = 0; i < sm->subcore_count; i++) {
        struct subcore *subcore = &sm->subcores[i];
        if (subcore->next_cycle == cycle)
            continue;
        if (has_picked(sm, i)) {
            const struct warp *warp = picked_warp(sm, i);
            count_lost_slots(sm, subcore, warp, pipe_stall(sm_op(sm, warp->op_index)),
                             min_u64(wakeup_cycle(warp->blocker), cycle), cycle);
        } else {
            const enum counter cause = unknown_wait_cause(sm, subcore);
            if (cause == COUNTER_stall_l2 && !has_l2_served) {
                is_done = false;
                continue;
            }
            sm->counters.at[cause] += cycle - subcore->next_cycle;
        }
        subcore->next_cycle = cycle;
    }
    return is_done;
}

void log_issue(struct sm *sm, const struct warp *warp, const struct op *op, uint64_t cycle)
{
    const uint64_t ready = wakeup_cycle(warp->blocker), stalled = cycle - warp->next_cycle;
    const uint64_t pipe_ready = max_u64(ready, sm->subcores[warp->subcore].pipe_free[op->demand.pipe]);
    const uint64_t blocked = ready - warp->next_cycle, gated = pipe_ready - ready, passed_over = cycle - pipe_ready;
    const enum counter cause = blocked >= max_u64(gated, passed_over) ? wakeup_cause(warp->blocker)
                               : gated >= passed_over                 ? pipe_stall(op)
                                                                      : COUNTER_not_selected_cycles;
    const struct issue_record record = {
        .cycle = cycle,
        .kernel_id = sm->kernel->id,
        .sm = sm->index,
        .scheduler = warp->subcore,
        .warp_slot = warp_slot(sm, warp),
        .pc = op->pc,
        .mask = warp->cursor.step->mask,
        .opcode = op->detail->instruction->opcode,
        .stall_cycles = stalled,
        .stall_cause = stalled ? cause : COUNTER_NONE,
    };
    if (!array_push(&sm->log, record))
        sm_fail_memory(sm);
}
