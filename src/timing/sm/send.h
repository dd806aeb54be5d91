/* Sending a request from an SM to L2. */
#ifndef TIMING_SM_SEND_H
#define TIMING_SM_SEND_H

#include "timing/sm/sm_modules.h"
#include "timing/sm/vetting.h"

static inline void land_answers(struct sm *sm, uint64_t cycle)
{
    while (sm->miss_registers.next_landing <= cycle)
        miss_registers_land(sm);
}

ALWAYS_INLINE void delay_request(struct memory_request *request, uint64_t cycles)
{
    request->l1_cycles = (request->l1_cycles + cycles) % (1 << 22);
    request->cycle += cycles;
}

/* A request that waits for its register holds up the pipeline behind it. */
ALWAYS_INLINE void send_on_register(struct sm *sm, struct memory_request *request, uint64_t free_cycle)
{
    struct miss_registers *registers = &sm->miss_registers;
    const uint64_t wanted = max_u64(request->cycle, registers->last_send_cycle);
    const uint64_t cycle = max_u64(wanted, free_cycle);
    if (cycle > wanted) {
        sm->counters.l1_miss_register_stalls += cycle - wanted;
        sm->lsu.free_tick = max_u64(sm->lsu.free_tick, cycle * CYCLE_TICKS);
    }
    INVARIANT(registers->free && cycle >= sm->window_start);
    registers->free--;
    delay_request(request, cycle - request->cycle);
    registers->last_send_cycle = cycle;
    sm->counters.crossbar_flits += memory_send(sm->memory, request);
}

/* NULL if the SM has failed. */
ALWAYS_INLINE struct memory_request *send_request(struct sm *sm, const struct execution *execution,
                                                  struct line_access line, uint32_t owner, uint64_t cycle)
{
    struct miss_registers *registers = &sm->miss_registers;
    if (UNLIKELY(!line.line))
        vet_first_line(sm, execution);
    if (UNLIKELY(!registers->spares.count) && !miss_registers_make_requests(sm))
        return NULL;
    struct memory_request *request = registers->spares.items[--registers->spares.count];
    prefetch_spare(registers, WARM_SPARES);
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
    registers->in_flight++;
    if (LIKELY(registers->free)) {
        send_on_register(sm, request, 0);
    } else if (registers->next_landing != NEVER) {
        send_on_register(sm, request, registers->stalled_until = miss_registers_land(sm));
    } else {
        *(registers->held ? &registers->last_held->next_waiter : &registers->held) = request;
        registers->last_held = request;
        registers->stalled_until = NEVER;
    }
    return request;
}

#endif
