/* Answers, and the requests that wait for the registers that they free. */
#include "timing/sm/miss_registers.h"

#include "timing/sm/send.h"

enum { REQUESTS_AT_ONCE = 16 };

void miss_registers_destroy(struct miss_registers *registers)
{
    array_free(&registers->answers);
    array_free(&registers->spares);
}

bool miss_registers_make_requests(struct sm *sm)
{
    struct miss_registers *registers = &sm->miss_registers;
    struct memory_request *requests = arena_allocate(&sm->arena, REQUESTS_AT_ONCE, sizeof *requests);
    registers->made += REQUESTS_AT_ONCE;
    if (!requests || !array_reserve(&registers->spares, registers->made) ||
        !array_reserve(&registers->answers, registers->made))
        return sm_fail_memory(sm), false;
    for (size_t i = REQUESTS_AT_ONCE; i--;)
        registers->spares.items[registers->spares.count++] = &requests[i];
    return true;
}

ALWAYS_INLINE void take_answer(struct sm *sm, struct memory_request *answer)
{
    struct miss_registers *registers = &sm->miss_registers;
    INVARIANT(answer->cycle >= sm->window_start && answer->cycle < sm->window_end);
    registers->answers.items[registers->answers.count++] = answer;
    registers->next_landing = min_u64(registers->next_landing, answer->cycle);
    registers->in_flight--;
    sm->last_activity = max_u64(sm->last_activity, answer->cycle + 1);

    const uint64_t ready = answer->cycle + sm->model->l1_latency_cycles;
    const enum counter cause = answer->from_dram ? COUNTER_stall_dram : COUNTER_stall_l2;
    if (UNLIKELY(answer->owner & OWNER_BULK)) {
        bulk_answer(sm, answer->owner % OWNER_BULK, stamp_of(ready, cause, 0));
    } else if (answer->kind == REQUEST_WRITE || answer->kind == REQUEST_REDUCE) {
        fences_answer(sm, &sm->fences, answer->owner, ready);
    } else {
        struct load *load = l1_load(&sm->l1, answer->owner);
        load->ready = max_u64(load->ready, stamp_of(ready, cause, stamp_producer(load->ready)));
        load->last_request = load->last_request == answer ? NULL : load->last_request;
        load->lines_awaited--;
        cache_prefetch(&sm->l1.tags, answer->line);
    }
}

VECTORIZED void miss_registers_take_answers(struct sm *sm, struct memory_answers answers)
{
    for (size_t depth = 1; depth <= min_u64(WARM_SPARES, sm->miss_registers.spares.count); depth++)
        prefetch_spare(&sm->miss_registers, depth);
    for (size_t i = 0; i < answers.count; i++)
        prefetch_to_write(l1_load(&sm->l1, answers.requests[i]->owner));
    for (size_t i = 0; i < answers.count; i++)
        if (answers.requests[i]->sm == sm->index)
            take_answer(sm, answers.requests[i]);
}

VECTORIZED uint64_t miss_registers_land(struct sm *sm)
{
    struct miss_registers *registers = &sm->miss_registers;
    struct memory_request *answer = registers->answers.items[registers->landed++];
    if (answer->kind == REQUEST_READ)
        l1_fill(&sm->l1, answer);
    registers->free++;
    registers->spares.items[registers->spares.count++] = answer;
    if (registers->landed < registers->answers.count) {
        registers->next_landing = registers->answers.items[registers->landed]->cycle;
    } else {
        registers->next_landing = NEVER;
        registers->landed = registers->answers.count = 0;
    }
    return answer->cycle;
}

void miss_registers_send_held(struct sm *sm)
{
    struct miss_registers *registers = &sm->miss_registers;
    while (registers->held && registers->next_landing != NEVER) {
        const uint64_t cycle = miss_registers_land(sm);
        struct memory_request *request = registers->held;
        registers->held = request->next_waiter;
        send_on_register(sm, request, cycle);
        if (!registers->held)
            lsu_resume(sm, registers->stalled_until = cycle);
    }
}
