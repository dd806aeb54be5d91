/* Reads GVSOC's instruction trace of a PULP cluster. */
#include "trace/pulp/reader.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/numbers.h"
#include "trace/pulp/clock.h"
#include "trace/pulp/line.h"
#include "trace/pulp/mnemonics.h"
#include <inttypes.h>

enum {
    MNEMONIC_BYTES = 27,
    NAME_BYTES = 256,
    MOST_GAP_CYCLES = 1000000000, /* a longer sleep is a misread cycle, and would take long to replay */
};

static const char capture_option[] = "--trace=cluster/pe.*/insn:FILE";

/* What tells one static instruction from another. It has no padding. */
struct instruction_key {
    uint32_t pc;
    bool may_have_slept;
    char mnemonic[MNEMONIC_BYTES];
};

struct known_instruction {
    uint32_t index;
    enum pulp_kind kind;
    bool has_address;
};

struct core {
    uint64_t last_cycle;
    bool awake;
};

struct reader {
    struct recording *recording;
    struct input *input;
    const ww_listener *listener;
    struct cluster_clock clock;
    struct intern_table keys;
    ARRAY(struct known_instruction) known; /* by key */
    struct core cores[MOST_PULP_CORES];
    uint32_t core_count;
    char cluster[NAME_BYTES]; /* as the first instruction names it */
    uint64_t broken_lines, first_broken_line;
};

static void note_broken_line(struct reader *reader)
{
    if (!reader->broken_lines++)
        reader->first_broken_line = reader->input->line_number;
}

static void name_place(struct text place, char *function, struct instruction *instruction)
{
    const char *colon = memrchr(place.at, ':', text_length(place));
    uint64_t line;
    if (!colon || *place.at == '-') /* GVSOC's name for code that it has no symbol for */
        return;
    copy_text(function, NAME_BYTES, (struct text){place.at, colon});
    instruction->function = function;
    if (take_decimal(&(struct text){colon + 1, place.end}, &line))
        instruction->source_line = (uint32_t)line;
}

static bool has_data(enum pulp_kind kind)
{
    return kind == PULP_STORE || kind == PULP_CSR_WRITE || kind == PULP_DIVIDE || kind == PULP_DIVIDE_UNSIGNED;
}

static bool learn_instruction(struct reader *reader, const struct instruction_key *key, const struct gvsoc_line *line,
                              ww_error *error)
{
    const struct pulp_mnemonic mnemonic = pulp_classify(key->mnemonic);
    struct known_instruction known = {.kind = mnemonic.kind, .has_address = mnemonic.access_bytes > 0};
    if (mnemonic.is_guess)
        notify_warning(reader->listener, "the instruction %s is unknown; it runs as an integer addition",
                       key->mnemonic);
    char function[NAME_BYTES];
    struct instruction instruction = {
        .opcode = key->mnemonic,
        .pc = key->pc,
        .width_bytes = mnemonic.access_bytes,
        .has_addresses = known.has_address,
        .has_value = has_data(mnemonic.kind) || mnemonic.kind == PULP_EVENT_LOAD || key->may_have_slept,
    };
    name_place(line->place, function, &instruction);
    gvsoc_list_registers(line, &instruction);
    return recording_add_instruction(reader->recording, &instruction, &known.index, error) &&
           (array_push(&reader->known, known) || fail_memory(error));
}

static const struct known_instruction *find_instruction(struct reader *reader, const struct gvsoc_line *line,
                                                        ww_error *error)
{
    struct instruction_key key = {line->pc, !reader->cores[line->core].awake, ""};
    copy_text(key.mnemonic, sizeof key.mnemonic, line->mnemonic);
    const uint32_t number = intern(&reader->keys, &key, sizeof key);
    const bool found = number == INTERN_NONE
                           ? fail_memory(error)
                           : number < reader->known.count || learn_instruction(reader, &key, line, error);
    return found ? &reader->known.items[number] : NULL;
}

static bool has_stray_bytes(struct text text)
{
    while (text.at < text.end && *text.at >= ' ' && *text.at <= '~')
        text.at++;
    return text.at < text.end;
}

static uint32_t data_of(struct reader *reader, enum pulp_kind kind, const struct gvsoc_line *line)
{
    /* GVSOC of May 2024 prints stray bytes for a CSR's name. A newline among them takes the value with it. */
    if (kind == PULP_CSR_WRITE && has_stray_bytes(line->rest))
        note_broken_line(reader);
    if (kind == PULP_STORE)
        return gvsoc_stored_value(line);
    return has_data(kind) ? gvsoc_last_source(line, kind == PULP_CSR_WRITE ? PULP_UNKNOWN_DATA : 0) : 0;
}

static bool add_step(struct reader *reader, const struct known_instruction *known, const struct gvsoc_line *line,
                     uint64_t address, ww_error *error)
{
    struct core *core = &reader->cores[line->core];
    const bool may_have_slept = !core->awake || known->kind == PULP_EVENT_LOAD;
    const uint64_t gap = may_have_slept ? line->cycle - min_u64(line->cycle, core->last_cycle) : 0;
    if (gap > MOST_GAP_CYCLES)
        return fail_input(error, reader->input, "a core sleeps for %" PRIu64 " cycles; the limit is %d", gap,
                          MOST_GAP_CYCLES);
    *core = (struct core){line->cycle, known->kind != PULP_WAIT_FOR_INTERRUPT};
    reader->core_count = max_u32(reader->core_count, (uint32_t)line->core + 1);

    const uint64_t value = pulp_pack((struct pulp_value){data_of(reader, known->kind, line), (uint32_t)gap});
    const struct values operands[] = {{&address, 1}, {&value, 1}};
    return recording_add_step(reader->recording, (uint32_t)line->core, 0, (struct step){known->index, 1},
                              &operands[!known->has_address], error);
}

static bool check_core(struct reader *reader, const struct gvsoc_line *line, ww_error *error)
{
    if (!reader->core_count) {
        copy_text(reader->cluster, sizeof reader->cluster, line->cluster);
        for (size_t i = 0; i < MOST_PULP_CORES; i++)
            reader->cores[i].last_cycle = line->cycle;
    }
    if (line->core >= MOST_PULP_CORES)
        return fail_input(error, reader->input, "core %" PRIu64 " is beyond the limit of %d cores", line->core,
                          MOST_PULP_CORES);
    struct text cluster = line->cluster;
    if (!take_literal(&cluster, reader->cluster) || text_length(cluster))
        return fail_input(error, reader->input, "this core is of another cluster than the first; trace one, with %s",
                          capture_option);
    return true;
}

static bool read_line(struct reader *reader, struct text text, ww_error *error)
{
    struct gvsoc_line line;
    const enum gvsoc_line_kind kind = gvsoc_parse_line(text, &line);
    if (kind == GVSOC_BROKEN)
        note_broken_line(reader);
    if (kind == GVSOC_SHORT)
        return fail_input(error, reader->input,
                          "the short format does not say which core a line is from; capture again with %s, and without "
                          "--trace-format=short",
                          capture_option);
    if (kind != GVSOC_INSTRUCTION)
        return true;
    if (!check_core(reader, &line, error))
        return false;
    cluster_clock_note(&reader->clock, line.cycle, line.time_ps);
    const struct known_instruction *known = find_instruction(reader, &line, error);
    uint32_t address = 0;
    if (known && known->has_address && !gvsoc_address(&line, &address)) {
        note_broken_line(reader);
        return true;
    }
    return known && add_step(reader, known, &line, address, error);
}

static bool read_lines(struct reader *reader, ww_error *error)
{
    struct line line;
    while (input_read_line(reader->input, &line, error)) {
        if (!line.text)
            return reader->core_count ||
                   fail_at(error, reader->input->name, 0,
                           "no instruction of a cluster core is in this trace; capture one with %s", capture_option);
        if (!read_line(reader, (struct text){line.text, line.text + line.length}, error))
            break;
    }
    return false;
}

static bool read_trace(struct recording *recording, struct input *input, const ww_listener *listener, ww_error *error)
{
    struct reader reader = {.recording = recording, .input = input, .listener = listener};
    struct launch *launch = recording_begin_launch(recording, "cluster", error);
    const bool read = launch && read_lines(&reader, error);
    intern_free(&reader.keys);
    array_free(&reader.known);
    if (!read)
        return false;
    launch->grid = (struct dimensions){reader.core_count, 1, 1};
    launch->block = (struct dimensions){1, 1, 1};
    launch->warp_lanes = 1;
    cluster_clock_conclude(&reader.clock, recording_summary(recording), listener);
    if (reader.broken_lines)
        notify_warning(listener,
                       "%s:%" PRIu64 ": broken line, the first of %" PRIu64 "; what could be read is replayed",
                       input->name, reader.first_broken_line, reader.broken_lines);
    return true;
}

/* The host core may run long before the cluster does, so any core's line will do. */
static bool recognises(const char *start, size_t length)
{
    struct text text = {start, start + length};
    if (gvsoc_parse_line(text, &(struct gvsoc_line){0}) == GVSOC_SHORT)
        return true;
    while (take_through(&text, ": [")) {
        struct text path;
        take_word(&text, &path);
        if (take_through(&path, "/insn"))
            return true;
    }
    return false;
}

const struct log_reader pulp_reader = {MACHINE_PULP, recognises, read_trace};
