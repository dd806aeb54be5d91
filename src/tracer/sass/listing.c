/* Loads a program from nvdisasm's listing: first its sections and labels, then its instructions and their lines. */
#include "tracer/sass/program.h"

#include "base/bytes.h"
#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Where sections lie unless the caller says. */
#define DEFAULT_CODE_ADDRESS UINT64_C(0x7e8100000000)
enum { DEEPEST_INLINING = 256, MOST_OPS = 1 << 24 };

struct reader {
    struct sass_program *program;
    const struct sass_symbols *symbols;
    const char *rest;
    byte_array line;
    struct intern_table location_keys;
    ARRAY(const struct sass_location *) locations; /* by key */
    struct intern_table files;
    ARRAY(const char *) file_names;
    struct sass_location frames[DEEPEST_INLINING]; /* named since the last instruction, innermost first */
    unsigned frame_count;
    const struct sass_location *location;
    bool out_of_memory;
};

static bool allocated(struct reader *reader, bool succeeded)
{
    reader->out_of_memory |= !succeeded;
    return succeeded;
}

/* A copy of the next line without the space around it, or NULL. */
static char *next_line(struct reader *reader)
{
    const char *start = reader->rest + strspn(reader->rest, " \t\r\n");
    size_t length = strcspn(start, "\r\n");
    if (!*start || reader->out_of_memory)
        return NULL;
    reader->rest = start + length;
    while (length && isspace((unsigned char)start[length - 1]))
        length--;
    reader->line.count = 0;
    const bool is_copied = bytes_append(&reader->line, start, length) && bytes_append(&reader->line, "", 1);
    return allocated(reader, is_copied) ? reader->line.items : NULL;
}

static char *after(char *line, const char *prefix)
{
    return strncmp(line, prefix, strlen(prefix)) ? NULL : line + strlen(prefix);
}

/* The text of the instruction on a line, which starts with its pc in a comment; or NULL. */
static char *instruction_text(char *line)
{
    char *pc = after(line, "/*");
    char *text = pc && isxdigit((unsigned char)*pc) ? strstr(pc, "*/") : NULL;
    return text && strchr(text, ';') ? text + 2 + strspn(text + 2, " \t") : NULL;
}

/* The name that a line such as ".L_x_3:" defines, or NULL. */
static char *defined_label(char *line)
{
    size_t length = strcspn(line, " \t");
    if (length < 2 || line[length] || line[length - 1] != ':')
        return NULL;
    line[length - 1] = '\0';
    return line;
}

static void add_label(struct reader *reader, const char *name)
{
    struct sass_program *program = reader->program;
    uint32_t section = (uint32_t)program->sections.count - 1;
    uint32_t number = intern(&program->label_names, name, strlen(name));
    if (allocated(reader, number != INTERN_NONE && array_extend(&program->labels, number + 1)))
        program->labels.items[number] =
            (struct label){section, program->sections.items[section].op_count * SASS_INSTRUCTION_BYTES};
}

static void add_section(struct reader *reader, const char *name)
{
    struct sass_program *program = reader->program;
    struct section section = {.name = arena_copy(&program->arena, name, strlen(name)), .first_op = program->op_count};
    if (!reader->symbols || !reader->symbols->find ||
        !reader->symbols->find(reader->symbols->context, name, &section.address))
        section.address = DEFAULT_CODE_ADDRESS + (uint64_t)program->op_count * SASS_INSTRUCTION_BYTES;
    if (allocated(reader, section.name && array_push(&program->sections, section)))
        add_label(reader, name);
}

static void read_layout(struct reader *reader)
{
    struct sass_program *program = reader->program;
    for (char *line, *name; (line = next_line(reader));) {
        if ((name = after(line, ".type"))) {
            name += strspn(name, " \t");
            allocated(reader, intern(&program->declared, name, strcspn(name, ",")) != INTERN_NONE);
        } else if (instruction_text(line)) {
            if (program->sections.count)
                program->sections.items[program->sections.count - 1].op_count++, program->op_count++;
        } else if ((name = defined_label(line))) {
            if (after(name, ".text."))
                add_section(reader, after(name, ".text."));
            else if (program->sections.count)
                add_label(reader, name);
        }
    }
}

/* Reads `"/src/a.cu", line 9`. Any "inlined at" after it is repeated by the next line. */
static void add_frame(struct reader *reader, const char *text)
{
    static const char separator[] = "\", line ";
    const char *end = strstr(text, separator);
    if (!end)
        return;
    size_t length = (size_t)(end - text);
    uint32_t file = intern(&reader->files, text, length);
    if (file == reader->file_names.count)
        allocated(reader, array_push(&reader->file_names, arena_copy(&reader->program->arena, text, length)));
    if (!allocated(reader, file < reader->file_names.count && reader->file_names.items[file]))
        return;
    reader->frame_count -= reader->frame_count == DEEPEST_INLINING;
    reader->frames[reader->frame_count++] = (struct sass_location){
        reader->file_names.items[file], (uint32_t)strtoul(end + strlen(separator), NULL, 10), NULL};
}

/* Equal locations share one copy, so callers may compare pointers. */
static const struct sass_location *keep_location(struct reader *reader, struct sass_location location)
{
    uintptr_t key[] = {(uintptr_t)location.file, location.line, (uintptr_t)location.inlined_at};
    uint32_t number = intern(&reader->location_keys, key, sizeof key);
    if (number == reader->locations.count) {
        struct sass_location *copy = arena_allocate(&reader->program->arena, 1, sizeof *copy);
        if (copy && array_push(&reader->locations, copy))
            *copy = location;
    }
    return allocated(reader, number < reader->locations.count) ? reader->locations.items[number] : NULL;
}

static const struct sass_location *current_location(struct reader *reader)
{
    if (reader->frame_count)
        reader->location = NULL;
    while (reader->frame_count) {
        struct sass_location frame = reader->frames[--reader->frame_count];
        frame.inlined_at = reader->location;
        reader->location = keep_location(reader, frame);
    }
    return reader->location;
}

/* Each half of the encoding is in a comment: the first after the instruction, and the second on the next line. */
static uint64_t encoding_in(const char *text)
{
    return strncmp(text, "/* 0x", 5) ? 0 : strtoull(text + 3, NULL, 16);
}

static struct sass_control control_of(uint64_t high_half)
{
    uint32_t bits = (uint32_t)(high_half >> 41);
    return (struct sass_control){.stall_cycles = bits & 15,
                                 .yield = !(bits >> 4 & 1),
                                 .write_scoreboard = bits >> 5 & 7,
                                 .read_scoreboard = bits >> 8 & 7,
                                 .wait_mask = bits >> 11 & 63,
                                 .reuse_mask = bits >> 17 & 15};
}

static void read_instruction(struct reader *reader, const struct section *section, uint32_t index, char *text)
{
    struct op *op = &reader->program->ops[index];
    char *end = strchr(text, ';');
    struct statement statement = {
        .program = reader->program,
        .symbols = reader->symbols,
        .encoding = {encoding_in(end + 1 + strspn(end + 1, " \t")),
                     encoding_in(reader->rest + strspn(reader->rest, " \t\r\n"))},
    };
    uint32_t pc = (index - section->first_op) * SASS_INSTRUCTION_BYTES;
    op->address = section->address + pc;
    op->instruction = (struct sass_instruction){.index = index,
                                                .pc = pc,
                                                .function = section->name,
                                                .control = control_of(statement.encoding[1]),
                                                .location = current_location(reader)};
    *end = '\0';
    allocated(reader, sass_decode(&statement, text, op));
}

static void read_code(struct reader *reader)
{
    const struct section *section = NULL;
    uint32_t index = 0;
    for (char *line, *text; (line = next_line(reader));) {
        if (after(line, ".type"))
            continue;
        if ((text = instruction_text(line))) {
            if (section)
                read_instruction(reader, section, index++, text);
        } else if ((text = after(line, "//## File \""))) {
            add_frame(reader, text);
        } else if ((text = defined_label(line)) && after(text, ".text.")) {
            section = section ? section + 1 : reader->program->sections.items;
            reader->location = NULL;
        }
    }
    reader->program->ops[index] = (struct op){
        .execute = sass_refuse,
        .guard = {.row = TRUE_ROW},
        .lack = "a thread ran past the last instruction",
        .instruction = {.function = section ? section->name : "", .text = "", .opcode = ""},
    };
}

static bool read_program(struct reader *reader, const char *listing, ww_error *error)
{
    struct sass_program *program = reader->program;
    reader->rest = listing;
    read_layout(reader);
    if (program->op_count > MOST_OPS)
        return fail(error, "the disassembly has more than %d instructions", MOST_OPS);
    reader->rest = listing;
    if (!reader->out_of_memory &&
        allocated(reader, (program->ops = calloc(program->op_count + 1, sizeof *program->ops))))
        read_code(reader);
    return !reader->out_of_memory || fail_memory(error);
}

struct sass_program *sass_load(const char *listing, unsigned architecture, const struct sass_symbols *symbols,
                               ww_error *error)
{
    struct reader reader = {.program = calloc(1, sizeof *reader.program), .symbols = symbols};
    if (!reader.program)
        return (void)fail_memory(error), NULL;
    reader.program->architecture = architecture;
    bool loaded = read_program(&reader, listing, error);
    array_free(&reader.line);
    array_free(&reader.locations);
    array_free(&reader.file_names);
    intern_free(&reader.location_keys);
    intern_free(&reader.files);
    if (!loaded)
        sass_free(reader.program);
    return loaded ? reader.program : NULL;
}

void sass_free(struct sass_program *program)
{
    if (!program)
        return;
    free(program->ops);
    array_free(&program->sections);
    array_free(&program->labels);
    intern_free(&program->label_names);
    intern_free(&program->declared);
    arena_free(&program->arena);
    free(program);
}

size_t sass_instruction_count(const struct sass_program *program)
{
    return program->op_count;
}

const struct sass_instruction *sass_instruction_at(const struct sass_program *program, size_t index)
{
    return &program->ops[index].instruction;
}

uint32_t sass_op_at(const struct sass_program *program, uint64_t address)
{
    for (size_t i = 0; i < program->sections.count; i++) {
        const struct section *section = &program->sections.items[i];
        uint64_t offset = address - section->address;
        if (offset / SASS_INSTRUCTION_BYTES < section->op_count && offset % SASS_INSTRUCTION_BYTES == 0)
            return section->first_op + (uint32_t)(offset / SASS_INSTRUCTION_BYTES);
    }
    return NO_OP;
}
