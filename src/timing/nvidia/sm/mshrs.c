/* Answers, and the requests that wait for the MSHRs that they free. */
#include "timing/nvidia/sm/mshrs.h"

#include "timing/nvidia/sm/send.h"

enum { REQUESTS_AT_ONCE = 16 };

void mshrs_destroy(struct mshrs *mshrs)
{
    array_free(&mshrs->answers);
    array_free(&mshrs->spares);
}

bool mshrs_make_requests(struct sm *sm)
{
    struct mshrs *mshrs = &sm->mshrs;
    struct memory_request *requests = arena_allocate(&sm->arena, REQUESTS_AT_ONCE, sizeof *requests);
    mshrs->made += REQUESTS_AT_ONCE;
    if (!requests || !array_reserve(&mshrs->spares, mshrs->made) || !array_reserve(&mshrs->answers, mshrs->made))
        return sm_fail_memory(sm), false;
    for (size_t i = REQUESTS_AT_ONCE; i--;)
        mshrs->spares.items[mshrs->spares.count++] = &requests[i];
    return true;
}

ALWAYS_INLINE void take_answer(struct sm *sm, struct memory_request *answer)
{
    struct mshrs *mshrs = &sm->mshrs;
    INVARIANT(answer->cycle >= sm->window_start && answer->cycle < sm->window_end);
    mshrs->answers.items[mshrs->answers.count++] = answer;
    mshrs->next_landing = min_u64(mshrs->next_landing, answer->cycle);
    mshrs->in_flight--;
    sm->last_activity = max_u64(sm->last_activity, answer->cycle + 1);

    const uint64_t ready = answer->cycle + sm->model->l1_latency_cycles;
    const enum counter cause = answer->from_dram ? COUNTER_stall_dram : COUNTER_stall_l2;
    if (UNLIKELY(answer->owner & OWNER_BULK)) {
        bulk_answer(sm, answer->owner % OWNER_BULK, wakeup_of(ready, cause, 0));
    } else if (answer->kind == REQUEST_WRITE || answer->kind == REQUEST_REDUCE) {
        fences_answer(sm, &sm->fences, answer->owner, ready);
    } else {
        struct load *load = l1_load(&sm->l1, answer->owner);
        load->ready = max_u64(load->ready, wakeup_of(ready, cause, wakeup_producer(load->ready)));
        load->last_request = load->last_request == answer ? NULL : load->last_request;
        load->lines_awaited--;
        host_prefetch_tags(&sm->l1.tags, answer->line);
    }
}

VECTORIZED void mshrs_take_answers(struct sm *sm, struct memory_answers answers)
{
    for (size_t depth = 1; depth <= min_u64(HOST_SPARES_AHEAD, sm->mshrs.spares.count); depth++)
        host_prefetch_spare(&sm->mshrs, depth);
    for (size_t i = 0; i < answers.count; i++)
        host_prefetch_to_write(l1_load(&sm->l1, answers.requests[i]->owner));
    for (size_t i = 0; i < answers.count; i++)
        if (answers.requests[i]->sm == sm->index)
            take_answer(sm, answers.requests[i]);
}

VECTORIZED uint64_t mshrs_land(struct sm *sm)
{
    struct mshrs *mshrs = &sm->mshrs;
    struct memory_request *answer = mshrs->answers.items[mshrs->landed++];
    if (answer->kind == REQUEST_READ)
        l1_fill(&sm->l1, answer);
    mshrs->free++;
    mshrs->spares.items[mshrs->spares.count++] = answer;
    if (mshrs->landed < mshrs->answers.count) {
        mshrs->next_landing = mshrs->answers.items[mshrs->landed]->cycle;
    } else {
        mshrs->next_landing = NEVER;
        mshrs->landed = mshrs->answers.count = 0;
    }
    return answer->cycle;
}

void mshrs_send_held(struct sm *sm)
{
    struct mshrs *mshrs = &sm->mshrs;
    while (mshrs->held && mshrs->next_landing != NEVER) {
        const uint64_t cycle = mshrs_land(sm);
        struct memory_request *request = mshrs->held;
        mshrs->held = request->next_waiter;
        send_on_mshr(sm, request, cycle);
        if (!mshrs->held)
            lsu_resume(sm, mshrs->stalled_until = cycle);
    }
}
