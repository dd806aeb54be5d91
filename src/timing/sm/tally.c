/* Turning what SMs and workers have tallied into counters. */
#include "timing/sm/tally.h"

#include "base/error.h"
#include "timing/sm/stalls.h"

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

static void count_site(const struct decoder *decoder, const struct worker *worker, size_t number, union counters *sum)
{
    const struct site *site = &decoder->sites.items[number];
    const struct op *op = &site->program->ops[site->index];
    const struct site_tally *tally = &worker->sites[number];
    const struct memory_site *memory = &worker->memory.sites[number];
    count_kind(decoder->model, program_kind(site->program, op->kind), tally->executions, tally->lanes, sum);
    if (tally->idle_lanes)
        sum->at[op->detail->lanes_counter] += tally->idle_lanes;
    for (uint32_t i = 0; i < SITE_REASONS; i++)
        sum->at[stamp_cause(tally->reasons[i])] += tally->reason_cycles[i];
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

/* Fetch is not another instruction's doing. */
static bool add_wait(struct wait_table *waits, const struct site *site, uint32_t reason, uint64_t cycles)
{
    const struct wait_record wait = {site->program->code_id, site->index, stamp_producer(reason), WAIT_RESULT, cycles};
    return !wait.code_id || stamp_cause(reason) == COUNTER_stall_fetch || wait_table_add(waits, wait);
}

struct profile_pass {
    const struct decoder *decoder;
    struct worker *workers;
    uint32_t worker_count;
    struct wait_table waits;
};

static bool report_site(struct profile_pass *pass, size_t number, size_t *next_spilled, const struct observer *observer,
                        ww_error *error)
{
    const struct site *site = &pass->decoder->sites.items[number];
    union counters sum = {0};
    for (uint32_t w = 0; w < pass->worker_count; w++) {
        const struct worker *worker = &pass->workers[w];
        count_site(pass->decoder, worker, number, &sum);
        for (uint32_t i = 0; i < SITE_REASONS; i++)
            if (!add_wait(&pass->waits, site, worker->sites[number].reasons[i], worker->sites[number].reason_cycles[i]))
                return fail_memory(error);
    }
    const struct wait_table *spilled = &pass->workers[0].waits;
    for (; *next_spilled < spilled->waits.count && spilled->waits.items[*next_spilled].index == number;
         ++*next_spilled) {
        const struct wait_record *wait = &spilled->waits.items[*next_spilled];
        sum.at[stamp_cause(wait->waited_index)] += wait->cycles;
        if (!add_wait(&pass->waits, site, wait->waited_index, wait->cycles))
            return fail_memory(error);
    }
    return !site->program->code_id ||
           profile_report_instruction(observer, site->program->code_id, site->program->code, site->index, &sum, error);
}

bool tally_report_profile(const struct decoder *decoder, struct worker *workers, uint32_t worker_count,
                          const struct observer *observer, ww_error *error)
{
    for (uint32_t w = 1; w < worker_count; w++)
        for (size_t i = 0; i < workers[w].waits.waits.count; i++)
            if (!wait_table_add(&workers[0].waits, workers[w].waits.waits.items[i]))
                return fail_memory(error);
    wait_table_sort(&workers[0].waits);

    struct profile_pass pass = {.decoder = decoder, .workers = workers, .worker_count = worker_count};
    bool reported = true;
    size_t next_spilled = 0;
    for (size_t number = 0; reported && number < decoder->sites.count; number++)
        reported = report_site(&pass, number, &next_spilled, observer, error);
    reported = reported && wait_table_report(&pass.waits, observer, error);
    wait_table_free(&pass.waits);
    return reported;
}
