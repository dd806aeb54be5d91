/* Records what belongs to instructions: the profile and its waits, the issue log, and measured regions. */
#include "store/record/state.h"

#include <string.h>

static double instruction_energy_j(const struct code_prices *code, const union counters *counters)
{
    const double scale = code->dynamic_at_first_j > 0 ? code->dynamic_j / code->dynamic_at_first_j : 1;
    return scale * dynamic_energy_j(code->first, COLUMNS_INSTRUCTION, counters);
}

static bool was_launched(const struct recorder *recorder, uint32_t code_id)
{
    return code_id < recorder->codes.count && recorder->codes.items[code_id].first;
}

static bool record_source(struct recorder *recorder, const struct instruction_record *record, ww_error *error)
{
    if (!record->file_text)
        return true;
    const size_t known = recorder->sources.keys.count;
    const uint32_t number = intern(&recorder->sources, record->file, strlen(record->file));
    if (number == INTERN_NONE)
        return fail_memory(error);
    return number < known ||
           record_row(recorder,
                      ROW(TABLE_sources, NULL, TEXT_FIELD(file, record->file), TEXT_FIELD(text, record->file_text)),
                      error);
}

bool record_instruction(void *context, const struct instruction_record *record, ww_error *error)
{
    struct recorder *recorder = context;
    if (!was_launched(recorder, record->code_id))
        return true;
    const double energy_j = instruction_energy_j(&recorder->codes.items[record->code_id], record->counters);
    recorder->totals.profiled_j += energy_j;
    uint64_t stall_cycles = 0;
    for (uint32_t i = 0; i < recorder->stalls.count; i++)
        stall_cycles += record->counters->at[recorder->stalls.counters[i]];
    return record_source(recorder, record, error) &&
           record_row(recorder,
                      ROW(TABLE_instructions, record->counters, INTEGER_FIELD(code_id, record->code_id),
                          INTEGER_FIELD(instruction_id, record->index), INTEGER_FIELD(pc, record->pc),
                          OPTIONAL_FIELD(source_line, record->source_line), TEXT_FIELD(opcode, record->opcode),
                          TEXT_FIELD(function, record->function), INTEGER_FIELD(stall_cycles, stall_cycles),
                          REAL_FIELD(dynamic_energy_j, energy_j), TEXT_FIELD(file, record->file),
                          TEXT_FIELD(disassembly, record->disassembly), TEXT_FIELD(inlined, record->inlined)),
                      error);
}

bool record_wait(void *context, const struct wait_record *record, ww_error *error)
{
    return !was_launched(context, record->code_id) ||
           record_row(context,
                      ROW(TABLE_waits, NULL, INTEGER_FIELD(code_id, record->code_id),
                          INTEGER_FIELD(instruction_id, record->index), INTEGER_FIELD(waited_id, record->waited_index),
                          TEXT_FIELD(kind, record->kind == WAIT_BANK ? "bank" : "result"),
                          INTEGER_FIELD(cycles, record->cycles)),
                      error);
}

bool record_issue(void *context, const struct issue_record *record, ww_error *error)
{
    struct recorder *recorder = context;
    const char *cause = record->stall_cause == COUNTER_NONE ? NULL : counter_table[record->stall_cause].name;
    recorder->issue_count++;
    return record_row(recorder,
                      ROW(TABLE_issues, NULL, INTEGER_FIELD(issue_id, recorder->issue_count),
                          INTEGER_FIELD(cycle, record->cycle), INTEGER_FIELD(kernel_id, record->kernel_id),
                          INTEGER_FIELD(sm, record->sm), INTEGER_FIELD(scheduler, record->scheduler),
                          INTEGER_FIELD(warp_slot, record->warp_slot), INTEGER_FIELD(pc, record->pc),
                          TEXT_FIELD(opcode, record->opcode), INTEGER_FIELD(mask, record->mask),
                          INTEGER_FIELD(stall_cycles, record->stall_cycles), TEXT_FIELD(stall_cause, cause)),
                      error);
}

bool record_region(void *context, const struct region_record *record, ww_error *error)
{
    if (record->sm == REGION_WHOLE_CHIP)
        return record_row(context,
                          ROW(TABLE_region_totals, record->counters, INTEGER_FIELD(region, record->region),
                              INTEGER_FIELD(start_cycle, record->start_cycle), INTEGER_FIELD(cycles, record->cycles)),
                          error);
    return ((struct recorder *)context)->run.kernels_only ||
           record_row(context,
                      ROW(TABLE_regions, record->counters, INTEGER_FIELD(region, record->region),
                          INTEGER_FIELD(sm, record->sm), INTEGER_FIELD(start_cycle, record->start_cycle),
                          INTEGER_FIELD(cycles, record->cycles)),
                      error);
}
