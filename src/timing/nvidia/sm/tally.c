/* Turning what SMs and workers have tallied into counters. */
#include "timing/nvidia/sm/tally.h"

#include "base/error.h"
#include "timing/nvidia/sm/stalls.h"

static void count_kind(const struct ww_model *model, const struct op_kind *kind, uint64_t executions, uint64_t lanes,
                       union counters *sum)
{
    sum->warp_insts += executions;
    sum->thread_insts += lanes;
    sum->pipeline_lanes += model->sm_clock_gated_lanes ? lanes : executions * WARP_LANES;
    sum->guessed_insts += executions * kind->guessed;
    sum->icache_hits += executions * kind->fetches;
    sum->register_reads += executions * kind->register_reads * WARP_LANES;
    sum->register_writes += executions * kind->register_writes * WARP_LANES;
    sum->at[kind->flops_counter] += lanes * kind->flops_per_lane;
    sum->tensor_work += lanes * kind->tensor_work_per_lane;
    if (kind->access_counter != COUNTER_NONE)
        sum->at[kind->access_counter] += executions;
    if (kind->lanes_counter != COUNTER_NONE) {
        sum->at[kind->lanes_counter] += lanes;
        sum->alu_insts += executions;
        sum->alu_active_lanes += lanes;
    }
}

void tally_until(struct sm *sm, uint64_t cycle, bool has_l2_served)
{
    if (sm->tallied_until == cycle)
        return;
    if (!sm->resident_warps || count_stalls_until(sm, cycle, has_l2_served))
        sm->tallied_until = cycle;
    for (uint32_t kind = 0; kind < sm->kinds.count; kind++) {
        const kind_tally tally = sm->kinds.items[kind];
        if (tally)
            count_kind(sm->model, program_kind(sm->kernel->program, kind), tally >> KIND_LANE_BITS, (uint32_t)tally,
                       &sm->counters);
        sm->kinds.items[kind] = 0;
    }
}

void tally_sm(struct sm *sm, uint64_t cycle, union counters *sum)
{
    tally_until(sm, cycle, true);
    counters_add(sum, &sm->counters);
    sum->active_sm_cycles += sm->resident_blocks ? cycle : 0;
    sum->resident_block_cycles += sm->resident_blocks * cycle;
    sum->resident_warp_cycles += sm->resident_warps * cycle;
}

void tally_idle_slots(union counters *counters, uint64_t slots)
{
    counters->stall_idle = 0;
    for (enum counter counter = COUNTER_issue_lanes_0; counter <= COUNTER_stall_dram; counter++)
        slots -= counters->at[counter];
    counters->stall_idle = slots;
}

static void count_site(const struct decoder *decoder, size_t number, const struct site_sums *sums, union counters *sum)
{
    const struct site *site = &decoder->sites.items[number];
    const struct op *op = &site->program->ops[site->index];
    const struct site_tally *tally = &sums->tally;
    const struct memory_site *memory = &sums->memory;
    count_kind(decoder->model, program_kind(site->program, op->kind), tally->executions, tally->lanes, sum);
    if (tally->idle_lanes)
        sum->at[op->detail->lanes_counter] += tally->idle_lanes;
    for (size_t i = 0; i < sums->reasons.count; i++)
        sum->at[wakeup_cause(sums->reasons.items[i].reason)] += sums->reasons.items[i].cycles;
    sum->at[pipe_stall(op)] += tally->pipe_cycles;
#define ADD(counter) sum->counter += tally->counter;
    SITE_COUNTERS(ADD)
#undef ADD
    sum->crossbar_flits += memory->crossbar_flits;
    sum->l2_read_hits += memory->l2_read_hits;
    sum->l2_read_merges += memory->l2_read_merges;
    sum->l2_read_misses += memory->l2_read_misses;
    sum->l2_write_hits += memory->l2_write_hits;
    sum->l2_write_merges += memory->l2_write_merges;
    sum->l2_write_misses += memory->l2_write_misses;
    sum->dram_reads += memory->dram_reads;
    sum->dram_writes += memory->dram_writes;
    sum->dram_activates += memory->dram_activates;
    sum->dram_precharges += memory->dram_precharges;
}

struct profile_pass {
    const struct decoder *decoder;
    const struct observer *observer;
    const struct wait_record *next_spilled, *spilled_end;
};

static int by_producer(const void *left, const void *right)
{
    const struct reason_sum *a = left, *b = right;
    return (int)wakeup_producer(a->reason) - (int)wakeup_producer(b->reason);
}

/* Fetch is not another instruction's doing. */
static bool report_waits(const struct site *site, struct site_sums *sums, const struct observer *observer,
                         ww_error *error)
{
    struct reason_sum *reasons = sums->reasons.items;
    if (sums->reasons.count > 1)
        qsort(reasons, sums->reasons.count, sizeof *reasons, by_producer);
    struct wait_record wait = {.code_id = site->program->code_id, .index = site->index, .kind = WAIT_RESULT};
    for (size_t i = 0; i < sums->reasons.count; i++) {
        wait.waited_index = wakeup_producer(reasons[i].reason);
        wait.cycles += wakeup_cause(reasons[i].reason) == COUNTER_stall_fetch ? 0 : reasons[i].cycles;
        if (i + 1 < sums->reasons.count && wakeup_producer(reasons[i + 1].reason) == wait.waited_index)
            continue;
        if (wait.cycles && !OBSERVE(observer, wait, &wait, error))
            return false;
        wait.cycles = 0;
    }
    return true;
}

static bool report_site(void *context, size_t number, struct site_sums *sums, ww_error *error)
{
    struct profile_pass *pass = context;
    const struct site *site = &pass->decoder->sites.items[number];
    for (; pass->next_spilled != pass->spilled_end && pass->next_spilled->index == number; pass->next_spilled++)
        if (!site_sums_add_reason(sums, pass->next_spilled->waited_index, pass->next_spilled->cycles))
            return fail_memory(error);
    if (!site->program->code_id)
        return true;
    union counters sum = {0};
    count_site(pass->decoder, number, sums, &sum);
    return profile_report_instruction(pass->observer, site->program->code_id, site->program->code, site->index, &sum,
                                      error) &&
           report_waits(site, sums, pass->observer, error);
}

bool tally_report_profile(const struct decoder *decoder, struct ledger *ledger, const struct observer *observer,
                          ww_error *error)
{
    struct wait_table *spilled = &ledger->workers[0].waits;
    for (uint32_t w = 1; w < ledger->worker_count; w++)
        for (size_t i = 0; i < ledger->workers[w].waits.waits.count; i++)
            if (!wait_table_add(spilled, ledger->workers[w].waits.waits.items[i]))
                return fail_memory(error);
    wait_table_sort(spilled);
    const struct wait_record *first = spilled->waits.items;
    struct profile_pass pass = {decoder, observer, first, first ? first + spilled->waits.count : NULL};
    return ledger_visit(ledger, report_site, &pass, error);
}
