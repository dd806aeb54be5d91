/* Builds a DRAM channel, and does what it does seldom. */
#include "timing/memory/dram_state.h"

IMPLEMENTS(DRAM_SCHEDULERS, 3);
IMPLEMENTS(BANK_GROUPINGS, 2);

void dram_time_refresh(struct dram *dram, uint64_t tick, double lead)
{
    const uint64_t period = dram->t.refi;
    dram->next_refresh = period ? tick + period - (uint64_t)(lead * (double)period) : NEVER;
}

void dram_set_clock(struct dram *dram, const struct ww_model *model, double core_mhz)
{
#define TICKS(cycles) ticks_of(cycles, model->clock_dram_mhz, core_mhz)
    const uint64_t burst = max_u64(TICKS((double)model->dram_burst_length / model->dram_transfers_per_cycle), 1);
    struct timings *t = &dram->t;
    *t = (struct timings){.burst = burst, .ccd = burst, .latency = TICKS(model->dram_latency_cycles)};
    if (dram->scheduler != DRAM_SIMPLE) {
        t->command = TICKS(1);
        t->ccd = max_u64(TICKS(model->dram_tccd_cycles), burst);
        t->ccdl = max_u64(TICKS(model->dram_tccdl_cycles), t->ccd);
        t->rrd = TICKS(model->dram_trrd_cycles);
        t->rcd = TICKS(model->dram_trcd_cycles);
        t->ras = TICKS(model->dram_tras_cycles);
        t->rp = TICKS(model->dram_trp_cycles);
        t->rc = TICKS(model->dram_trc_cycles);
        t->refi = ticks_of(model->dram_trefi_ns, 1000, core_mhz);
        t->rfc = ticks_of(model->dram_trfc_ns, 1000, core_mhz);
        t->data_delay[READ] = TICKS(model->dram_cl_cycles);
        t->data_delay[WRITE] = TICKS(model->dram_wl_cycles);
        t->to_precharge[READ] = TICKS(model->dram_trtpl_cycles);
        t->to_precharge[WRITE] = t->data_delay[WRITE] + burst + TICKS(model->dram_twr_cycles);
        const uint64_t bus_turned = t->data_delay[READ] + burst + TICKS(model->dram_turnaround_cycles);
        t->to_other_kind[READ] = bus_turned - min_u64(bus_turned, t->data_delay[WRITE]);
        t->to_other_kind[WRITE] = t->data_delay[WRITE] + burst + TICKS(model->dram_tcdlr_cycles);
    }
#undef TICKS
    if (CHECKS_INVARIANTS)
        *dram->commands = (struct command_record){0}; /* they were timed by another clock */
    dram_time_refresh(dram, dram->now, 0);
}

uint32_t dram_write_queue_entries(const struct ww_model *model)
{
    return model->dram_scheduler == DRAM_SIMPLE ? 0 : model->dram_write_queue_entries;
}

struct watermarks dram_watermarks(const struct ww_model *model)
{
    const uint32_t high = max_u32(min_u32(model->dram_write_high_watermark, dram_write_queue_entries(model)), 1);
    return (struct watermarks){min_u32(model->dram_write_low_watermark, high - 1), high};
}

struct dram *dram_create(struct arena *arena, const struct ww_model *model, uint32_t line_bytes)
{
    const uint32_t banks = model->dram_banks, groups = model->dram_bank_groups;
    const uint32_t write_entries = dram_write_queue_entries(model);
    struct dram *dram = arena_allocate(arena, 1, sizeof *dram);
    struct list *lists = arena_allocate(arena, 2 * (size_t)banks, sizeof *lists);
    if (!dram || !lists)
        return NULL;
    const uint32_t burst_bytes = max_u32(model->dram_bus_bits * model->dram_burst_length / 8, 1);
    *dram = (struct dram){
        .status = {.next_issue = NEVER},
        .serving = &dram->queues[READ],
        .last_list = banks - 1,
        .queues = {{.lists = lists,
                    .capacity = model->dram_queue_entries,
                    .full = DRAM_READS_FULL | (write_entries ? 0 : DRAM_WRITES_FULL)},
                   {.lists = lists + banks, .capacity = write_entries, .full = DRAM_WRITES_FULL}},
        .write_queue = write_entries ? WRITE : READ,
        .watermarks = dram_watermarks(model),
        .write_when_idle = model->dram_write_when_idle,
        .group_ready = arena_allocate(arena, groups, sizeof *dram->group_ready),
        .banks = arena_allocate(arena, banks, sizeof *dram->banks),
        /* One entry stands for none, and one lets a read and a write share the last place of a single queue. */
        .entries = arena_allocate(arena, model->dram_queue_entries + write_entries + 2, sizeof *dram->entries),
        .bank_of_row = interleave_over(banks, model->dram_bank_indexing),
        .row_shift = lowest_bit(max_u32(model->dram_row_bytes / line_bytes, 1)),
        .burst_bytes = burst_bytes,
        .bursts = interleave_over(burst_bytes, INDEXING_LINEAR),
        .scheduler = is_module(model->dram_scheduler) ? DRAM_FR_FCFS : model->dram_scheduler,
        .commands = arena_allocate(arena, CHECKS_INVARIANTS, sizeof *dram->commands),
        .dual_command_bus = model->dram_dual_command_bus,
    };
    if (!dram->group_ready || !dram->banks || !dram->entries || !dram->commands)
        return NULL;
    for (uint32_t bank = 0; bank < banks; bank++) {
        const uint32_t group =
            model->dram_bank_group_indexing == GROUP_BY_LOW_BITS ? bank % groups : bank * groups / banks;
        dram->banks[bank] = (struct bank){.row = NO_ROW, .group = (uint8_t)group};
    }
    dram_set_clock(dram, model, model->clock_core_mhz);
    return dram;
}

/* Closes every row for the last refresh that falls due before the next access. */
bool dram_has_room(const struct dram *dram, bool write)
{
    return !(dram->status.full & (write ? DRAM_WRITES_FULL : DRAM_READS_FULL));
}

const struct dram_status *dram_status(const struct dram *dram)
{
    return &dram->status;
}

uint64_t dram_next_issue(const struct dram *dram)
{
    return dram->status.next_issue;
}

void dram_drain(struct dram *dram, uint64_t now)
{
    if (!dram->queues[WRITE].count)
        return;
    dram->draining = true;
    dram->now = max_u64(dram->now, now);
    if (dram->status.next_issue == NEVER)
        dram->reported_until = max_u64(dram->reported_until, now);
    dram_plan(dram);
}
