/* An SM's life: its kernels, its blocks and their warps. */
#include "timing/nvidia/sm/sm.h"

#include "base/error.h"
#include "timing/nvidia/sm/issue.h"
#include "timing/nvidia/sm/send.h"
#include "timing/nvidia/sm/stalls.h"
#include <string.h>

enum { EPOCH_CYCLES = PICK_FAR_CYCLES / 2, WAKEUPS_PER_HOST_LINE = 8 };

static void append(struct block_list *list, struct resident_block *block)
{
    block->next = NULL;
    *(list->first ? &list->last->next : &list->first) = block;
    list->last = block;
}

static struct resident_block *take_first(struct block_list *list)
{
    struct resident_block *block = list->first;
    list->first = block->next;
    return block;
}

static bool create_subcores(struct sm *sm, struct arena *arena)
{
    const size_t vector_count = sm->policy->vector_count, slots = vector_count * VECTOR_SLOTS;
    struct slot_vectors *vectors = arena_allocate(arena, sm->subcore_count * vector_count, sizeof *vectors);
    struct warp *warps = arena_allocate(arena, sm->subcore_count * slots, sizeof *warps);
    for (size_t i = 0; vectors && warps && i < sm->subcore_count; i++) {
        sm->subcores[i].scheduler.vectors = vectors + i * vector_count;
        sm->subcores[i].warps = warps + i * slots;
    }
    return vectors && warps;
}

bool sm_create(struct sm *sm, const struct ww_model *model, const struct scheduling_policy *policy,
               struct memory_system *memory, uint32_t index, struct arena *arena)
{
    sm->model = model;
    sm->memory = memory;
    sm->index = index;
    sm->port = (uint16_t)(index / memory_sms_per_port(memory));
    sm->subcore_count = model->sm_schedulers;
    sm->slots_per_subcore = (uint32_t)divide_up(model->sm_warps, model->sm_schedulers);
    sm->run_ahead_cycles = min_u32(model->sm_barrier_latency_cycles, model->shared_latency_cycles);
    sm->policy = policy;
    sm->mshrs = (struct mshrs){.free = model->l1_miss_registers, .next_landing = NEVER};
    sm->blocks = arena_allocate(arena, model->sm_blocks, sizeof *sm->blocks);
    return sm->blocks && create_subcores(sm, arena) && icache_create(&sm->icache, model, arena) &&
           lsu_create(&sm->lsu, model, arena) && l1_create(&sm->l1, model, arena) && sm_add_modules(sm, arena);
}

void sm_destroy(struct sm *sm)
{
    for (uint32_t i = 0; i < sm->blocks_used; i++) {
        if (sm->blocks[i].trace)
            block_release(sm->blocks[i].trace);
        mbarriers_free(&sm->blocks[i].mbarriers);
    }
    if (sm->modules)
        array_free(&sm->modules->fills);
    mshrs_destroy(&sm->mshrs);
    array_free(&sm->fences.waiting);
    array_free(&sm->bulk.copies);
    array_free(&sm->bulk.free_numbers);
    free(sm->scoreboards);
    array_free(&sm->kinds);
    array_free(&sm->messages);
    array_free(&sm->log);
    arena_free(&sm->arena);
}

void sm_fail(struct sm *sm, const ww_error *error)
{
    struct worker *worker = sm->worker;
    if (!worker->has_failed || sm->index < worker->failed_sm) {
        worker->error = *error;
        worker->failed_sm = sm->index;
    }
    worker->has_failed = sm->has_failed = true;
}

void sm_fail_memory(struct sm *sm)
{
    ww_error error;
    fail_memory(&error);
    sm_fail(sm, &error);
}

void sm_begin_kernel(struct sm *sm, const struct sm_kernel *kernel, uint64_t cycle)
{
    sm->kernel = kernel;
    sm->ops = kernel->program->ops;
    sm->counters = (union counters){0};
    sm->kinds.count = 0;
    sm->scoreboard_entries = 0;
    sm->epoch = sm->tallied_until = cycle;
    sm->host_forecast = (struct host_forecast){0};
    for (uint32_t i = 0; i < sm->subcore_count; i++) {
        scheduler_reset(&sm->subcores[i].scheduler, sm->policy);
        sm->subcores[i].next_cycle = cycle;
        sm->picks[i] = PICK_FAR;
    }
    l1_begin_kernel(&sm->l1, sm->model, kernel->carveout_bytes);
    cache_invalidate_all(&sm->lsu.constants);
}

/* Scoreboards lie close together, so they move apart when the code turns out to name more registers. */
static bool widen_scoreboards(struct sm *sm, uint32_t needed)
{
    const uint32_t entries = (uint32_t)divide_up(needed, WAKEUPS_PER_HOST_LINE) * WAKEUPS_PER_HOST_LINE;
    wakeup *scoreboards = aligned_alloc(64, sizeof *scoreboards * entries * sm->subcore_count * sm->slots_per_subcore);
    if (!scoreboards)
        return false;
    for (uint32_t i = 0; i < sm->subcore_count; i++) {
        FOR_EACH_BIT (slot, sm->subcores[i].reserved) {
            struct warp *warp = &sm->subcores[i].warps[slot];
            wakeup *scoreboard = scoreboards + (slot * sm->subcore_count + i) * entries;
            memcpy(scoreboard, warp->scoreboard, sm->scoreboard_entries * sizeof *scoreboard);
            memset(scoreboard + sm->scoreboard_entries, 0, (entries - sm->scoreboard_entries) * sizeof *scoreboard);
            warp->scoreboard = scoreboard;
        }
    }
    free(sm->scoreboards);
    sm->scoreboards = scoreboards;
    sm->scoreboard_entries = entries;
    return true;
}

bool sm_assign_block(struct sm *sm, struct block *trace, uint64_t cycle, uint64_t cluster)
{
    const struct program *program = sm->kernel->program;
    if (!array_extend(&sm->kinds, program->kinds.keys.count) ||
        (program->entry_count > sm->scoreboard_entries && !widen_scoreboards(sm, program->entry_count)))
        return false;
    struct resident_block *block =
        sm->free_blocks.first ? take_first(&sm->free_blocks) : &sm->blocks[sm->blocks_used++];
    block->trace = trace;
    block->start_cycle = block->end_cycle = cycle;
    block->cluster = cluster;
    mbarriers_reset(&block->mbarriers);
    barriers_reset(&block->barriers);
    append(&sm->arriving_blocks, block);
    sm->next_event = 0;
    return true;
}

uint64_t sm_take_ended_block(struct sm *sm)
{
    if (!sm->ended_blocks.first)
        return NEVER;
    struct resident_block *block = take_first(&sm->ended_blocks);
    block_release(block->trace);
    block->trace = NULL;
    append(&sm->free_blocks, block);
    return block->end_cycle;
}

static uint64_t next_issue_cycle(const struct sm *sm)
{
    uint64_t next = NEVER;
    for (uint32_t i = 0; i < sm->subcore_count && sm->resident_warps; i++)
        next = min_u64(next, sm->epoch + min_u32((uint32_t)sm->picks[i] >> PICK_CYCLE_SHIFT, EPOCH_CYCLES));
    return sm_has_scheduler_module(sm) && sm->resident_warps ? min_u64(next, sm->modules->next_schedule_cycle) : next;
}

/* Residency is the sum of the cycles of ends less that of starts; unsigned counters wrap, and come right in the end. */
static void end_block(struct sm *sm, struct resident_block *block)
{
    for (uint32_t i = 0; i < sm->subcore_count; i++)
        sm->subcores[i].reserved &= ~block->slots[i];
    block->generation++;
    barriers_forget_block(sm, block);
    append(&sm->ended_blocks, block);
    sm->counters.resident_block_cycles += block->end_cycle;
    sm->last_block_end = max_u64(sm->last_block_end, block->end_cycle);
    sm->last_activity = max_u64(sm->last_activity, block->end_cycle);
    if (--sm->resident_blocks == 0)
        sm->counters.active_sm_cycles += sm->last_block_end;
}

bool sm_next_segment(struct sm *sm, struct warp *warp)
{
    ww_error error;
    if (!warp->is_in_last_segment) {
        struct block *block = warp->sync.block->trace;
        if (UNLIKELY(block->itinerary))
            return itinerary_next_segment(sm, warp);
        if (!block_advance_warp(block, warp->sync.index, &warp->cursor, &error)) {
            sm_fail(sm, &error);
        } else if (warp->cursor.step != warp->cursor.end) {
            warp->is_in_last_segment = !block_warp_has_more(block, warp->sync.index);
            return true;
        }
    }
    warp->cursor.step = NULL;
    return false;
}

void sm_end_warp(struct sm *sm, struct warp *warp, uint64_t cycle)
{
    struct resident_block *block = warp->sync.block;
    scheduler_remove(&sm->subcores[warp->subcore].scheduler, sm->policy, warp->slot, block->slots[warp->subcore]);
    sm->resident_warps--;
    sm->counters.resident_warp_cycles += cycle;
    block->end_cycle = max_u64(block->end_cycle, cycle);
    block->live_warps--;
    if (block->live_warps)
        barriers_forget_warp(sm, warp, cycle);
    else
        end_block(sm, block);
}

/* A new warp goes to the sub-core that holds the fewest, or among equals the first from the one whose turn it is. */
static struct warp *place_warp(struct sm *sm, struct resident_block *block, uint32_t index)
{
    uint32_t chosen = sm->subcore_turn;
    for (uint32_t step = 1, i = chosen; step < sm->subcore_count; step++) {
        i = i + 1 < sm->subcore_count ? i + 1 : 0;
        chosen = count_bits(sm->subcores[i].reserved) < count_bits(sm->subcores[chosen].reserved) ? i : chosen;
    }
    struct subcore *subcore = &sm->subcores[chosen];
    const uint32_t slot = lowest_bit(~subcore->reserved);
    subcore->reserved |= UINT64_C(1) << slot;
    block->slots[chosen] |= UINT64_C(1) << slot;

    const size_t in_sm = (size_t)slot * sm->subcore_count + chosen;
    struct warp *warp = &subcore->warps[slot];
    warp->scoreboard =
        memset(sm->scoreboards + in_sm * sm->scoreboard_entries, 0, sm->scoreboard_entries * sizeof(wakeup));
    warp->subcore = (uint8_t)chosen;
    warp->slot = (uint8_t)slot;
    warp->is_in_last_segment = false;
    warp_sync_reset(&warp->sync, block, index);
    return warp;
}

static void start_warp(struct sm *sm, struct warp *warp, uint64_t block_cycle)
{
    const uint64_t start = max_u64(sm->next_warp_tick, block_cycle * CYCLE_TICKS);
    sm->next_warp_tick = start + (uint64_t)(sm->model->launch_warp_interval_cycles * CYCLE_TICKS);
    warp->next_cycle = start / CYCLE_TICKS;
    struct subcore *subcore = &sm->subcores[warp->subcore];
    if (!subcore->scheduler.occupied)
        subcore->next_cycle = max_u64(subcore->next_cycle, block_cycle); /* it was idle until now */
    /* The slots that its first issue ends were lost to whatever its scheduler was waiting for. */
    warp->scoreboard[ENTRY_FRONT] = wakeup_of(warp->next_cycle, scheduler_stall_cause(sm, warp->subcore), 0);
    scheduler_add(&subcore->scheduler, sm->policy, warp->slot, warp->sync.block->slots[warp->subcore]);
    if (sm_has_scheduler_module(sm))
        module_start_warp(sm, warp);
    warp->sync.block->live_warps++;
    sm->resident_warps++;
    sm->counters.resident_warp_cycles -= block_cycle;
    warp_wake(sm, warp);
}

VECTORIZED static void start_block(struct sm *sm, struct resident_block *block)
{
    if (sm->resident_blocks++ == 0)
        sm->counters.active_sm_cycles -= block->start_cycle;
    sm->counters.resident_block_cycles -= block->start_cycle;
    sm->counters.blocks++;
    memset(block->slots, 0, sizeof block->slots);
    for (uint32_t i = 0; i < block->trace->warp_count; i++) {
        struct warp *warp = place_warp(sm, block, i);
        if (sm_next_segment(sm, warp))
            start_warp(sm, warp, block->start_cycle);
    }
    sm->subcore_turn = (sm->subcore_turn + sm->model->sm_rotates_warps) % sm->subcore_count;
    for (uint32_t i = 0; i < sm->subcore_count; i++)
        issue_repick(sm, i);
    if (!block->live_warps)
        end_block(sm, block);
}

void sm_attach(struct sm *sm, struct worker *worker)
{
    sm->worker = worker;
    sm->sites = worker->sites;
}

void sm_run(struct sm *sm, struct worker *worker, struct memory_answers answers, uint64_t start, uint64_t until)
{
    sm_attach(sm, worker);
    sm->window_start = start;
    sm->window_end = until;
    if (start - sm->epoch > EPOCH_CYCLES - LONGEST_WINDOW_CYCLES)
        issue_move_epoch(sm, start);
    void (*issue)(struct sm *, uint64_t) = issue_until;
    if (sm_has_scheduler_module(sm)) {
        module_begin_window(sm, answers, start);
        issue = module_issue_until;
    }
    mshrs_take_answers(sm, answers);
    host_prefetch_warps(sm, until);
    mshrs_send_held(sm);
    lsu_complete_loads(sm);
    while (sm->arriving_blocks.first) {
        struct resident_block *block = take_first(&sm->arriving_blocks);
        issue(sm, block->start_cycle);
        start_block(sm, block);
    }
    issue(sm, until);
    land_answers(sm, until);
    sm->next_event = next_issue_cycle(sm);
}
