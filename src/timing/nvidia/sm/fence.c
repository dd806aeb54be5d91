/* Fences. */
#include "timing/nvidia/sm/fence.h"

#include "timing/nvidia/sm/issue.h"

void fence_execute(struct sm *sm, const struct execution *execution)
{
    struct fences *fences = &sm->fences;
    struct warp *warp = execution->warp;
    if (execution->op->detail->fences_block) {
        const uint64_t drained = max_u64(execution->cycle, sm->lsu.free_tick / CYCLE_TICKS);
        warp_delay(warp, wakeup_of(drained + sm->model->shared_latency_cycles, COUNTER_stall_shared, execution->index));
    } else if (!fences->stores_in_flight) {
        const uint64_t drained = max_u64(execution->cycle, fences->last_store_done);
        warp_delay(warp, wakeup_of(drained + sm->model->lsu_fence_latency_cycles, COUNTER_stall_l2, execution->index));
    } else {
        const struct fence fence = {warp, block_handle_of(sm, warp), fences->begun++, fences->stores_in_flight};
        warp_hold(execution, HOLD_FENCE, 0);
        if (!array_push(&fences->waiting, fence))
            sm_fail_memory(sm);
    }
}

void fences_note_store(struct sm *sm, uint32_t fences_before)
{
    struct fences *fences = &sm->fences;
    size_t kept = 0;
    for (size_t i = 0; i < fences->waiting.count; i++) {
        struct fence fence = fences->waiting.items[i];
        fence.stores_awaited -= (fence.number - fences_before) % FENCE_NUMBERS < FENCE_NUMBERS / 2;
        if (fence.stores_awaited)
            fences->waiting.items[kept++] = fence;
        else if (block_of_handle(sm, fence.block_handle))
            warp_release(sm, fence.warp, fences->last_store_done + sm->model->lsu_fence_latency_cycles,
                         COUNTER_stall_l2);
    }
    fences->waiting.count = kept;
}
