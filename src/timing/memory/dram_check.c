/* Checks each DRAM command against the datasheet's rules, from a record of the commands alone. See base/invariant.h. */
#include "timing/memory/dram_state.h"

void dram_check_activate(struct dram *dram, uint32_t bank, uint64_t tick)
{
    struct command_record *record = dram->commands;
    INVARIANT(!record->activate || tick >= record->activate + dram->t.rrd);
    INVARIANT(!record->banks[bank].activate ||
              tick >= record->banks[bank].activate + max_u64(dram->t.rc, dram->t.ras + dram->t.rp));
    INVARIANT(!record->banks[bank].column || tick >= record->banks[bank].column + dram->t.rp);
    record->activate = record->banks[bank].activate = tick;
}

void dram_check_column(struct dram *dram, const struct entry *entry, uint64_t tick, uint64_t bursts)
{
    struct command_record *record = dram->commands;
    const struct timings *t = &dram->t;
    INVARIANT(tick >= entry->arrival);
    INVARIANT(tick >= record->bus_free);
    INVARIANT(dram->scheduler == DRAM_SIMPLE || dram->banks[entry->bank].row == entry->row);
    INVARIANT(!record->banks[entry->bank].activate || tick >= record->banks[entry->bank].activate + t->rcd);
    INVARIANT(!record->banks[entry->bank].column || tick >= record->banks[entry->bank].column + t->ccdl);
    INVARIANT(!record->bus_free || record->was_write == entry->write ||
              tick >= record->column + t->to_other_kind[record->was_write]);
    record->column = record->banks[entry->bank].column = tick + (bursts - 1) * t->ccdl;
    record->bus_free = tick + bursts * t->burst;
    record->was_write = entry->write;
}
