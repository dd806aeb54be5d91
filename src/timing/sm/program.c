/* Keeping a program for each kernel's code. */
#include "timing/sm/program.h"

#include "base/error.h"
#include "base/numbers.h"
#include "timing/sm/decode.h"
#include <string.h>

static struct opcode_table *opcodes_for(struct decoder *decoder, uint32_t architecture, ww_error *error)
{
    for (size_t i = 0; i < decoder->opcodes.count; i++)
        if (decoder->opcodes.items[i].architecture == architecture)
            return decoder->opcodes.items[i].table;
    struct opcode_table *table = opcode_table_load(decoder->model->model_opcodes, architecture, error);
    if (table && !array_push(&decoder->opcodes, (struct architecture_opcodes){architecture, table})) {
        opcode_table_free(table);
        return fail_memory(error), NULL;
    }
    return table;
}

struct program *program_of(struct decoder *decoder, const struct launch *launch, bool observed, ww_error *error)
{
    const size_t place = 2 * (size_t)launch->code_number + observed;
    if (!array_extend(&decoder->programs, place + 1))
        return fail_memory(error), NULL;
    if (decoder->programs.items[place])
        return decoder->programs.items[place];

    struct opcode_table *opcodes = opcodes_for(decoder, launch->architecture, error);
    if (!opcodes)
        return NULL;
    struct program *program = arena_allocate(&decoder->arena, 1, sizeof *program);
    if (!program)
        return fail_memory(error), NULL;
    *program = (struct program){
        .code = launch->code,
        .code_number = launch->code_number,
        .code_id = observed ? ++decoder->observed_codes : 0,
        .opcodes = opcodes,
        .slot_count = SLOT_FIRST_REGISTER,
    };
    return decoder->programs.items[place] = program;
}

static bool make_room(struct program *program, uint32_t count)
{
    if (count <= program->op_capacity)
        return true;
    const uint32_t capacity = max_u32(count, 2 * program->op_capacity);
    struct op *ops = aligned_alloc(_Alignof(struct op), capacity * sizeof *ops);
    if (!ops)
        return false;
    if (program->op_count)
        memcpy(ops, program->ops, program->op_count * sizeof *ops);
    free(program->ops);
    program->ops = ops;
    program->op_capacity = capacity;
    return true;
}

static void check_for_values(struct decoder *decoder, const struct op_detail *detail)
{
    if (detail->mbarrier != MBARRIER_WAIT || detail->instruction->has_value || decoder->has_warned_of_values)
        return;
    decoder->has_warned_of_values = true;
    notify_warning(decoder->listener,
                   "the trace waits on mbarriers but holds no register values, so those waits take no "
                   "time and its cycles are too few; trace it with ALLOW_REG_VAL_TRACING=1");
}

static void check_for_addresses(struct decoder *decoder, const struct op_detail *detail)
{
    if (!detail->lacks_addresses || decoder->has_warned_of_textures)
        return;
    decoder->has_warned_of_textures = true;
    notify_warning(decoder->listener,
                   "the trace holds no addresses for its texture and surface accesses (%.40s), so they all hit in L1; "
                   "their traffic, its time and its energy are missing",
                   detail->instruction->opcode);
}

bool program_extend(struct decoder *decoder, struct program *program, uint32_t count)
{
    if (!make_room(program, count))
        return false;
    for (; program->op_count < count; program->op_count++) {
        const uint32_t index = program->op_count;
        struct op *op = &program->ops[index];
        struct op_detail *detail = arena_allocate(&decoder->arena, 1, sizeof *detail);
        if (!detail)
            return false;
        const struct op_kind kind = decode(decoder, program, index, op, detail);
        check_for_values(decoder, detail);
        check_for_addresses(decoder, detail);
        const uint32_t number = intern(&program->kinds, &kind, sizeof kind);
        op->kind = (uint16_t)number;
        op->site = (uint32_t)decoder->sites.count;
        if (number > UINT16_MAX || !array_push(&decoder->sites, (struct site){program, index}))
            return false;
    }
    return true;
}

void decoder_free(struct decoder *decoder)
{
    for (size_t i = 0; i < decoder->programs.count; i++) {
        struct program *program = decoder->programs.items[i];
        if (program) {
            free(program->ops);
            intern_free(&program->kinds);
        }
    }
    for (size_t i = 0; i < decoder->opcodes.count; i++)
        opcode_table_free(decoder->opcodes.items[i].table);
    array_free(&decoder->programs);
    array_free(&decoder->opcodes);
    array_free(&decoder->sites);
    arena_free(&decoder->arena);
}
