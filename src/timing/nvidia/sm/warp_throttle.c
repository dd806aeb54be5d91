/* A warp scheduler that is a module. Once in each period it ranks and throttles the warps, and in between the usual
 * issue loop runs on those ranks. */
#include "base/error.h"
#include "timing/nvidia/sm/issue.h"
#include "timing/nvidia/sm/sm_modules.h"
#include <string.h>

enum { LONGEST_THROTTLE_CYCLES = 1000000 };

static void tell_of_fills(struct sm_modules *modules, uint64_t cycle)
{
    struct instance *scheduler = &modules->scheduler;
    for (; modules->fills_told < modules->fills.count && modules->fills.items[modules->fills_told].cycle <= cycle;
         modules->fills_told++)
        scheduler->module->scheduler.observe(&scheduler->self, WW_FILL, &modules->fills.items[modules->fills_told]);
}

void module_observe(struct sm *sm, ww_l1_event event, const ww_request *request, uint64_t cycle)
{
    struct instance *scheduler = &sm->modules->scheduler;
    if (!scheduler->module || !scheduler->module->scheduler.observe)
        return;
    tell_of_fills(sm->modules, cycle);
    ww_request now = *request;
    now.cycle = cycle;
    scheduler->module->scheduler.observe(&scheduler->self, event, &now);
}

void module_begin_window(struct sm *sm, struct memory_answers answers, uint64_t start)
{
    struct sm_modules *modules = sm->modules;
    const uint64_t period = sm->model->sm_scheduler_period_cycles;
    modules->next_schedule_cycle = divide_up(start, period) * period;
    if (!modules->scheduler.module->scheduler.observe)
        return;
    tell_of_fills(modules, start);
    modules->fills.count = modules->fills_told = 0;
    for (size_t i = 0; i < answers.count; i++) {
        const struct memory_request *answer = answers.requests[i];
        if (answer->sm == sm->index && answer->kind == REQUEST_READ &&
            !array_push(&modules->fills, request_for_modules(answer, &sm->worker->memory, answer->cycle)))
            sm_fail_memory(sm);
    }
}

/* Forgets the warps that have ended, and the last one in a slot that is used again. */
static void forget_warps(struct sm *sm, const struct warp *reused)
{
    struct sm_modules *modules = sm->modules;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < modules->warp_count; i++)
        if (modules->warps[i] != reused && modules->warps[i]->cursor.step)
            modules->warps[kept++] = modules->warps[i];
    modules->warp_count = kept;
}

void module_start_warp(struct sm *sm, struct warp *warp)
{
    struct sm_modules *modules = sm->modules;
    forget_warps(sm, warp);
    modules->warps[modules->warp_count++] = warp;
    memset(instance_item(&modules->scheduler, warp_slot(sm, warp)), 0, modules->scheduler.module->item_bytes);
}

/* A warp that is let go cannot issue in the past. The wait counts as one at a barrier. */
static void apply(struct sm *sm, struct warp *warp, uint32_t rank, bool is_throttled, uint64_t cycle)
{
    const bool was_throttled = scheduler_rank(&sm->subcores[warp->subcore].scheduler, warp->slot, rank, is_throttled);
    if (was_throttled && !is_throttled) {
        warp_delay(warp, wakeup_of(cycle, COUNTER_stall_barrier, warp->op_index));
        warp_wake(sm, warp);
    }
}

/* The warps' positions by falling priority; equals stay oldest first. */
static void sort_by_priority(const ww_warp *views, uint32_t count, uint16_t *order)
{
    for (uint32_t i = 0, at; i < count; i++) {
        for (at = i; at && views[order[at - 1]].priority < views[i].priority; at--)
            order[at] = order[at - 1];
        order[at] = (uint16_t)i;
    }
}

static void fail_throttled(struct sm *sm)
{
    ww_error error;
    (void)fail(&error,
               "the scheduler %s has let no warp of SM %u issue for %d cycles; it must not throttle all that "
               "can go on",
               sm->modules->scheduler.module->name, sm->index, LONGEST_THROTTLE_CYCLES);
    sm_fail(sm, &error);
}

static void schedule(struct sm *sm, uint64_t cycle)
{
    struct sm_modules *modules = sm->modules;
    ww_warp *views = modules->views;
    uint64_t last_issue = 0;
    forget_warps(sm, NULL);
    if (!modules->warp_count)
        return;
    for (uint32_t i = 0; i < modules->warp_count; i++) {
        const struct warp *warp = modules->warps[i];
        views[i] = (ww_warp){.slot = warp_slot(sm, warp),
                             .pc = sm_op(sm, warp->op_index)->pc,
                             .block = (uint32_t)(warp->sync.block - sm->blocks),
                             .is_waiting = warp->sync.hold != HOLD_NONE};
        last_issue = max_u64(last_issue, warp->next_cycle);
    }
    if (modules->scheduler.module->scheduler.observe)
        tell_of_fills(modules, cycle);
    modules->scheduler.module->scheduler.schedule(&modules->scheduler.self, cycle, views, modules->warp_count);

    uint16_t order[MOST_SUBCORES * MOST_SCHEDULER_WARPS];
    uint32_t ranks[MOST_SUBCORES] = {0};
    sort_by_priority(views, modules->warp_count, order);
    for (uint32_t i = 0; i < modules->warp_count; i++) {
        struct warp *warp = modules->warps[order[i]];
        apply(sm, warp, ranks[warp->subcore]++, views[order[i]].is_throttled, cycle);
        if (views[order[i]].is_throttled && cycle > last_issue + LONGEST_THROTTLE_CYCLES)
            fail_throttled(sm);
    }
    for (uint32_t i = 0; i < sm->subcore_count; i++)
        issue_repick(sm, i);
}

void module_issue_until(struct sm *sm, uint64_t until)
{
    struct sm_modules *modules = sm->modules;
    for (; modules->next_schedule_cycle < until;
         modules->next_schedule_cycle += sm->model->sm_scheduler_period_cycles) {
        issue_until(sm, modules->next_schedule_cycle);
        schedule(sm, modules->next_schedule_cycle);
    }
    issue_until(sm, until);
}
