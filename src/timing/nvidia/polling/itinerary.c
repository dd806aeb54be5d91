/* Following an itinerary. */
#include "timing/nvidia/polling/itinerary.h"

#include "timing/nvidia/sm/issue.h"

static void send_event(struct sm *sm, struct warp *warp, const struct stop *stop, const struct stop *end)
{
    const struct itinerary *itinerary = warp->sync.block->trace->itinerary;
    const struct flag_event event = {itinerary->flags, stop, end, itinerary->first_serial + warp->sync.index,
                                     warp->next_cycle, sm,   warp};
    if (!array_push(&sm->messages, (struct cluster_message){.kind = MESSAGE_FLAG, .flag_event = event}))
        sm_fail_memory(sm);
}

/* Makes the stops that the warp has reached, but only notes the first of its waits. */
static void make_stops(struct sm *sm, struct warp *warp, struct leg *leg, const struct stop **first_wait)
{
    for (; leg->next < leg->end && leg->next->position <= leg->position; leg->next++) {
        const struct stop *stop = leg->next;
        if (stop->kind == STOP_SKIP)
            leg->skip_until = max_u64(leg->skip_until, stop->resume);
        else if (stop->kind == STOP_WRITE)
            send_event(sm, warp, stop, stop + 1);
        else if (!*first_wait && (stop->kind == STOP_WAIT || stop->kind == STOP_LOCK))
            *first_wait = stop;
    }
}

/* A repeat of a poll takes no time, but it is among the trace's instructions. A marker is not. */
static void skip_step(struct sm *sm, struct warp_cursor *cursor)
{
    const struct op *op = sm_op(sm, cursor->step->instruction);
    if (op->detail->role != ROLE_MARKER) {
        COUNT(sm, op, warp_insts, 1);
        COUNT(sm, op, thread_insts, count_bits(cursor->step->mask));
        COUNT(sm, op, skipped_insts, 1);
    }
    cursor->operand += op->operand_count;
    cursor->step++;
}

/* False if the warp has no step left. */
static bool fill_cursor(struct sm *sm, struct warp *warp, struct leg *leg)
{
    if (warp->cursor.step != leg->segment_end)
        return true;
    ww_error error;
    if (!block_advance_warp(warp->sync.block->trace, warp->sync.index, &warp->cursor, &error))
        return sm_fail(sm, &error), false;
    leg->segment_end = warp->cursor.end;
    return warp->cursor.step != warp->cursor.end;
}

bool itinerary_next_segment(struct sm *sm, struct warp *warp)
{
    struct itinerary *itinerary = warp->sync.block->trace->itinerary;
    struct leg *leg = &itinerary->legs[warp->sync.index];
    const struct stop *first_wait = NULL;
    for (;; leg->position++) {
        make_stops(sm, warp, leg, &first_wait);
        if (!fill_cursor(sm, warp, leg))
            return warp->cursor.step = NULL, false;
        if (leg->position >= leg->skip_until)
            break;
        skip_step(sm, &warp->cursor);
    }
    const uint64_t to_next_stop = leg->next < leg->end ? leg->next->position - leg->position : UINT64_MAX;
    const uint64_t steps = min_u64((uint64_t)(leg->segment_end - warp->cursor.step), to_next_stop);
    warp->cursor.end = warp->cursor.step + steps;
    leg->position += steps;
    if (first_wait) {
        warp_hold(&(struct execution){.warp = warp, .index = warp->op_index}, HOLD_FLAG, first_wait->flag);
        send_event(sm, warp, first_wait, leg->next);
    }
    return true;
}
