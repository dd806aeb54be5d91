/* The issue stage: the simulator's inner loop. Time jumps from one issue to the next. */
#include "timing/nvidia/sm/issue.h"

#include "timing/nvidia/sm/execute.h"
#include "timing/nvidia/sm/stalls.h"

enum { USUAL_SUBCORES = 4 };

/* The last of the results that `op` waits for, and of `front`. */
ALWAYS_INLINE wakeup last_wait(const wakeup *scoreboard, const struct op *op, wakeup front)
{
    wakeup last = front;
    for (uint32_t i = 0; i < USUAL_WAITS; i++)
        last = max_u64(last, scoreboard[op->waits[i]]);
    if (UNLIKELY(op->wait_count > USUAL_WAITS))
        for (const uint16_t *entry = &op->detail->waits[USUAL_WAITS]; *entry != ENTRY_NONE; entry++)
            last = max_u64(last, scoreboard[*entry]);
    return last;
}

/* `op` is that of the warp's step. */
ALWAYS_INLINE void copy_step(struct warp *warp, const struct step *step, uint32_t index, const struct op *op)
{
    const bool is_followed = step + 1 != warp->cursor.end;
    warp->op_index = index;
    warp->after_index = step[is_followed].instruction;
    warp->demand = op->demand;
    warp->demand.is_plain &= is_followed;
    __builtin_prefetch(warp->cursor.operand);
}

/* Finds what the warp's next op waits for. */
ALWAYS_INLINE const struct op *find_blocker(struct sm *sm, struct warp *warp)
{
    const struct op *op = sm_op(sm, warp->cursor.step->instruction);
    copy_step(warp, warp->cursor.step, warp->cursor.step->instruction, op);
    warp->blocker = last_wait(warp->scoreboard, op, warp->scoreboard[ENTRY_FRONT]);
    if (UNLIKELY(!icache_holds(sm->icache.tags, op)))
        warp->blocker = max_u64(warp->blocker,
                                wakeup_of(icache_fetch(sm, op, warp->next_cycle), COUNTER_stall_fetch, warp->op_index));
    return op;
}

/* Tells the warp's scheduler when it is ready, and returns its pick. */
ALWAYS_INLINE int32_t announce(const struct sm *sm, const struct warp *warp, uint32_t pipe)
{
    const struct subcore *subcore = &sm->subcores[warp->subcore];
    const uint64_t free = max_u64(max_u64(subcore->pipe_free[pipe], subcore->next_cycle), sm->epoch);
    return scheduler_set(&subcore->scheduler, warp->slot,
                         pick_key(max_u64(wakeup_cycle(warp->blocker), free), sm->epoch), pipe);
}

void warp_wake(struct sm *sm, struct warp *warp)
{
    if (!warp->cursor.step)
        return;
    const struct op *op = find_blocker(sm, warp);
    sm->picks[warp->subcore] = earlier_pick(sm->picks[warp->subcore], announce(sm, warp, op->demand.pipe));
}

void warp_hold(const struct execution *execution, enum hold hold, uint32_t held_for)
{
    struct warp_sync *sync = &execution->warp->sync;
    sync->hold = hold;
    sync->held_by = execution->index;
    sync->held_for = held_for;
    warp_delay(execution->warp, wakeup_of(UNKNOWN_CYCLE, COUNTER_stall_barrier, execution->index));
}

void warp_release(struct sm *sm, struct warp *warp, uint64_t cycle, enum counter cause)
{
    /* Its sub-core has not run ahead of what wakes it. */
    INVARIANT(warp->sync.hold == HOLD_COPIES || cycle >= sm->subcores[warp->subcore].next_cycle);
    warp->sync.hold = HOLD_NONE;
    warp->scoreboard[ENTRY_FRONT] = wakeup_of(max_u64(cycle, warp->next_cycle), cause, warp->sync.held_by);
    warp_wake(sm, warp);
}

void issue_repick(struct sm *sm, uint32_t subcore)
{
    sm->picks[subcore] = scheduler_pick(&sm->subcores[subcore].scheduler, sm->policy);
}

/* `pipes` is a mask. */
static void announce_again(struct sm *sm, uint32_t pipes)
{
    for (uint32_t i = 0; i < sm->subcore_count; i++) {
        const struct scheduler *scheduler = &sm->subcores[i].scheduler;
        FOR_EACH_BIT (slot, scheduler->occupied) {
            const uint32_t pipe = scheduler_pipe(scheduler, (uint32_t)slot);
            if (pipes >> pipe & 1)
                announce(sm, &sm->subcores[i].warps[slot], pipe);
        }
        issue_repick(sm, i);
    }
}

void issue_close_pipe(struct sm *sm, enum pipe pipe, uint64_t until)
{
    for (uint32_t i = 0; i < sm->subcore_count; i++) {
        struct subcore *subcore = &sm->subcores[i];
        subcore->pipe_free[pipe] = max_u64(subcore->pipe_free[pipe], until);
        scheduler_hold_pipe(&subcore->scheduler, sm->policy, (int32_t)pipe, pick_key(until, sm->epoch));
        issue_repick(sm, i);
    }
}

void issue_open_pipe(struct sm *sm, enum pipe pipe)
{
    announce_again(sm, 1U << pipe);
}

void issue_move_epoch(struct sm *sm, uint64_t cycle)
{
    sm->epoch = cycle;
    announce_again(sm, UINT32_MAX);
}

ALWAYS_INLINE void write_plain_results(wakeup *scoreboard, const struct op *op, wakeup issued)
{
    scoreboard[op->writes[0]] = issued + op->result;
    scoreboard[op->writes[1]] = issued + op->result + wakeup_delay(op->second_write_cycles);
}

/* When the front end has the warp's next op. */
ALWAYS_INLINE wakeup fetched(const struct op *op, const struct op *next, wakeup issued)
{
    const uint32_t next_front = op->next_front, jump_front = op->jump_front;
    return issued + (next->pc - op->pc - 1 < LONGEST_INSTRUCTION_BYTES ? next_front : jump_front);
}

/* Each of the functions below issues the sub-core's pick, and returns its next. */

ALWAYS_INLINE int32_t issue_any(struct sm *sm, struct subcore *subcore, int32_t pick, uint32_t vector_count)
{
    struct scheduler *scheduler = &subcore->scheduler;
    const uint32_t slot = pick_slot(pick);
    struct warp *warp = &subcore->warps[slot];
    const struct op *op = sm_op(sm, warp->op_index);
    const uint64_t cycle = sm->epoch + ((uint32_t)pick >> PICK_CYCLE_SHIFT);
    const uint32_t mask = warp->cursor.step->mask, pipe = op->demand.pipe;
    INVARIANT(cycle >= sm->last_ordered_issue); /* only plain ops run ahead of other sub-cores */
    if (CHECKS_INVARIANTS)
        sm->last_ordered_issue = cycle;
    if (UNLIKELY(sm->is_logging))
        log_issue(sm, warp, op, cycle);
    count_issue(sm, subcore, warp, op, mask, subcore->pipe_free[pipe], cycle, pipe_stall(op));
    subcore->next_cycle = warp->next_cycle = cycle + 1;
    subcore->pipe_free[pipe] = cycle + op->demand.interval_cycles;
    if (op->demand.is_plain) {
        write_plain_results(warp->scoreboard, op, wakeup_delay(cycle));
    } else {
        execute(sm, &(struct execution){warp, op, warp->cursor.operand, warp->op_index, mask, cycle});
        warp->cursor.operand += op->operand_count;
        __builtin_prefetch(warp->cursor.operand + 4);
    }
    subcore->last_op_index = warp->op_index;

    struct slot_times times;
    const int32_t others = scheduler_begin_issue(scheduler, vector_count, pick, (int32_t)pipe,
                                                 pick_key(subcore->pipe_free[pipe], sm->epoch), &times);
    if (UNLIKELY(++warp->cursor.step == warp->cursor.end) && !sm_next_segment(sm, warp)) {
        scheduler_end_issue(scheduler, vector_count, slot, PIPE_NONE, PICK_FAR, &times);
        sm_end_warp(sm, warp, cycle + 1);
        return scheduler_pick(scheduler, sm->policy);
    }
    warp_delay(warp, fetched(op, sm_op(sm, warp->cursor.step->instruction), wakeup_delay(cycle)));
    const uint32_t next_pipe = find_blocker(sm, warp)->demand.pipe;
    const int32_t ready = pick_key(max_u64(wakeup_cycle(warp->blocker), subcore->pipe_free[next_pipe]), sm->epoch);
    return earlier_pick(others, scheduler_end_issue(scheduler, vector_count, slot, (int32_t)next_pipe, ready, &times));
}

/* The same for as long as the pick is below `limit` and no other sub-core can notice it. This is most of a replay's
 * time: it calls nothing, and what the next pick depends on comes first. */
ALWAYS_INLINE int32_t issue_plain(struct sm *sm, struct subcore *subcore, int32_t pick, int32_t limit,
                                  uint32_t vector_count, bool may_log)
{
    while (pick < limit) {
        const uint32_t slot = pick_slot(pick);
        struct warp *warp = &subcore->warps[slot];
        const struct demand demand = warp->demand;
        if (!demand.is_plain)
            break;
        const struct op *op = sm_op(sm, warp->op_index), *next = sm_op(sm, warp->after_index);
        if (UNLIKELY(!icache_holds(sm->icache.tags, next)))
            break;
        struct slot_times times;
        const int32_t others =
            scheduler_begin_issue(&subcore->scheduler, vector_count, pick, demand.pipe,
                                  (pick & PICK_FAR) + (demand.interval_cycles << PICK_CYCLE_SHIFT), &times);
        const uint64_t cycle = sm->epoch + ((uint32_t)pick >> PICK_CYCLE_SHIFT);
        if (may_log && sm->is_logging)
            log_issue(sm, warp, op, cycle);
        const uint64_t pipe_free = subcore->pipe_free[demand.pipe];
        subcore->pipe_free[demand.pipe] = cycle + demand.interval_cycles;
        wakeup *scoreboard = warp->scoreboard;
        write_plain_results(scoreboard, op, wakeup_delay(cycle));
        const wakeup blocker =
            last_wait(scoreboard, next, scoreboard[ENTRY_FRONT] = fetched(op, next, wakeup_delay(cycle)));
        const int32_t ready =
            pick_key(max_u64(wakeup_cycle(blocker), subcore->pipe_free[next->demand.pipe]), sm->epoch);
        pick = earlier_pick(
            others, scheduler_end_issue(&subcore->scheduler, vector_count, slot, next->demand.pipe, ready, &times));

        count_issue(sm, subcore, warp, op, warp->cursor.step->mask, pipe_free, cycle, COUNTER_stall_pipe);
        subcore->next_cycle = warp->next_cycle = cycle + 1;
        subcore->last_op_index = warp->op_index;
        warp->blocker = blocker;
        copy_step(warp, ++warp->cursor.step, warp->after_index, next);
        __builtin_prefetch(warp->cursor.step + HOST_LINE_BYTES / sizeof(struct step));
    }
    return pick;
}

/* Apart, so that the compiler gives it all the host's registers. */
VECTORIZED __attribute__((noinline)) static int32_t issue_plain_usual(struct sm *sm, struct subcore *subcore,
                                                                      int32_t pick, int32_t limit)
{
    return issue_plain(sm, subcore, pick, limit, 1, false);
}

/* The earliest pick, with its sub-core in place of its order. */
ALWAYS_INLINE int32_t first_pick(const struct sm *sm, uint32_t subcore_count, uint32_t left_out)
{
    int32_t first = PICK_FAR;
    for (uint32_t i = 0; i < subcore_count; i++)
        first = earlier_pick(first, (sm->picks[i] & PICK_FAR) | (int32_t)i | (i == left_out ? PICK_FAR : 0));
    return first;
}

/* Ops that use what the sub-cores share issue in order of time. Plain ones may run a little ahead of the other
 * sub-cores, which changes nothing. */
ALWAYS_INLINE void take_turns(struct sm *sm, int32_t limit, bool is_usual)
{
    const uint32_t subcore_count = is_usual ? USUAL_SUBCORES : sm->subcore_count;
    const uint32_t vector_count = is_usual ? 1 : sm->policy->vector_count;
    const int32_t run_ahead = (int32_t)sm->run_ahead_cycles << PICK_CYCLE_SHIFT;
    for (int32_t first = first_pick(sm, subcore_count, MOST_SUBCORES); first < limit && !sm->has_failed;) {
        const uint32_t index = pick_slot(first);
        host_prefetch_step(&sm->worker->host_prefetcher);
        struct subcore *subcore = &sm->subcores[index];
        int32_t pick = issue_any(sm, subcore, sm->picks[index], vector_count);
        const int32_t others = first_pick(sm, subcore_count, index);
        const int32_t plain_limit = earlier_pick(others & PICK_FAR, limit - run_ahead) + run_ahead;
        if (pick < plain_limit)
            pick = is_usual ? issue_plain_usual(sm, subcore, pick, plain_limit)
                            : issue_plain(sm, subcore, pick, plain_limit, vector_count, true);
        if (UNLIKELY(sm->worker->deferred_count))
            tally_deferred_waits(sm);
        sm->picks[index] = pick;
        first = earlier_pick(others, (pick & PICK_FAR) | (int32_t)index);
    }
}

VECTORIZED void issue_until(struct sm *sm, uint64_t until)
{
    const int32_t limit = pick_key(until, sm->epoch);
    /* Compiled twice, so that the loops over sub-cores and vectors vanish for the usual SM. */
    if (sm->subcore_count == USUAL_SUBCORES && sm->policy->vector_count == 1 && !sm->is_logging)
        take_turns(sm, limit, true);
    else
        take_turns(sm, limit, false);
}
