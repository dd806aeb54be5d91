/* Handing the instruction profile of any machine to an observer. */
#include "timing/profile.h"

bool profile_report_instruction(const struct observer *observer, uint32_t code_id, const struct code *code,
                                uint32_t index, const union counters *counters, ww_error *error)
{
    if (!counters->warp_insts)
        return true;
    const struct instruction *instruction = code_instruction(code, index);
    const struct instruction_detail *detail = instruction->detail;
    const struct source_file *file = detail ? detail->file : NULL;
    const struct instruction_record record = {
        .code_id = code_id,
        .index = index,
        .pc = instruction->pc,
        .source_line = instruction->source_line,
        .opcode = instruction->opcode,
        .function = instruction->function,
        .counters = counters,
        .file = file ? file->path : NULL,
        .file_text = file ? file->text : NULL,
        .disassembly = detail ? detail->text : NULL,
        .inlined = detail ? detail->inlined : NULL,
    };
    return OBSERVE(observer, instruction, &record, error);
}

bool wait_table_add(struct wait_table *table, struct wait_record wait)
{
    if (!wait.cycles)
        return true;
    const uint32_t key[] = {wait.code_id, wait.index, wait.waited_index, wait.kind};
    const uint32_t number = intern(&table->keys, key, sizeof key);
    if (number == INTERN_NONE || !array_extend(&table->waits, number + 1))
        return false;
    wait.cycles += table->waits.items[number].cycles;
    table->waits.items[number] = wait;
    return true;
}

static int by_key(const void *left, const void *right)
{
    const struct wait_record *a = left, *b = right;
    if (a->code_id != b->code_id)
        return a->code_id < b->code_id ? -1 : 1;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    if (a->waited_index != b->waited_index)
        return a->waited_index < b->waited_index ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

void wait_table_sort(struct wait_table *table)
{
    if (table->waits.count)
        qsort(table->waits.items, table->waits.count, sizeof *table->waits.items, by_key);
}

bool wait_table_report(struct wait_table *table, const struct observer *observer, ww_error *error)
{
    wait_table_sort(table);
    for (size_t i = 0; i < table->waits.count; i++)
        if (!OBSERVE(observer, wait, &table->waits.items[i], error))
            return false;
    return true;
}

void wait_table_free(struct wait_table *table)
{
    intern_free(&table->keys);
    array_free(&table->waits);
}
