/* Hopper's mbarriers, and the messages between a cluster's blocks. */
#include "timing/nvidia/sm/mbarrier.h"

#include "timing/nvidia/polling/flags.h"
#include "timing/nvidia/sm/issue.h"
#include "timing/nvidia/sm/spaces.h"

enum { COUNT_BIAS = 0x100000, MOST_MBARRIERS = 4096 };

void mbarriers_free(struct mbarriers *mbarriers)
{
    array_free(&mbarriers->list);
    array_free(&mbarriers->deferred);
}

struct mbarrier *mbarrier_find(const struct resident_block *block, uint32_t address)
{
    for (size_t i = 0; i < block->mbarriers.list.count; i++)
        if (block->mbarriers.list.items[i].address == mbarrier_offset(address))
            return &block->mbarriers.list.items[i];
    return NULL;
}

static uint32_t rank_mask(const struct resident_block *block)
{
    return 1U << block->trace->cluster_rank % MOST_CLUSTER_BLOCKS;
}

static void initialize(struct sm *sm, struct resident_block *block, uint32_t address, uint64_t state)
{
    const int64_t expected = (int64_t)((COUNT_BIAS - ((uint32_t)state >> 1)) % COUNT_BIAS);
    struct mbarrier fresh = {.address = mbarrier_offset(address),
                             .phase = (uint32_t)(state >> 63),
                             .expected = expected,
                             .missing_arrivals = expected};
    struct mbarrier *old = mbarrier_find(block, address);
    if (old) {
        fresh.held = old->held;
        *old = fresh;
    } else if (block->mbarriers.list.count < MOST_MBARRIERS && !array_push(&block->mbarriers.list, fresh)) {
        sm_fail_memory(sm);
    }
}

static void apply(struct sm *sm, const struct resident_block *block, struct mbarrier_change change, uint64_t cycle)
{
    struct mbarrier *mbarrier = mbarrier_find(block, change.address);
    if (!mbarrier)
        return;
    mbarrier->missing_arrivals -= change.arrivals;
    mbarrier->missing_bytes += change.bytes;
    mbarrier->last_change = max_u64(mbarrier->last_change, cycle);
    if (mbarrier->missing_arrivals > 0 || mbarrier->missing_bytes > 0)
        return;
    mbarrier->phase++;
    mbarrier->phase_cycle = mbarrier->last_change;
    mbarrier->missing_arrivals += mbarrier->expected;
    for (; mbarrier->held; mbarrier->held = mbarrier->held->sync.next_held)
        warp_release(sm, mbarrier->held, mbarrier->phase_cycle, COUNTER_stall_barrier);
}

void mbarrier_change(struct sm *sm, struct resident_block *from, struct mbarrier_change change,
                     uint32_t multicast_ranks, uint64_t cycle)
{
    const uint32_t own = rank_mask(from);
    const uint32_t named = 1U << (change.address >> MBARRIER_RANK_SHIFT) % MOST_CLUSTER_BLOCKS;
    const uint32_t ranks = !from->trace->in_cluster ? own : multicast_ranks ? multicast_ranks : named;
    if (ranks & own)
        apply(sm, from, change, cycle);
    if (ranks & ~own)
        cluster_send(sm, from,
                     (struct cluster_message){
                         .kind = MESSAGE_MBARRIER, .ranks = ranks & ~own, .cycle = cycle, .change = change});
}

/* The wait is for the phase of a given parity to be over. Compilers put that parity in the top bit. */
static void wait(const struct sm *sm, const struct execution *execution, uint32_t address, uint64_t value)
{
    struct warp *warp = execution->warp;
    struct mbarrier *mbarrier = mbarrier_find(warp->sync.block, address);
    if (!mbarrier)
        return;
    if (mbarrier->phase % 2 != ((value >> 31 | value) & 1)) {
        warp_delay(warp, wakeup_of(mbarrier->phase_cycle, COUNTER_stall_barrier, execution->index));
        return;
    }
    if (!program_signals(sm->kernel->program, address)) {
        caveat_once(sm->kernel->program->decoder, CAVEAT_FAILED_PROBE,
                    "the trace waits on an mbarrier that nothing in its kernel signals; each such wait is taken for a "
                    "probe that failed, and takes no time");
        return;
    }
    warp_hold(execution, HOLD_MBARRIER, address);
    warp->sync.next_held = mbarrier->held;
    mbarrier->held = warp;
}

void mbarrier_let_go(struct sm *sm, struct warp *warp, uint64_t cycle)
{
    struct warp **link = &mbarrier_find(warp->sync.block, warp->sync.held_for)->held;
    while (*link != warp)
        link = &(*link)->sync.next_held;
    *link = warp->sync.next_held;
    warp_release(sm, warp, cycle, COUNTER_stall_barrier);
}

/* Neighbouring lanes that name one mbarrier deliver their bytes together. */
static void store_and_deliver(struct sm *sm, const struct execution *execution, uint64_t cycle)
{
    const struct op_detail *detail = execution->op->detail;
    const uint32_t lanes = execution->operands->pattern->count;
    COUNT(sm, execution->op, shared_requests, 1);
    COUNT(sm, execution->op, shared_passes, divide_up((uint64_t)lanes * detail->width_bytes, LINE_BYTES));
    struct mbarrier_change change = {0};
    for (uint32_t i = 0; i < lanes; i++) {
        change.address = mbarrier_address(detail, operand_value(execution->operands, i));
        change.bytes -= detail->width_bytes;
        if (i + 1 == lanes || mbarrier_address(detail, operand_value(execution->operands, i + 1)) != change.address) {
            mbarrier_change(sm, execution->warp->sync.block, change, 0, cycle);
            change.bytes = 0;
        }
    }
}

static struct mbarrier_change change_of(enum mbarrier_effect effect, uint32_t address, uint32_t value)
{
    switch (effect) {
    case MBARRIER_ARRIVE_EXPECT:
        return (struct mbarrier_change){address, 1, value};
    case MBARRIER_ARRIVE_MANY:
        return (struct mbarrier_change){address, value, 0};
    case MBARRIER_EXPECT:
        return (struct mbarrier_change){address, 0, value};
    case MBARRIER_EXPECT_ONE:
        return (struct mbarrier_change){address, 0, 1};
    case MBARRIER_COMPLETE:
        return (struct mbarrier_change){address, 0, -(int64_t)value};
    default:
        return (struct mbarrier_change){address, 1, 0};
    }
}

static void change_after_copies(struct sm *sm, const struct warp *warp, struct mbarrier_change change, uint64_t cycle)
{
    struct deferred_change deferred = {warp, groups_backlog(&warp->sync.copies), change};
    deferred.copies.done_cycle = max_u64(deferred.copies.done_cycle, cycle);
    if (!deferred.copies.unfinished)
        mbarrier_change(sm, warp->sync.block, change, 0, deferred.copies.done_cycle);
    else if (!array_push(&warp->sync.block->mbarriers.deferred, deferred))
        sm_fail_memory(sm);
}

void mbarrier_note_copy(struct sm *sm, const struct warp *warp, uint32_t ticket, uint64_t cycle)
{
    struct mbarriers *mbarriers = &warp->sync.block->mbarriers;
    size_t kept = 0;
    for (size_t i = 0; i < mbarriers->deferred.count; i++) {
        struct deferred_change deferred = mbarriers->deferred.items[i];
        if (deferred.warp == warp)
            backlog_finish_work(&deferred.copies, ticket, cycle);
        if (deferred.copies.unfinished)
            mbarriers->deferred.items[kept++] = deferred;
        else
            mbarrier_change(sm, warp->sync.block, deferred.change, 0, deferred.copies.done_cycle);
    }
    mbarriers->deferred.count = kept;
}

/* A trace without register values initializes no mbarrier, so that nothing waits on one. */
void mbarrier_execute(struct sm *sm, const struct execution *execution, uint64_t cycle)
{
    const struct op_detail *detail = execution->op->detail;
    if (!detail->instruction->has_addresses || detail->mbarrier == MBARRIER_NONE ||
        (detail->mbarrier == MBARRIER_TEST && !detail->is_polling))
        return;
    if (detail->mbarrier == MBARRIER_STORE) {
        store_and_deliver(sm, execution, cycle);
        return;
    }
    const struct operand *values =
        detail->instruction->has_value ? &execution->operands[execution->op->operand_count - 1] : NULL;
    struct resident_block *block = execution->warp->sync.block;
    uint32_t position = 0;
    FOR_EACH_BIT (lane, execution->mask) {
        const uint32_t address = (uint32_t)operand_value(execution->operands, position++);
        const uint64_t value =
            !values ? 0 : operand_value(values, values->pattern->count == WARP_LANES ? (uint32_t)lane : 0);
        if (detail->role == ROLE_PHASE_TEST) {
            wait(sm, execution, address, value);
            return;
        }
        if (execution->op->action == ACTION_ASYNC_ARRIVE)
            change_after_copies(sm, execution->warp, change_of(detail->mbarrier, address, 1), cycle);
        else if (detail->mbarrier != MBARRIER_INITIALIZE)
            mbarrier_change(sm, block, change_of(detail->mbarrier, address, (uint32_t)value), 0, cycle);
        else if (values)
            initialize(sm, block, address, value);
    }
}

void cluster_delay_remote_access(const struct sm *sm, const struct execution *execution)
{
    struct warp *warp = execution->warp;
    const wakeup ready = warp->scoreboard[execution->op->writes[0]];
    if (is_remote(sm->kernel->launch, warp->sync.block->trace, execution->operands->base))
        warp_write_results(warp, execution->op, ready + wakeup_delay(sm->model->cluster_latency_cycles));
}

void cluster_send(struct sm *sm, const struct resident_block *from, struct cluster_message message)
{
    message.sender = rank_mask(from);
    message.cluster = from->cluster;
    message.cycle += sm->model->cluster_latency_cycles;
    if (!array_push(&sm->messages, message))
        sm_fail_memory(sm);
}

void cluster_deliver(struct sm *sm, struct worker *worker, const struct cluster_message *message)
{
    if (message->kind == MESSAGE_FLAG) {
        if (message->flag_event.sm == sm)
            flags_hear(&message->flag_event, worker);
        return;
    }
    for (uint32_t i = 0; i < sm->blocks_used; i++) {
        struct resident_block *block = &sm->blocks[i];
        if (!block->live_warps || block->cluster != message->cluster || !(message->ranks & rank_mask(block)))
            continue;
        sm_attach(sm, worker);
        sm->next_event = 0;
        if (message->kind == MESSAGE_MBARRIER)
            apply(sm, block, message->change, message->cycle);
        else
            cluster_hear(sm, block, message);
    }
}
