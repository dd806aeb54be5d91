/* Sending a request from an SM to L2. */
#ifndef TIMING_NVIDIA_SM_SEND_H
#define TIMING_NVIDIA_SM_SEND_H

#include "timing/nvidia/sm/sm_modules.h"
#include "timing/nvidia/sm/vetting.h"

static inline void land_answers(struct sm *sm, uint64_t cycle)
{
    while (sm->mshrs.next_landing <= cycle)
        mshrs_land(sm);
}

ALWAYS_INLINE void delay_request(struct memory_request *request, uint64_t cycles)
{
    request->l1_cycles = (request->l1_cycles + cycles) % (1 << 22);
    request->cycle += cycles;
}

/* A request that waits for its MSHR holds up the pipeline behind it. */
ALWAYS_INLINE void send_on_mshr(struct sm *sm, struct memory_request *request, uint64_t free_cycle)
{
    struct mshrs *mshrs = &sm->mshrs;
    const uint64_t wanted = max_u64(request->cycle, mshrs->last_send_cycle);
    const uint64_t cycle = max_u64(wanted, free_cycle);
    if (cycle > wanted) {
        sm->counters.l1_miss_register_stalls += cycle - wanted;
        sm->lsu.free_tick = max_u64(sm->lsu.free_tick, cycle * CYCLE_TICKS);
    }
    INVARIANT(mshrs->free && cycle >= sm->window_start);
    mshrs->free--;
    delay_request(request, cycle - request->cycle);
    mshrs->last_send_cycle = cycle;
    sm->counters.crossbar_flits += memory_send(sm->memory, request);
}

/* NULL if the SM has failed. */
ALWAYS_INLINE struct memory_request *send_request(struct sm *sm, const struct execution *execution,
                                                  struct line_access line, uint32_t owner, uint64_t cycle)
{
    struct mshrs *mshrs = &sm->mshrs;
    if (UNLIKELY(!line.line))
        vet_first_line(sm, execution);
    if (UNLIKELY(!mshrs->spares.count) && !mshrs_make_requests(sm))
        return NULL;
    struct memory_request *request = mshrs->spares.items[--mshrs->spares.count];
    host_prefetch_spare(mshrs, HOST_SPARES_AHEAD);
    *request = (struct memory_request){
        .line = line.line,
        .cycle = cycle,
        .site = execution->op->site,
        .l1_cycles = (cycle - execution->cycle + sm->model->l1_latency_cycles) % (1 << 22),
        .warp = warp_slot(sm, execution->warp) % 256,
        .words = line.words,
        .owner = owner % (2 * OWNER_BULK),
        .sm = (uint16_t)sm->index,
        .kernel = (uint8_t)sm->kernel->slot,
        .kind = execution->op->detail->request_kind,
        .sectors = line.sectors,
        .partial = line.partial,
        .repeats = line.repeats,
        .is_coherent = execution->op->detail->memory.is_coherent,
    };
    if (UNLIKELY(sm->modules))
        delay_request(request, sm_translate(sm, request));
    mshrs->in_flight++;
    if (LIKELY(mshrs->free)) {
        send_on_mshr(sm, request, 0);
    } else if (mshrs->next_landing != NEVER) {
        send_on_mshr(sm, request, mshrs->stalled_until = mshrs_land(sm));
    } else {
        *(mshrs->held ? &mshrs->last_held->next_waiter : &mshrs->held) = request;
        mshrs->last_held = request;
        mshrs->stalled_until = NEVER;
    }
    return request;
}

#endif
