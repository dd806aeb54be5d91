/* A disassembled instruction as a trace holds it. */
#include "tracer/describe.h"

#include "base/numbers.h"
#include "trace/packed/details.h"
#include "tracer/tools.h"
#include <sys/stat.h>

/* Version 4 has source lines, 5 an immediate, and 6 two of them, uniform registers, values and bulk copies. */
enum { VERSION_OF_LINES = 4, VERSION_OF_IMMEDIATE = 5, VERSION_OF_VALUES = 6 };
enum { UNIFORM_ZERO = 63, UNIFORM_PREDICATE_SHIFT = 8, OPERANDS_LISTED_BY_VERSION_4 = 5 };

/* Whether the opcode, less its modifiers, is one of some words, each with a space after it. */
static bool is_one_of(const char *opcode, const char *words)
{
    const size_t length = strcspn(opcode, ".");
    for (; *words; words = strchr(words, ' ') + 1)
        if (strncmp(words, opcode, length) == 0 && words[length] == ' ')
            return true;
    return false;
}

static bool is_bulk_copy(const char *opcode)
{
    return is_one_of(opcode, "UTMALDG UTMASTG UTMAPF UTMAREDG UBLKCP UBLKPF UBLKRED ");
}

static bool needs_values(const struct sass_instruction *instruction)
{
    const char *opcode = instruction->opcode;
    const struct sass_operand *first = &instruction->operands[0];
    if (is_one_of(opcode, "BAR "))
        return instruction->operand_count &&
               (first->kind != SASS_INTEGER || first->value || instruction->operands[1].kind == SASS_INTEGER);
    return is_one_of(opcode, "SYNCS ") || is_bulk_copy(opcode) || strstr(opcode, "GMMA");
}

uint32_t tracer_version_for(const struct sass_program *program, const char *kernel, uint32_t architecture)
{
    for (size_t i = 0; i < sass_instruction_count(program); i++) {
        const struct sass_instruction *instruction = sass_instruction_at(program, i);
        if (needs_values(instruction) && strcmp(instruction->function, kernel) == 0)
            return VERSION_OF_VALUES;
    }
    return architecture > 70 ? VERSION_OF_IMMEDIATE : VERSION_OF_LINES;
}

const struct sass_location *outermost_location(const struct sass_instruction *instruction)
{
    const struct sass_location *location = instruction->location;
    while (location && location->inlined_at)
        location = location->inlined_at;
    return location;
}

/* The tracer takes the first modifier such as "64" or "U8" for a count of bits. */
static uint32_t listed_width_bytes(const char *opcode)
{
    for (const char *dot = strchr(opcode, '.'); dot; dot = strchr(dot + 1, '.')) {
        const unsigned long bytes = strtoul(dot + 1 + (dot[1] == 'U'), NULL, 10) / 8;
        if (bytes && bytes <= MOST_WIDTH_BYTES)
            return (uint32_t)bytes;
    }
    return 4;
}

static uint16_t uniform_register(uint8_t number)
{
    return (uint16_t)(REGISTER_UNIFORM + (number == SASS_ZERO_REGISTER ? UNIFORM_ZERO : number));
}

/* REGISTER_NUMBERS if the tracer lists none for it. */
static uint16_t listed_register(const struct sass_operand *operand, uint32_t version)
{
    const bool lists_uniform = version >= VERSION_OF_VALUES;
    if (operand->kind == SASS_UNIFORM_REGISTER && lists_uniform)
        return uniform_register(operand->number);
    if (operand->kind == SASS_ADDRESS && lists_uniform && operand->number == SASS_ZERO_REGISTER &&
        operand->uniform != SASS_ZERO_REGISTER)
        return uniform_register(operand->uniform);
    return operand->kind == SASS_REGISTER || operand->kind == SASS_ADDRESS ? operand->number : REGISTER_NUMBERS;
}

/* The tracer calls the first operand a destination if it is a register, and all the others sources. */
static void list_registers(const struct sass_instruction *instruction, uint32_t version, struct instruction *listed)
{
    const uint32_t most = version > VERSION_OF_LINES ? MOST_REGISTERS_LISTED : OPERANDS_LISTED_BY_VERSION_4;
    for (uint32_t i = 0; i < min_u32(instruction->operand_count, most); i++) {
        const uint16_t number = listed_register(&instruction->operands[i], version);
        if (number == REGISTER_NUMBERS)
            continue;
        listed->registers[listed->destination_count + listed->source_count] = number;
        if (i == 0 && instruction->operands[i].kind != SASS_ADDRESS)
            listed->destination_count++;
        else
            listed->source_count++;
    }
}

/* Version 5 has the last integer, and version 6 the first two. */
static void list_immediates(const struct sass_instruction *instruction, uint32_t version, struct instruction *listed)
{
    listed->immediate_count = (uint8_t)(version - VERSION_OF_LINES);
    for (uint32_t i = 0, count = 0; i < instruction->operand_count && count < listed->immediate_count; i++)
        if (instruction->operands[i].kind == SASS_INTEGER) {
            listed->immediates[count] = (int32_t)instruction->operands[i].value;
            count += version >= VERSION_OF_VALUES;
        }
}

static bool is_indexed_constant(const struct sass_operand *operand)
{
    return operand->kind == SASS_CONSTANT &&
           (operand->number != SASS_ZERO_REGISTER || operand->uniform != SASS_ZERO_REGISTER);
}

struct instruction describe_listed(const struct sass_instruction *instruction, uint32_t tracer_version)
{
    const char *opcode = instruction->opcode;
    const struct sass_location *location = outermost_location(instruction);
    struct instruction listed = {.opcode = opcode, .pc = instruction->pc, .source_line = location ? location->line : 0};
    list_immediates(instruction, tracer_version, &listed);
    if (is_bulk_copy(opcode) && tracer_version >= VERSION_OF_VALUES) {
        listed.has_addresses = listed.has_bulk = true;
        return listed;
    }
    list_registers(instruction, tracer_version, &listed);
    if (is_one_of(opcode, "TEX TLD TLD4 TXD SULD SUST SUATOM SURED ")) {
        listed.has_addresses = true;
        return listed;
    }
    for (const struct sass_operand *operand = instruction->operands;
         operand < instruction->operands + instruction->operand_count; operand++) {
        if (operand->kind == SASS_ADDRESS)
            listed.width_bytes = listed_width_bytes(opcode);
        listed.has_addresses |=
            operand->kind == SASS_ADDRESS || (is_indexed_constant(operand) && is_one_of(opcode, "LDC ULDC LDCU "));
    }
    listed.has_value = tracer_version >= VERSION_OF_VALUES && is_one_of(opcode, "SYNCS ") && listed.source_count > 1;
    listed.closes_group = strstr(opcode, "GMMA") && strstr(instruction->text, "gsb");
    return listed;
}

static void note_uniform(uint64_t *bits, uint8_t number)
{
    if (number < 64)
        *bits |= UINT64_C(1) << number;
}

static void note_operand(struct instruction_detail *detail, const struct sass_operand *operand)
{
    const bool is_uniform = operand->kind == SASS_UNIFORM_PREDICATE;
    if ((operand->kind == SASS_PREDICATE || is_uniform) && operand->number < SASS_TRUE_PREDICATE)
        *(operand->written ? &detail->predicate_writes : &detail->predicate_reads) |=
            (uint16_t)(1U << (operand->number + (is_uniform ? UNIFORM_PREDICATE_SHIFT : 0)));
    if (operand->kind == SASS_UNIFORM_REGISTER)
        note_uniform(operand->written ? &detail->uniform_writes : &detail->uniform_reads, operand->number);
    if (operand->kind == SASS_ADDRESS || operand->kind == SASS_CONSTANT)
        note_uniform(&detail->uniform_reads, operand->uniform);
    if (operand->kind == SASS_CONSTANT)
        detail->constant = (uint32_t)operand->bank << CONSTANT_BANK_SHIFT | (uint16_t)operand->value;
}

/* NULL if it cannot be read, as on another machine than the compiler's. */
static char *read_source(const char *path)
{
    struct stat status;
    byte_array text = {0};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size || status.st_size > MOST_SOURCE_BYTES ||
        !read_whole(path, &text))
        array_free(&text);
    return text.items;
}

static const struct source_file *find_file(struct details *details, const char *path)
{
    const uint32_t number = intern(&details->paths, path, strlen(path));
    if (number == INTERN_NONE || !array_extend(&details->files, (size_t)number + 1))
        return NULL;
    struct source_file **file = &details->files.items[number];
    if (!*file && (*file = arena_allocate(&details->arena, 1, sizeof **file)))
        **file = (struct source_file){details->paths.keys.items[number].bytes, read_source(path)};
    return *file;
}

static const char *inlined_lines(struct arena *arena, const struct sass_location *first,
                                 const struct sass_location *end)
{
    char text[MOST_DETAIL_TEXT_BYTES];
    size_t length = 0;
    for (const struct sass_location *at = first; at != end && length < sizeof text; at = at->inlined_at)
        length += (size_t)snprintf(text + length, sizeof text - length, "%s%s:%u", length ? " < " : "",
                                   basename(at->file), at->line);
    return arena_copy(arena, text, strlen(text));
}

const struct instruction_detail *describe_detail(struct details *details, const struct sass_instruction *instruction,
                                                 const struct sass_location *location)
{
    struct instruction_detail *detail = arena_allocate(&details->arena, 1, sizeof *detail);
    if (!detail)
        return NULL;
    const struct sass_control *control = &instruction->control;
    *detail = (struct instruction_detail){
        .text = arena_copy(&details->arena, instruction->text, strlen(instruction->text)),
        .constant = NO_CONSTANT,
        .control = {control->stall_cycles, control->yield, control->write_scoreboard, control->read_scoreboard,
                    control->wait_mask, control->reuse_mask},
    };
    note_operand(detail, &instruction->guard);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        note_operand(detail, &instruction->operands[i]);
    if (location && !(detail->file = find_file(details, location->file)))
        return NULL;
    if (location && location != instruction->location &&
        !(detail->inlined = inlined_lines(&details->arena, instruction->location, location)))
        return NULL;
    return detail->text ? detail : NULL;
}

void details_free(struct details *details)
{
    for (size_t i = 0; i < details->files.count; i++)
        if (details->files.items[i])
            free((char *)details->files.items[i]->text);
    intern_free(&details->paths);
    array_free(&details->files);
    arena_free(&details->arena);
}
