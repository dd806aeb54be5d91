/* What an op does, beyond writing a result after a fixed latency. */
#include "timing/nvidia/sm/execute.h"

#include "timing/nvidia/sm/issue.h"
#include "timing/nvidia/sm/register_banks.h"

/* AccelWattch's charge for lanes that are inactive but not gated: a half, or three quarters in the slower pipes. */
static void count_idle_lanes(struct sm *sm, const struct execution *execution)
{
    const enum counter counter = execution->op->detail->lanes_counter;
    if (counter == COUNTER_NONE)
        return;
    const uint32_t idle = WARP_LANES - count_bits(execution->mask);
    const uint32_t charged = idle / 2 + (counter >= COUNTER_sqrt_lanes ? 2 * (idle / 8) : 0);
    sm->counters.at[counter] += charged;
    sm->sites[execution->op->site].idle_lanes += charged;
}

static void compute(struct sm *sm, const struct execution *execution)
{
    const struct op *op = execution->op;
    struct subcore *subcore = &sm->subcores[execution->warp->subcore];
    uint32_t delay = 0;
    if (op->detail->bank_conflicts) {
        const bool issued_last = scheduler_issued_last(&subcore->scheduler, execution->warp->slot);
        delay =
            register_bank_cycles(sm->model, op->detail, issued_last ? sm_op(sm, subcore->last_op_index)->detail : NULL);
        subcore->pipe_free[op->demand.pipe] += delay;
    }
    warp_write_results(execution->warp, op, wakeup_delay(execution->cycle + delay) + op->result);

    if (op->demand.pipe == PIPE_FP64 && sm->model->fp64_shared)
        issue_close_pipe(sm, PIPE_FP64, subcore->pipe_free[PIPE_FP64]);
}

static uint32_t groups_left_pending(const struct execution *execution)
{
    return (uint32_t)min_u64((uint64_t)execution->op->detail->instruction->immediates[0], GROUP_PLACES);
}

/* The tensor core holds one MMA in waiting, so the warp runs one ahead of it. */
static void multiply_in_group(struct sm *sm, const struct execution *execution)
{
    struct subcore *subcore = &sm->subcores[execution->warp->subcore];
    struct groups *products = &execution->warp->sync.products;
    const uint64_t start = max_u64(execution->cycle, subcore->tensor_free);
    subcore->tensor_free = start + execution->op->demand.interval_cycles;
    subcore->pipe_free[PIPE_TENSOR] = start + 1;
    groups_finish_work(products, groups_start_work(products), wakeup_delay(start) + execution->op->result);
    /* Tracers that write fewer than two immediates do not say where a group ends. */
    const struct instruction *instruction = execution->op->detail->instruction;
    products->closed += instruction->closes_group || instruction->immediate_count < 2;
}

static void release_if_copied(struct sm *sm, struct warp *warp)
{
    const wakeup done = groups_done(&warp->sync.copies, warp->sync.held_for);
    if (wakeup_cycle(done) != UNKNOWN_CYCLE)
        warp_release(sm, warp, wakeup_cycle(done), done ? wakeup_cause(done) : COUNTER_stall_barrier);
}

void execute_finish_copy(struct sm *sm, struct warp *warp, uint32_t ticket, wakeup done)
{
    groups_finish_work(&warp->sync.copies, ticket, done);
    mbarrier_note_copy(sm, warp, ticket, wakeup_cycle(done));
    if (warp->sync.hold == HOLD_COPIES)
        release_if_copied(sm, warp);
}

static void synchronize(struct sm *sm, const struct execution *execution)
{
    struct warp *warp = execution->warp;
    switch (execution->op->action) {
    case ACTION_BARRIER:
        barrier_arrive(sm, execution);
        break;
    case ACTION_CLUSTER_ARRIVE:
        cluster_arrive(sm, execution);
        break;
    case ACTION_CLUSTER_WAIT:
        cluster_wait(execution);
        break;
    case ACTION_FENCE:
        fence_execute(sm, execution);
        break;
    case ACTION_ASYNC_COMMIT:
        warp->sync.copies.closed++;
        break;
    case ACTION_ASYNC_WAIT:
        warp_hold(execution, HOLD_COPIES, groups_left_pending(execution));
        release_if_copied(sm, warp);
        break;
    case ACTION_GROUP_MMA:
        multiply_in_group(sm, execution);
        break;
    case ACTION_GROUP_WAIT:
        warp_delay(warp, groups_done(&warp->sync.products, groups_left_pending(execution)));
        break;
    default:
        compute(sm, execution);
    }
}

void execute(struct sm *sm, const struct execution *execution)
{
    if (!sm->model->sm_clock_gated_lanes)
        count_idle_lanes(sm, execution);
    if (!execution->mask) {
        if (execution->op->detail->is_local)
            compute(sm, execution);
        else if (execution->op->demand.pipe == PIPE_MEMORY && sm->model->lsu_takes_empty_masks)
            lsu_pass_through(sm, execution);
    } else if (execution->op->demand.pipe == PIPE_MEMORY || execution->op->detail->route == ROUTE_GLOBAL) {
        lsu_execute(sm, execution);
    } else {
        synchronize(sm, execution);
    }
}
