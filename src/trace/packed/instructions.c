/* A kernel's code in a packed trace. */
#include "trace/packed/instructions.h"

#include "trace/packed/packed.h"
#include "trace/sass/line.h"

static void write_instruction(struct frame_writer *writer, const struct instruction *instruction,
                              const struct instruction *previous)
{
    write_signed(writer, (uint64_t)instruction->pc - previous->pc);
    write_signed(writer, (uint64_t)instruction->source_line - previous->source_line);
    write_text(writer, instruction->opcode, strlen(instruction->opcode));
    write_number(writer, (instruction->closes_group ? FLAG_CLOSES_GROUP : 0) |
                             (instruction->has_addresses ? FLAG_ADDRESSES : 0) |
                             (instruction->has_bulk ? FLAG_BULK : 0) | (instruction->has_value ? FLAG_VALUE : 0) |
                             (instruction->detail ? FLAG_DETAIL : 0));
    write_number(writer, instruction->width_bytes);
    write_number(writer, instruction->destination_count);
    write_number(writer, instruction->source_count);
    write_number(writer, instruction->immediate_count);
    for (int i = 0; i < instruction->destination_count + instruction->source_count; i++)
        write_number(writer, instruction->registers[i]);
    for (int i = 0; i < instruction->immediate_count; i++)
        write_signed(writer, (uint64_t)instruction->immediates[i]);
}

bool write_code(struct frame_writer *writer, const struct code *code, struct written_files *files)
{
    write_number(writer, code->instruction_count);
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const struct instruction *instruction = code_instruction(code, i);
        write_instruction(writer, instruction, i ? code_instruction(code, i - 1) : &(struct instruction){0});
        if (instruction->detail && !write_detail(writer, instruction->detail, files))
            return false;
    }
    return true;
}

/* Whether a tracer could have given this instruction. */
static bool is_possible(const struct instruction *instruction, const byte_array *opcode)
{
    if (!opcode->count || opcode_length(opcode->items) != opcode->count)
        return false;
    if (instruction->has_bulk)
        return instruction->has_addresses && !instruction->has_value;
    return (instruction->has_addresses || !instruction->width_bytes) &&
           (instruction->width_bytes || !instruction->has_addresses || instruction->detail) &&
           instruction->width_bytes <= MOST_WIDTH_BYTES;
}

/* `instruction` comes in as the previous one. */
static bool read_instruction(struct section *section, struct instruction *instruction, byte_array *opcode,
                             const struct read_files *files, struct arena *arena)
{
    const uint32_t pc = instruction->pc + (uint32_t)read_signed(section);
    const uint32_t source_line = instruction->source_line + (uint32_t)read_signed(section);
    if (!read_text(section, MOST_OPCODE_BYTES, opcode))
        return false;
    const uint32_t flags = read_up_to(section, ALL_FLAGS);
    *instruction = (struct instruction){.opcode = opcode->items,
                                        .pc = pc,
                                        .source_line = source_line,
                                        .closes_group = flags & FLAG_CLOSES_GROUP,
                                        .has_addresses = flags & FLAG_ADDRESSES,
                                        .has_bulk = flags & FLAG_BULK,
                                        .has_value = flags & FLAG_VALUE};
    instruction->width_bytes = read_up_to(section, MOST_BULK_BYTES);
    instruction->destination_count = (uint8_t)read_up_to(section, MOST_REGISTERS_LISTED);
    instruction->source_count = (uint8_t)read_up_to(section, MOST_REGISTERS_LISTED - instruction->destination_count);
    instruction->immediate_count = (uint8_t)read_up_to(section, COUNT_OF(instruction->immediates));
    for (int i = 0; i < instruction->destination_count + instruction->source_count; i++)
        instruction->registers[i] = (uint16_t)read_up_to(section, REGISTER_NUMBERS - 1);
    for (int i = 0; i < instruction->immediate_count; i++)
        instruction->immediates[i] = (int64_t)read_signed(section);
    if (flags & FLAG_DETAIL)
        instruction->detail = read_detail(section, files, arena);
    return (!section->has_failed && is_possible(instruction, opcode)) ||
           section_damaged(section, "an instruction is impossible");
}

bool read_code(struct section *section, struct codes *codes, struct code *code, const struct read_files *files,
               ww_error *error)
{
    struct instruction instruction = {0};
    byte_array opcode = {0};
    bool added = true;
    const uint32_t count = read_up_to(section, MOST_CODE_INSTRUCTIONS);
    for (uint32_t i = 0, index = 0;
         added && i < count && read_instruction(section, &instruction, &opcode, files, &codes->arena); i++)
        if ((added = codes_add_instruction(codes, code, &instruction, &index, error)) && index != i)
            section_damaged(section, "an instruction is out of place");
    array_free(&opcode);
    return added && section_check(section, error);
}
