/* Barriers: a block's sixteen named ones, and its cluster's. */
#include "timing/nvidia/sm/barrier.h"

#include "timing/nvidia/sm/issue.h"
#include <string.h>

void barriers_reset(struct barriers *barriers)
{
    memset(barriers, 0, offsetof(struct barriers, named));
}

static void hold_in(struct warp **list, const struct execution *execution, enum hold hold, uint32_t number)
{
    warp_hold(execution, hold, number);
    execution->warp->sync.next_held = *list;
    *list = execution->warp;
}

static void release_all(struct sm *sm, struct warp **list, uint64_t cycle)
{
    for (; *list; *list = (*list)->sync.next_held)
        warp_release(sm, *list, cycle, COUNTER_stall_barrier);
}

/* A sub-core may run a little ahead, so a warp that has ended may have done so after the last arrival. */
static void open_if_complete(struct sm *sm, struct resident_block *block, uint32_t number)
{
    struct barrier *barrier = &block->barriers.named[number];
    const uint32_t expected = barrier->expected ? barrier->expected : block->live_warps;
    if (barrier->arrived < expected && barrier->waiting < block->live_warps)
        return;
    block->barriers.open &= ~(1U << number);
    const bool is_counted_out = barrier->expected && barrier->arrived >= expected;
    const uint64_t complete = max_u64(barrier->last_arrival, is_counted_out ? 0 : block->end_cycle);
    release_all(sm, &barrier->held, complete + sm->model->sm_barrier_latency_cycles);
}

/* Only tracers that record both immediates tell barriers apart. */
bool barrier_is_known(const struct instruction *instruction)
{
    return instruction->immediate_count == 2 &&
           (instruction->has_value || (!instruction->destination_count && !instruction->source_count));
}

struct barrier_name {
    uint64_t number, threads; /* 0 threads are all */
};

/* The tracer lists a register that comes first, and so holds the number, as the destination. Where both operands are
 * registers they are the same one, with the count in its upper half. */
static struct barrier_name name_of(const struct execution *execution)
{
    const struct instruction *instruction = execution->op->detail->instruction;
    const uint64_t first = (uint64_t)instruction->immediates[0], second = (uint64_t)instruction->immediates[1];
    if (!barrier_is_known(instruction))
        return (struct barrier_name){0};
    if (!instruction->has_value || second)
        return (struct barrier_name){first, second};
    const uint64_t value = first_value(execution);
    if (!instruction->destination_count)
        return (struct barrier_name){first, value};
    return (struct barrier_name){value, instruction->source_count ? value >> 16 : first};
}

void barrier_arrive(struct sm *sm, const struct execution *execution)
{
    const struct barrier_name name = name_of(execution);
    const uint64_t number = name.number % NAMED_BARRIERS;
    struct resident_block *block = execution->warp->sync.block;
    struct barrier *barrier = &block->barriers.named[number];
    if (!(block->barriers.open >> number & 1)) {
        block->barriers.open |= 1U << number;
        *barrier = (struct barrier){.expected = (uint32_t)divide_up((uint32_t)name.threads, WARP_LANES)};
    }
    barrier->arrived++;
    barrier->last_arrival = max_u64(barrier->last_arrival, execution->cycle);
    if (!execution->op->detail->arrives_only) {
        barrier->waiting++;
        hold_in(&barrier->held, execution, HOLD_BARRIER, (uint32_t)number);
    }
    open_if_complete(sm, block, (uint32_t)number);
}

static void tell_cluster(struct sm *sm, const struct resident_block *block, enum message_kind kind, uint64_t cycle)
{
    cluster_send(sm, block, (struct cluster_message){.kind = kind, .ranks = UINT32_MAX, .cycle = cycle});
}

static void tell_cluster_if_all_arrived(struct sm *sm, struct resident_block *block, uint64_t cycle)
{
    struct barriers *barriers = &block->barriers;
    if (!barriers->cluster_warps_arrived || barriers->cluster_warps_arrived < block->live_warps)
        return;
    barriers->cluster_warps_arrived = 0;
    barriers->cluster_rounds_sent++;
    tell_cluster(sm, block, MESSAGE_BLOCK_ARRIVED, cycle);
}

void cluster_arrive(struct sm *sm, const struct execution *execution)
{
    struct warp_sync *sync = &execution->warp->sync;
    if (sync->cluster_arrivals > sync->block->barriers.cluster_rounds_sent)
        return; /* the rest of a divided warp */
    sync->cluster_arrivals++;
    sync->block->barriers.cluster_warps_arrived++;
    tell_cluster_if_all_arrived(sm, sync->block, execution->cycle);
}

void cluster_wait(const struct execution *execution)
{
    struct barriers *barriers = &execution->warp->sync.block->barriers;
    if (execution->warp->sync.cluster_arrivals > barriers->cluster_rounds_done)
        hold_in(&barriers->cluster_held, execution, HOLD_CLUSTER, 0);
    else
        warp_delay(execution->warp, wakeup_of(barriers->cluster_done_cycle, COUNTER_stall_barrier, execution->index));
}

void cluster_hear(struct sm *sm, struct resident_block *block, const struct cluster_message *message)
{
    struct barriers *barriers = &block->barriers;
    const uint32_t awaited = ~(barriers->cluster_ranks_arrived | barriers->cluster_ranks_ended);
    /* The messages of one window come in no order of time. */
    if (awaited & message->sender)
        barriers->cluster_heard_cycle = max_u64(barriers->cluster_heard_cycle, message->cycle);
    if (message->kind == MESSAGE_BLOCK_ENDED)
        barriers->cluster_ranks_ended |= message->sender;
    else
        barriers->cluster_ranks_arrived |= message->sender;

    const uint32_t blocks = block->trace->in_cluster ? block->trace->cluster_blocks : 1;
    const bool is_own_turn = barriers->cluster_rounds_sent > barriers->cluster_rounds_done;
    if (!is_own_turn || count_bits(~awaited | message->sender) < blocks)
        return;
    barriers->cluster_ranks_arrived = 0;
    barriers->cluster_rounds_done = barriers->cluster_rounds_sent;
    barriers->cluster_done_cycle = barriers->cluster_heard_cycle;
    release_all(sm, &barriers->cluster_held, barriers->cluster_done_cycle);
}

void barriers_forget_block(struct sm *sm, const struct resident_block *block)
{
    if (block->trace->in_cluster)
        tell_cluster(sm, block, MESSAGE_BLOCK_ENDED, block->end_cycle);
}

void barriers_forget_warp(struct sm *sm, const struct warp *warp, uint64_t cycle)
{
    struct resident_block *block = warp->sync.block;
    if (warp->sync.hold == HOLD_BARRIER) {
        struct barrier *barrier = &block->barriers.named[warp->sync.held_for];
        barrier->waiting--;
        barrier->arrived -= !barrier->expected;
    }
    FOR_EACH_BIT (number, block->barriers.open)
        open_if_complete(sm, block, (uint32_t)number);
    block->barriers.cluster_warps_arrived -= warp->sync.cluster_arrivals > block->barriers.cluster_rounds_sent;
    tell_cluster_if_all_arrived(sm, block, cycle);
}
