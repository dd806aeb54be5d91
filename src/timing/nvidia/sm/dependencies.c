/* The scoreboard entries that an op waits for and writes. NVBit's traces name no predicates, and most no uniform
 * registers; the first are then guessed. The compiler's own account of an instruction names both. */
#include "timing/nvidia/sm/dependencies.h"

#include "base/numbers.h"
#include <string.h>

/* Masks without PT, UPT and URZ, which carry no dependency. */
enum { REAL_PREDICATES = 0x7f7f };
#define REAL_UNIFORMS (UINT64_MAX >> 1)

struct linker {
    struct program *program;
    struct op *op;
    struct op_detail *detail;
    struct entry_lists *entries;
};

static uint16_t entry_of(struct program *program, uint32_t number)
{
    if (!program->entry_of_register[number])
        program->entry_of_register[number] = (uint16_t)program->entry_count++;
    return program->entry_of_register[number];
}

static void add_wait(const struct linker *linker, uint16_t entry)
{
    for (uint32_t i = 0; i < linker->op->wait_count; i++)
        if (linker->entries->waits[i] == entry)
            return;
    if (linker->op->wait_count + 1 < MOST_WAITS)
        linker->entries->waits[linker->op->wait_count++] = entry;
}

static void add_write(const struct linker *linker, uint16_t entry)
{
    if (linker->detail->write_count < MOST_WRITES)
        linker->entries->writes[linker->detail->write_count++] = entry;
}

static bool steers(const struct opcode_class *class)
{
    return class->action == ACTION_BRANCH || class->action == ACTION_RECONVERGE;
}

/* The bit of the predicate in "@!P2 ..." or "@UP0 ...", or none. */
static uint32_t guard_of(const char *text)
{
    if (*text != '@')
        return 0;
    text += 1 + (text[1] == '!');
    const bool is_uniform = *text == 'U';
    const uint32_t number = text[is_uniform] == 'P' ? (uint32_t)(text[is_uniform + 1] - '0') : UINT32_MAX;
    return number < 7 ? 1U << (number + 8 * is_uniform) : 0;
}

/* A guard is needed at issue, as a branch's predicate is: sooner than an operand. */
static void add_named_reads(const struct linker *linker, const struct opcode_class *class,
                            const struct instruction_detail *named)
{
    const uint32_t predicates = named->predicate_reads & REAL_PREDICATES;
    FOR_EACH_BIT (number, named->uniform_reads & REAL_UNIFORMS)
        add_wait(linker, entry_of(linker->program, REGISTER_UNIFORM + (uint32_t)number));
    FOR_EACH_BIT (number, predicates)
        add_wait(linker, entry_of(linker->program, REGISTER_PREDICATE + (uint32_t)number));
    FOR_EACH_BIT (number, steers(class) ? predicates : guard_of(named->text))
        add_wait(linker, entry_of(linker->program, REGISTER_GUARD + (uint32_t)number));
}

/* Every entry but the first is written `second_write_cycles` later, which only suits a compare that writes no other. */
static void add_compare(const struct linker *linker, uint16_t operand_entry, uint16_t guard_entry)
{
    add_write(linker, operand_entry);
    add_write(linker, guard_entry);
    linker->op->second_write_cycles = (uint8_t)linker->program->decoder->model->sm_predicate_latency_cycles;
}

static void add_named_writes(const struct linker *linker, const struct opcode_class *class,
                             const struct register_use *use, const struct instruction_detail *named)
{
    struct program *program = linker->program;
    FOR_EACH_BIT (first, use->result.count ? 0 : named->uniform_writes & REAL_UNIFORMS)
        for (uint32_t part = 0; part < use->result_width; part++)
            add_write(linker, entry_of(program, REGISTER_UNIFORM + (uint32_t)first + part));
    const uint32_t predicates = named->predicate_writes & REAL_PREDICATES;
    FOR_EACH_BIT (number, predicates) {
        const uint16_t entry = entry_of(program, REGISTER_PREDICATE + (uint32_t)number);
        if (class->action == ACTION_COMPUTE && !linker->detail->write_count)
            add_compare(linker, entry, entry_of(program, REGISTER_GUARD + (uint32_t)number));
        else
            add_write(linker, entry);
    }
}

void decode_dependencies(struct program *program, const struct opcode_class *class, const struct register_use *use,
                         struct op *op, struct op_detail *detail, struct entry_lists *entries)
{
    const struct linker linker = {program, op, detail, entries};
    const struct instruction_detail *named = detail->instruction->detail;
    *entries = (struct entry_lists){.writes = {ENTRY_DISCARD, ENTRY_DISCARD}};
    for (uint32_t i = 0; i < use->source_count; i++)
        for (uint32_t part = 0; part < use->sources[i].count; part++)
            add_wait(&linker, entry_of(program, use->sources[i].first + part));
    if (named)
        add_named_reads(&linker, class, named);
    else if (class->reads_predicate)
        add_wait(&linker, steers(class) ? ENTRY_BRANCH_PREDICATE : ENTRY_PREDICATE);
    detail->read_count = op->wait_count;

    for (uint32_t part = 0; part < use->result.count; part++) {
        add_write(&linker, entry_of(program, use->result.first + part));
        add_wait(&linker, entries->writes[part]);
    }
    detail->sets_predicate = !named && class->writes_predicate && class->action == ACTION_COMPUTE;
    if (named)
        add_named_writes(&linker, class, use, named);
    else if (detail->sets_predicate && !detail->write_count)
        add_compare(&linker, ENTRY_PREDICATE, ENTRY_BRANCH_PREDICATE);
    memcpy(op->waits, entries->waits, sizeof op->waits);
    memcpy(op->writes, entries->writes, sizeof op->writes);
}
