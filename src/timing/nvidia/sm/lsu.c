/* The load/store unit. It works in order, so an instruction's whole passage is known when it issues. */
#include "timing/nvidia/sm/lsu.h"

#include "timing/nvidia/sm/changed_access.h"
#include "timing/nvidia/sm/execute.h"
#include "timing/nvidia/sm/issue.h"
#include "timing/nvidia/sm/sm_modules.h"
#include "timing/nvidia/sm/spaces.h"
#include <math.h>

enum {
    CONSTANT_LINE_BYTES = 64,
    CONSTANT_WAYS = 4,
    LOCAL_RUN_WORDS = 16,
};

/* Above any address that a program can have. */
#define LOCAL_MEMORY_BASE (UINT64_C(1) << 56)

bool lsu_create(struct lsu *lsu, const struct ww_model *model, struct arena *arena)
{
    lsu->interval_ticks = (uint32_t)(model->lsu_interval_cycles * CYCLE_TICKS);
    lsu->l1_interval_ticks = (uint32_t)(fmax(model->l1_interval_cycles, model->lsu_interval_cycles) * CYCLE_TICKS);
    if (model->constant_bytes_per_cycle > 0)
        lsu->constant_byte_ticks = (uint32_t)(CYCLE_TICKS / fmax(model->constant_bytes_per_cycle, 0.1));
    const uint32_t sets = model->constant_size_kib * 1024 / (CONSTANT_LINE_BYTES * CONSTANT_WAYS);
    return cache_init(&lsu->constants, arena, sets, CONSTANT_WAYS, INDEXING_LINEAR, REPLACE_LRU);
}

/* Registers that are about to be overwritten stay busy until the instruction has read them. */
ALWAYS_INLINE void hold_sources(const struct sm *sm, const struct execution *execution, uint64_t start)
{
    const struct memory_traits *traits = &execution->op->detail->memory;
    wakeup *scoreboard = execution->warp->scoreboard;
    for (uint32_t i = 0; i < traits->held_count; i++)
        scoreboard[traits->held_entries[i]] =
            wakeup_of(start + sm->model->lsu_operand_cycles, COUNTER_stall_memory_pipe, execution->index);
}

/* Takes an instruction through its sub-core's queue, and returns when it enters the shared pipeline. */
ALWAYS_INLINE uint64_t admit(struct sm *sm, const struct execution *execution, uint32_t passes, uint32_t least_ticks)
{
    const struct ww_model *model = sm->model;
    struct subcore *subcore = &sm->subcores[execution->warp->subcore];
    struct memory_queue *queue = &subcore->memory_queue;

    const uint64_t addressed = max_u64(execution->cycle, queue->address_free_cycle);
    const uint64_t turn = max_u64(execution->cycle * CYCLE_TICKS, sm->lsu.free_tick);
    const uint64_t start = max_u64(addressed, turn / CYCLE_TICKS);
    sm->lsu.free_tick = turn + max_u32(passes * CYCLE_TICKS, least_ticks);
    if (UNLIKELY(execution->op->demand.pipe == PIPE_TEXTURE))
        return turn / CYCLE_TICKS; /* it has waited in a pipe of its own */

    queue->address_free_cycle = addressed + execution->op->detail->memory.queue_cycles;
    queue->left_cycles[queue->oldest] = start;
    queue->oldest = queue->oldest + 1 < model->lsu_queue_entries ? queue->oldest + 1 : 0;
    subcore->pipe_free[PIPE_MEMORY] = max_u64(queue->left_cycles[queue->oldest], execution->cycle + 1);
    hold_sources(sm, execution, start);
    return start;
}

ALWAYS_INLINE uint32_t passes_delay(const struct sm *sm, uint32_t passes)
{
    return (max_u32(passes, 1) - 1) * sm->model->shared_conflict_latency_cycles;
}

uint64_t lsu_pass_through(struct sm *sm, const struct execution *execution)
{
    const uint64_t start = admit(sm, execution, 1, sm->lsu.interval_ticks);
    warp_write_results(execution->warp, execution->op, wakeup_delay(start) + execution->op->result);
    return start;
}

ALWAYS_INLINE void access_shared(struct sm *sm, const struct execution *execution)
{
    const struct bank_passes banks = coalesce_shared(sm->worker->coalescer, sm->model, execution);
    COUNT(sm, execution->op, shared_requests, 1);
    COUNT(sm, execution->op, shared_passes, banks.passes);
    COUNT(sm, execution->op, shared_bank_conflicts, banks.conflicts);
    const uint32_t passes = (uint32_t)banks.passes << op_is_atomic(execution->op);
    const uint64_t start = admit(sm, execution, passes * sm->model->shared_pass_cycles, sm->lsu.interval_ticks);
    warp_write_results(execution->warp, execution->op,
                       wakeup_delay(start + passes_delay(sm, passes)) + execution->op->result);
    if (UNLIKELY(execution->op->detail->route == ROUTE_GENERIC))
        cluster_delay_remote_access(sm, execution);
}

/* The constant cache serves one address at a time. Most tracers record none, which is then taken to hit. */
static void access_constant(struct sm *sm, const struct execution *execution)
{
    const uint32_t count = execution->op->detail->instruction->has_addresses ? execution->operands->pattern->count : 0;
    uint32_t passes = 0;
    bool missed = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = 0;
        while (operand_value(execution->operands, first) != operand_value(execution->operands, i))
            first++;
        bool hit = true;
        if (first == i)
            cache_access(&sm->lsu.constants, operand_value(execution->operands, i) / CONSTANT_LINE_BYTES, &hit);
        passes += first == i;
        missed |= !hit;
    }
    COUNT(sm, execution->op, constant_hits, !missed);
    COUNT(sm, execution->op, constant_misses, missed);
    const uint32_t bytes = max_u32(passes, 1) * max_u32(execution->op->detail->width_bytes, 4);
    const uint32_t ticks = max_u32(bytes * sm->lsu.constant_byte_ticks, sm->lsu.interval_ticks);
    const uint64_t ready = admit(sm, execution, passes, ticks) + passes_delay(sm, passes) +
                           sm->model->constant_latency_cycles + (missed ? sm->model->constant_miss_cycles : 0);
    warp_write_results(execution->warp, execution->op, wakeup_of(ready, COUNTER_stall_l1, execution->index));
}

static inline wakeup awaited_load(uint32_t number)
{
    return wakeup_of(UNKNOWN_CYCLE, COUNTER_stall_l2, number % LOAD_NUMBERS);
}

ALWAYS_INLINE void complete_load(struct sm *sm, const struct load *load, uint32_t number)
{
    struct warp *warp = &sm->subcores[load->subcore].warps[load->slot];
    const struct op *op = sm_op(sm, wakeup_producer(load->ready));
    const wakeup ready = l1_leave(&sm->l1, load), awaited = awaited_load(number);
    if (UNLIKELY(op->action == ACTION_ASYNC_COPY)) {
        if (load->passes && block_of_handle(sm, load->block_handle)) /* a prefetch has none */
            execute_finish_copy(sm, warp, load->ticket, ready);
    } else if (warp->cursor.step && warp->scoreboard[op->writes[0]] == awaited) { /* or the warp has ended */
        warp_write_results(warp, op, ready + wakeup_delay(op->detail->filter_cycles));
        if (warp->blocker == awaited)
            warp_wake(sm, warp);
    }
}

VECTORIZED void lsu_complete_loads(struct sm *sm)
{
    struct l1 *l1 = &sm->l1;
    for (; l1->first_load != l1->next_load && !l1_load(l1, l1->first_load)->lines_awaited; l1->first_load++)
        complete_load(sm, l1_load(l1, l1->first_load), l1->first_load);
}

/* NULL if the SM has failed. */
ALWAYS_INLINE struct load *open_load(struct sm *sm, const struct warp *warp)
{
    struct l1 *l1 = &sm->l1;
    if (UNLIKELY(l1->next_load - l1->first_load > l1->load_mask) && !l1_widen_ring(sm))
        return NULL;
    struct load *load = l1_load(l1, l1->next_load);
    *load = (struct load){.subcore = warp->subcore, .slot = warp->slot};
    return load;
}

/* A hit that passes the queue, or has no load before it, is done with at once. */
ALWAYS_INLINE void queue_load(struct sm *sm, const struct execution *execution, struct load *load)
{
    struct l1 *l1 = &sm->l1;
    struct warp *warp = execution->warp;
    if (UNLIKELY(execution->op->action == ACTION_ASYNC_COPY)) {
        /* Grouped traces lack the shared addresses: the write is taken to have no conflict. */
        COUNT(sm, execution->op, shared_passes,
              divide_up((uint64_t)count_bits(execution->mask) * execution->op->detail->width_bytes, LINE_BYTES));
        load->ticket = groups_start_work(&warp->sync.copies);
        load->block_handle = block_handle_of(sm, warp);
    }
    const bool passes = !load->has_missed && sm->model->l1_hits_pass_misses;
    if (load->lines_awaited || (!passes && l1->first_load != l1->next_load)) {
        warp_write_results(warp, execution->op, awaited_load(l1->next_load++));
        return;
    }
    const wakeup ready = passes ? load->ready : l1_leave(l1, load);
    if (UNLIKELY(execution->op->action == ACTION_ASYNC_COPY))
        execute_finish_copy(sm, warp, load->ticket, ready);
    else
        warp_write_results(warp, execution->op, ready + wakeup_delay(execution->op->detail->filter_cycles));
}

/* While a request waits for an MSHR, no memory instruction issues. */
ALWAYS_INLINE void stall_for_mshrs(struct sm *sm, uint64_t cycle)
{
    if (UNLIKELY(sm->mshrs.stalled_until > cycle))
        issue_close_pipe(sm, PIPE_MEMORY, sm->mshrs.stalled_until);
}

void lsu_resume(struct sm *sm, uint64_t cycle)
{
    for (uint32_t i = 0; i < sm->subcore_count; i++) {
        const struct memory_queue *queue = &sm->subcores[i].memory_queue;
        sm->subcores[i].pipe_free[PIPE_MEMORY] = max_u64(cycle, queue->left_cycles[queue->oldest]);
    }
    issue_open_pipe(sm, PIPE_MEMORY);
}

/* `load` is NULL for what has no result. */
ALWAYS_INLINE void access_lines(struct sm *sm, const struct execution *execution, struct load *load,
                                const struct footprint *footprint, uint64_t base_line, uint64_t start)
{
    COUNT(sm, execution->op, l1_sectors, footprint->sector_count);
    if (load) {
        const uint64_t hit_cycle = start + passes_delay(sm, footprint->passes) + sm->model->l1_latency_cycles;
        load->ready = max_u64(load->ready, wakeup_of(hit_cycle, COUNTER_stall_l1, execution->index));
        load->passes += footprint->passes;
    }
    if (UNLIKELY(execution->op->detail->changes >> CHANGE_HIT & 1)) {
        COUNT(sm, execution->op, l1_read_hits, footprint->sector_count);
        return;
    }
    (execution->op->detail->request_kind == REQUEST_READ ? l1_read : l1_write)(sm, execution, footprint, base_line,
                                                                               start);
}

/* Each word of a thread's local memory lies beside the same word of the warp's other threads. */
static uint64_t local_address(const struct sm *sm, const struct warp *warp, uint64_t offset, uint64_t lane)
{
    const uint64_t warps_per_sm = (uint64_t)sm->subcore_count * sm->slots_per_subcore;
    const uint64_t slot = sm->index * warps_per_sm + warp_slot(sm, warp);
    const uint64_t word = offset % WINDOW_BYTES / 4;
    const uint64_t run = word / LOCAL_RUN_WORDS * sm->model->gpu_sms * warps_per_sm + slot;
    return LOCAL_MEMORY_BASE + (run * LOCAL_RUN_WORDS + word % LOCAL_RUN_WORDS) * LINE_BYTES + lane * 4;
}

static void access_local(struct sm *sm, const struct execution *execution, struct load *load)
{
    struct lane_addresses offsets;
    spread_addresses(execution, execution->operands->base, &offsets);
    const uint32_t words = (uint32_t)divide_up(offsets.width_bytes, 4);
    const uint64_t start = admit(sm, execution, words, sm->lsu.l1_interval_ticks);
    for (uint32_t word = 0; word < words; word++) {
        struct lane_addresses lanes = {.mask = offsets.mask, .width_bytes = min_u32(offsets.width_bytes, 4)};
        FOR_EACH_BIT (lane, lanes.mask)
            lanes.at[lane] = local_address(sm, execution->warp, offsets.at[lane] + UINT64_C(4) * word, lane);
        struct footprint footprint;
        coalesce(sm->model, &lanes, false, &footprint);
        sm->lsu.free_tick += (uint64_t)(footprint.passes - 1) * CYCLE_TICKS;
        access_lines(sm, execution, load, &footprint, 0, start + word);
    }
}

ALWAYS_INLINE void access_cached(struct sm *sm, const struct execution *execution, enum space space)
{
    const enum request_kind kind = execution->op->detail->request_kind;
    struct load *load = NULL;
    if ((kind == REQUEST_READ || kind == REQUEST_ATOMIC) && !(load = open_load(sm, execution->warp)))
        return;
    COUNT(sm, execution->op, l1_requests, 1);
    if (UNLIKELY(space == SPACE_LOCAL)) {
        access_local(sm, execution, load);
    } else {
        const struct footprint *footprint = coalesce_global(sm->worker->coalescer, sm->model, execution);
        access_lines(sm, execution, load, footprint, execution->operands->base / LINE_BYTES,
                     admit(sm, execution, footprint->passes, sm->lsu.l1_interval_ticks));
    }
    if (load)
        queue_load(sm, execution, load);
    if (UNLIKELY(sm->modules))
        l1_prefetch(sm, execution);
    stall_for_mshrs(sm, execution->cycle);
}

ALWAYS_INLINE enum space space_of(const struct sm *sm, const struct execution *execution)
{
    const enum route route = execution->op->detail->route;
    if (LIKELY(route != ROUTE_GENERIC))
        return route == ROUTE_SHARED ? SPACE_SHARED : route == ROUTE_GLOBAL ? SPACE_GLOBAL : SPACE_LOCAL;
    return generic_space(sm->kernel->launch, execution->warp->sync.block->trace, operand_value(execution->operands, 0));
}

VECTORIZED void lsu_execute(struct sm *sm, const struct execution *execution)
{
    const struct op_detail *detail = execution->op->detail;
    switch (detail->route) {
    case ROUTE_SHARED:
    case ROUTE_GLOBAL:
    case ROUTE_LOCAL:
    case ROUTE_GENERIC: {
        const enum space space = space_of(sm, execution);
        struct changed_access room;
        if (UNLIKELY(detail->changes))
            execution = change_access(execution, space, sm->index, &room);
        if (space == SPACE_SHARED)
            access_shared(sm, execution);
        else
            access_cached(sm, execution, space);
        break;
    }
    case ROUTE_CONSTANT:
        access_constant(sm, execution);
        break;
    case ROUTE_BULK:
        bulk_execute(sm, execution, admit(sm, execution, 1, sm->lsu.interval_ticks));
        stall_for_mshrs(sm, execution->cycle);
        break;
    case ROUTE_MBARRIER:
        mbarrier_execute(sm, execution, lsu_pass_through(sm, execution) + sm->model->shared_latency_cycles);
        break;
    default:
        lsu_pass_through(sm, execution);
    }
}
