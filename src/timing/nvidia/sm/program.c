/* Keeping a program for each kernel's code. */
#include "timing/nvidia/sm/program.h"

#include "base/error.h"
#include "base/numbers.h"
#include "timing/nvidia/sm/decode.h"
#include "timing/nvidia/sm/mbarrier.h"
#include "timing/nvidia/sm/register_banks.h"
#include "timing/nvidia/sm/vetting.h"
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
        .decoder = decoder,
        .code = launch->code,
        .architecture = launch->architecture,
        .code_number = launch->code_number,
        .code_id = observed ? ++decoder->observed_codes : 0,
        .opcodes = opcodes,
        .entry_count = ENTRY_FIRST_REGISTER,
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

/* False when memory runs out. */
static bool keep_entries(struct decoder *decoder, const struct entry_lists *entries, uint32_t wait_count,
                         struct op_detail *detail)
{
    uint16_t *kept = arena_allocate(&decoder->arena, detail->write_count + wait_count + 1U, sizeof *kept);
    if (!kept)
        return false;
    detail->writes = memcpy(kept, entries->writes, detail->write_count * sizeof *kept);
    detail->waits = memcpy(kept + detail->write_count, entries->waits, wait_count * sizeof *kept);
    return true;
}

static bool add_op(struct program *program, struct op *op, struct op_detail *detail)
{
    struct decoder *decoder = program->decoder;
    struct entry_lists entries;
    const struct op_kind kind = decode(decoder, program, program->op_count, op, detail, &entries);
    if (!keep_entries(decoder, &entries, op->wait_count, detail))
        return false;
    decode_register_reads(decoder->model, op, detail, program->op_count > 0);
    decode_memory_traits(decoder->model, program->ops, program->op_count);
    const uint32_t number = intern(&program->kinds, &kind, sizeof kind);
    op->kind = (uint16_t)number;
    op->site = (uint32_t)decoder->sites.count;
    program->has_markers |= detail->role == ROLE_MARKER;
    program->may_wait |= detail->role == ROLE_MARKER || detail->role == ROLE_LOOK || detail->role == ROLE_ATOMIC ||
                         detail->role == ROLE_PHASE_TEST;
    return number <= UINT16_MAX && array_push(&decoder->sites, (struct site){program, program->op_count});
}

bool program_extend(struct program *program, uint32_t count, const char *file, ww_error *error)
{
    if (count <= program->op_count)
        return true;
    struct op_detail *details = arena_allocate(&program->decoder->arena, count - program->op_count, sizeof *details);
    if (!details || !make_room(program, count))
        return fail_memory(error);
    for (; program->op_count < count; program->op_count++) {
        struct op *op = &program->ops[program->op_count];
        if (!(add_op(program, op, details++) || fail_memory(error)) || !vet_op(program, op, file, error))
            return false;
    }
    return true;
}

bool program_note_signal(struct program *program, uint32_t address)
{
    const uint32_t offset = mbarrier_offset(address);
    return intern(&program->signalled, &offset, sizeof offset) != INTERN_NONE;
}

bool program_signals(const struct program *program, uint32_t address)
{
    const uint32_t offset = mbarrier_offset(address);
    return intern_find(&program->signalled, &offset, sizeof offset) != INTERN_NONE;
}

void decoder_free(struct decoder *decoder)
{
    for (size_t i = 0; i < decoder->programs.count; i++) {
        struct program *program = decoder->programs.items[i];
        if (program) {
            free(program->ops);
            intern_free(&program->kinds);
            intern_free(&program->signalled);
        }
    }
    for (size_t i = 0; i < decoder->opcodes.count; i++)
        opcode_table_free(decoder->opcodes.items[i].table);
    array_free(&decoder->programs);
    array_free(&decoder->opcodes);
    array_free(&decoder->sites);
    arena_free(&decoder->arena);
}
