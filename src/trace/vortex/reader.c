/* Reads a simx log. An instruction's lines are gathered from its Fetch on, and it is recorded once it has all that it
 * needs. In 2.x they follow the Fetch at once; in 3.0 they interleave with those of other instructions. */
#include "trace/vortex/reader.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/numbers.h"
#include "trace/vortex/encoding.h"
#include "trace/vortex/line.h"
#include <inttypes.h>

#define HOW_TO_CAPTURE "capture it with ci/blackbox.sh --driver=simx --debug=2"

/* A warp's pipeline holds far fewer instructions than this between fetch and issue. */
enum { MOST_OPEN = 32, OPCODE_BYTES = 24, RECENT_INSTRUCTIONS = 1024 };

enum need { NEEDS_NAME = 1, NEEDS_FIRST_SOURCE = 2, NEEDS_SECOND_SOURCE = 4 };

struct known_instruction {
    uint32_t pc, word, index;
    int32_t offset;
    uint8_t needs; /* its sources */
    bool has_addresses, is_known;
};

struct open_instruction {
    uint64_t id;
    struct known_instruction known;
    uint32_t mask;
    uint8_t needs;
    uint64_t values[VORTEX_VALUES];
};

struct warp {
    struct open_instruction open[MOST_OPEN];
    uint32_t core, number, first, count;
    bool has_run; /* in the current launch */
};

struct reader {
    struct recording *recording;
    struct input *input;
    const ww_listener *listener;
    struct simx_configuration configuration;
    enum vortex_version version; /* 0 until an Instr line has told it */
    struct launch *launch;
    struct arena arena;
    struct warp **warps; /* by core, then by warp; NULL until it runs */
    size_t warp_count;
    struct warp *latest;       /* the warp of the last Fetch */
    uint64_t awaiting_sources; /* open instructions that need a Src line */
    bool has_sources, has_steps;
    uint64_t broken, first_broken_line;
    struct known_instruction recent[RECENT_INSTRUCTIONS]; /* by PC */
};

static bool note_broken(struct reader *reader)
{
    if (!reader->broken++)
        reader->first_broken_line = reader->input->line_number;
    return true;
}

static struct open_instruction *open_at(struct warp *warp, uint32_t position)
{
    return &warp->open[(warp->first + position) % MOST_OPEN];
}

static void close_first(struct warp *warp)
{
    warp->first++;
    warp->count--;
}

static bool awaits_sources(const struct open_instruction *open)
{
    return open->needs && !(open->needs & NEEDS_NAME);
}

/* Gives up on a warp's oldest instruction, whose lines never came. */
static bool drop_first(struct reader *reader, struct warp *warp, ww_error *error)
{
    if (awaits_sources(open_at(warp, 0)) && !reader->has_sources)
        return fail_at(error, reader->input->name, 0,
                       "this log has no register values, so it is of debug level 1; " HOW_TO_CAPTURE);
    reader->awaiting_sources -= awaits_sources(open_at(warp, 0));
    close_first(warp);
    return note_broken(reader);
}

static bool record_first(struct reader *reader, struct warp *warp, struct values operand, ww_error *error)
{
    const struct open_instruction *open = open_at(warp, 0);
    close_first(warp);
    reader->has_steps = true;
    return recording_add_step(reader->recording, warp->core, warp->number, (struct step){open->known.index, open->mask},
                              &operand, error);
}

/* Records a warp's instructions up to the first that lacks a line. With `up_to`, goes on until only so many are left.
 */
ALWAYS_INLINE bool settle(struct reader *reader, struct warp *warp, uint32_t up_to, ww_error *error)
{
    while (warp->count) {
        const struct open_instruction *open = open_at(warp, 0);
        if (open->needs && warp->count <= up_to)
            break;
        if (!(open->needs ? drop_first(reader, warp, error)
                          : record_first(reader, warp, (struct values){open->values, VORTEX_VALUES}, error)))
            return false;
    }
    return true;
}

static bool end_launch(struct reader *reader, ww_error *error)
{
    for (size_t i = 0; i < reader->warp_count; i++)
        if (reader->warps[i]) {
            reader->warps[i]->has_run = false;
            if (!settle(reader, reader->warps[i], 0, error))
                return false;
        }
    reader->launch->architecture = reader->version;
    return true;
}

static bool begin_launch(struct reader *reader, ww_error *error)
{
    if (reader->launch && !end_launch(reader, error))
        return false;
    const struct simx_configuration *configuration = &reader->configuration;
    struct launch *launch = reader->launch = recording_begin_launch(reader->recording, "kernel", error);
    if (!launch)
        return false;
    launch->grid = (struct dimensions){(uint32_t)(configuration->cluster_cores * configuration->clusters), 1, 1};
    launch->block = (struct dimensions){(uint32_t)(configuration->warps * configuration->threads), 1, 1};
    launch->warp_lanes = (uint32_t)configuration->threads;
    launch->shared_base = configuration->local_base;
    launch->socket_cores = (uint32_t)configuration->socket_cores;
    launch->cluster_cores = (uint32_t)configuration->cluster_cores;
    return true;
}

static bool within(uint64_t value, uint64_t most)
{
    return value >= 1 && value <= most;
}

static bool read_configuration(struct reader *reader, struct text text, ww_error *error)
{
    struct simx_configuration given;
    if (!simx_parse_configuration(text, &given))
        return fail_input(error, reader->input,
                          "the CONFIGS line lacks one of num_threads, num_warps, num_cores, "
                          "num_clusters, socket_size and local_mem_base");
    if (reader->warps)
        return !memcmp(&given, &reader->configuration, sizeof given) ||
               fail_input(error, reader->input, "a second, different machine begins here; give each its own log");
    if (given.local_base > UINT32_MAX)
        return fail_input(error, reader->input, "64-bit Vortex is not supported");
    if (!within(given.threads, WARP_LANES) || !within(given.warps, MOST_VORTEX_WARPS) ||
        !within(given.clusters, MOST_VORTEX_CORES) ||
        !within(given.cluster_cores, MOST_VORTEX_CORES / given.clusters) ||
        !within(given.socket_cores, given.cluster_cores))
        return fail_input(error, reader->input,
                          "a machine has 1 to %d threads, 1 to %d warps and 1 to %d cores, and a socket fits a cluster",
                          WARP_LANES, MOST_VORTEX_WARPS, MOST_VORTEX_CORES);
    reader->configuration = given;
    reader->warp_count = given.clusters * given.cluster_cores * given.warps;
    reader->warps = arena_allocate(&reader->arena, reader->warp_count, sizeof(struct warp *));
    return reader->warps || fail_memory(error);
}

static struct warp *warp_of(struct reader *reader, const struct simx_fetch *fetch)
{
    struct warp **warp = &reader->warps[fetch->core * reader->configuration.warps + fetch->warp];
    if (!*warp && (*warp = arena_allocate(&reader->arena, 1, sizeof **warp))) {
        (*warp)->core = (uint32_t)fetch->core;
        (*warp)->number = (uint32_t)fetch->warp;
    }
    return *warp;
}

/* An id's low half counts the warp's instructions, from 0 in each launch. */
static bool read_fetch(struct reader *reader, struct text text, ww_error *error)
{
    const struct simx_configuration *configuration = &reader->configuration;
    struct simx_fetch fetch = {0};
    reader->latest = NULL;
    if (!simx_parse_fetch(text, &fetch))
        return note_broken(reader);
    if (!reader->warps)
        return fail_input(error, reader->input, "no CONFIGS line comes before this; the log's start is missing");
    if (fetch.core >= configuration->clusters * configuration->cluster_cores || fetch.warp >= configuration->warps ||
        fetch.threads != configuration->threads)
        return fail_input(error, reader->input, "this core, warp or thread mask does not fit the CONFIGS line");
    struct warp *warp = warp_of(reader, &fetch);
    if (!warp)
        return fail_memory(error);
    if ((!reader->launch || (warp->has_run && !(uint32_t)fetch.id)) && !begin_launch(reader, error))
        return false;
    if (warp->count &&
        !settle(reader, warp, reader->version == VORTEX_3_0 || !reader->version ? MOST_OPEN - 1 : 0, error))
        return false;
    warp->has_run = true;
    *open_at(warp, warp->count++) = (struct open_instruction){
        .id = fetch.id,
        .known = {.pc = (uint32_t)fetch.pc, .word = (uint32_t)fetch.word},
        .mask = fetch.mask,
        .needs = NEEDS_NAME,
    };
    reader->latest = warp;
    return true;
}

/* The warp of the open instruction that a line is about, and its position there; or NULL. */
static struct warp *find_open(struct reader *reader, struct text text, uint32_t *position)
{
    uint64_t id;
    struct warp *warp = reader->latest;
    if (reader->version != VORTEX_3_0) {
        *position = 0;
        return warp && warp->count ? warp : NULL;
    }
    if (!simx_parse_id(text, &id) || id >> 32 >= reader->warp_count || !(warp = reader->warps[id >> 32]))
        return NULL;
    for (*position = 0; *position < warp->count; ++*position)
        if (open_at(warp, *position)->id == id)
            return warp;
    return NULL;
}

static void list_registers(const struct vortex_meaning *meaning, struct instruction *instruction)
{
    uint16_t *next = instruction->registers;
    if (meaning->destination) {
        *next++ = meaning->destination;
        instruction->destination_count = 1;
    }
    uint64_t listed = 1;
    for (size_t i = 0; i < COUNT_OF(meaning->sources); i++)
        if (!(listed >> meaning->sources[i] & 1)) {
            listed |= UINT64_C(1) << meaning->sources[i];
            next[instruction->source_count++] = meaning->sources[i];
        }
}

static bool learn_instruction(struct reader *reader, struct known_instruction *known, struct text text, ww_error *error)
{
    char opcode[OPCODE_BYTES];
    struct text name;
    take_word(&text, &name);
    copy_text(opcode, sizeof opcode, name);
    opcode[strcspn(opcode, ",")] = '\0';
    const uint32_t word = vortex_stand_in(known->word, opcode, take_literal(&text, " f"));
    if (word != known->word)
        notify_warning(reader->listener, "the instruction %s is unknown; it runs as an addition of its registers",
                       opcode);
    const struct vortex_meaning meaning = vortex_decode(word);
    if (meaning.kind == VORTEX_UNSUPPORTED)
        return fail_input(error, reader->input,
                          "the instruction 0x%" PRIx32 " (%s) is not supported: tensor, vector, graphics and "
                          "compressed instructions are not modelled",
                          known->word, opcode);
    struct instruction instruction = {
        .opcode = opcode,
        .pc = known->pc,
        .word = word,
        .width_bytes = meaning.access_bytes,
        .has_addresses = meaning.access_bytes,
        .has_value = meaning.values,
    };
    list_registers(&meaning, &instruction);
    known->offset = meaning.immediate;
    known->has_addresses = instruction.has_addresses;
    known->needs = (uint8_t)((meaning.access_bytes || meaning.values ? NEEDS_FIRST_SOURCE : 0) |
                             (meaning.values > 1 ? NEEDS_SECOND_SOURCE : 0));
    known->is_known = true;
    return recording_add_instruction(reader->recording, &instruction, &known->index, error);
}

static enum vortex_version version_of(struct text instruction_line)
{
    if (take_literal(&instruction_line, " 0x"))
        return VORTEX_2_2;
    return take_through(&instruction_line, "cid=") ? VORTEX_2_3 : VORTEX_3_0;
}

static bool read_instruction(struct reader *reader, struct text text, ww_error *error)
{
    if (UNLIKELY(!reader->version))
        reader->version = version_of(text);
    uint32_t position;
    struct warp *warp = find_open(reader, text, &position);
    struct open_instruction *open = warp ? open_at(warp, position) : NULL;
    if (!open || open->needs != NEEDS_NAME)
        return true;
    uint64_t word = open->known.word;
    if ((reader->version == VORTEX_2_2 && !simx_take_word(&text, &word)) || !take_literal(&text, ": "))
        return true;
    struct known_instruction *known = &reader->recent[open->known.pc / 4 % RECENT_INSTRUCTIONS];
    if (!known->is_known || known->pc != open->known.pc || known->word != word) {
        *known = (struct known_instruction){.pc = open->known.pc, .word = (uint32_t)word};
        if (!learn_instruction(reader, known, text, error))
            return false;
    }
    open->known = *known;
    open->needs = known->needs;
    reader->awaiting_sources += awaits_sources(open);
    return settle(reader, warp, MOST_OPEN, error);
}

/* Instructions issue in order, so any that is still open before this one has lost a line. */
static bool read_source(struct reader *reader, struct text text, uint32_t source, ww_error *error)
{
    const uint8_t need = (uint8_t)(NEEDS_FIRST_SOURCE << source);
    uint32_t position;
    uint64_t values[WARP_LANES];
    struct warp *warp = find_open(reader, text, &position);
    struct open_instruction *open = warp ? open_at(warp, position) : NULL;
    if (!open || !(open->needs & need) || !simx_parse_values(text, open->mask, values))
        return true;
    if (position && !settle(reader, warp, warp->count - position, error))
        return false;
    const uint32_t lanes = count_bits(open->mask);
    open->values[source] = values[lanes - 1];
    open->needs ^= need;
    reader->awaiting_sources -= !open->needs;
    if (open->known.has_addresses) {
        for (uint32_t i = 0; i < lanes; i++)
            values[i] = (uint32_t)(values[i] + (uint32_t)open->known.offset);
        if (!record_first(reader, warp, (struct values){values, lanes}, error))
            return false;
    }
    return settle(reader, warp, MOST_OPEN, error);
}

static bool read_line(struct reader *reader, struct text text, ww_error *error)
{
    if (!take_literal(&text, "DEBUG ")) {
        if (take_literal(&text, "PERF: "))
            simx_parse_perf(text, recording_summary(reader->recording));
        return !take_literal(&text, "CONFIGS:") || read_configuration(reader, text, error);
    }
    if (take_literal(&text, "Src")) {
        reader->has_sources = true;
        uint64_t source;
        return !reader->awaiting_sources || !take_decimal(&text, &source) || source >= VORTEX_VALUES ||
               read_source(reader, text, (uint32_t)source, error);
    }
    if (take_literal(&text, "Fetch: "))
        return read_fetch(reader, text, error);
    return !take_literal(&text, "Instr") || read_instruction(reader, text, error);
}

/* Most lines are of no use, so finding their ends is much of the work. A CR at an end is in nobody's way. */
static bool read_lines(struct reader *reader, ww_error *error)
{
    struct input *input = reader->input;
    while (input_fill(input, error)) {
        if (input->next == input->end)
            return (!reader->launch || end_launch(reader, error)) &&
                   (reader->has_steps ||
                    fail_at(error, input->name, 0, "this log has no instructions; " HOW_TO_CAPTURE));
        for (struct text rest = {input->next, input->end}; rest.at < rest.end;) {
            const struct text line = {rest.at, memchr(rest.at, '\n', text_length(rest))};
            input->line_number++;
            if (!read_line(reader, line, error))
                return false;
            rest.at = line.end + 1;
        }
        input->next = input->end;
    }
    return false;
}

static bool read_log(struct recording *recording, struct input *input, const ww_listener *listener, ww_error *error)
{
    struct reader reader = {.recording = recording, .input = input, .listener = listener};
    const bool read = read_lines(&reader, error);
    arena_free(&reader.arena);
    if (read && reader.broken)
        notify_warning(listener,
                       "%s:%" PRIu64 ": an instruction's lines are broken or missing, the first of %" PRIu64
                       "; the others are replayed",
                       input->name, reader.first_broken_line, reader.broken);
    return read;
}

static bool recognises(const char *start, size_t length)
{
    const struct text text = {start, start + length};
    return take_through(&(struct text){text.at, text.end}, "CONFIGS: num_threads=") ||
           take_through(&(struct text){text.at, text.end}, "DEBUG Fetch: ");
}

const struct log_reader vortex_reader = {MACHINE_VORTEX, recognises, read_log};
