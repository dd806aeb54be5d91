/* What a simulator's log is read into, and the reader that gives it back as launches. */
#include "trace/recording.h"

#include "trace/blocks/grouper.h"
#include "trace/pulp/reader.h"
#include "trace/reader.h"
#include "trace/vortex/reader.h"
#include <inttypes.h>

static const struct log_reader *const log_readers[] = {&vortex_reader, &pulp_reader, NULL};

struct recorded_launch {
    struct launch launch;
    struct code *code;
    struct grouper grouper;
    uint64_t blocks_used, warps_used;
};

struct recording {
    struct trace *trace;
    const struct input *input;
    ARRAY(struct recorded_launch *) launches;
    struct recorded_launch *current;
    struct spill spill;
    uint64_t hash;
    pattern_room rooms[MOST_OPERANDS];
};

static bool fail_here(const struct recording *recording, ww_error *error)
{
    return fail_input(error, recording->input, "%s", error->message);
}

struct launch *recording_begin_launch(struct recording *recording, const char *name, ww_error *error)
{
    struct trace *trace = recording->trace;
    if (recording->current && !grouper_finish(&recording->current->grouper, true, error))
        return NULL;
    if (!trace_add_command(trace, (struct trace_command){.kind = COMMAND_LAUNCH}, error))
        return fail_here(recording, error), NULL;
    struct recorded_launch *recorded = arena_allocate(&trace->arena, 1, sizeof *recorded);
    struct code *code = codes_find(&trace->codes, name, strlen(name), 0);
    if (!recorded || !code || !array_push(&recording->launches, recorded))
        return fail_memory(error), NULL;
    recorded->launch = (struct launch){
        .file = trace->file.name, .name = code->name, .traced_id = (uint32_t)recording->launches.count, .code = code};
    recorded->code = code;
    recorded->grouper.spill = &recording->spill;
    recording->current = recorded;
    return &recorded->launch;
}

struct trace_summary *recording_summary(struct recording *recording)
{
    return &recording->trace->summary;
}

bool recording_add_instruction(struct recording *recording, const struct instruction *instruction, uint32_t *index,
                               ww_error *error)
{
    return codes_add_instruction(&recording->trace->codes, recording->current->code, instruction, index, error) ||
           fail_here(recording, error);
}

bool recording_add_step(struct recording *recording, uint32_t block, uint32_t warp, struct step step,
                        const struct values *operands, ww_error *error)
{
    struct recorded_launch *launch = recording->current;
    struct execution execution = {
        step, code_instruction(launch->code, step.instruction)->operand_count, 0, {{0}}, NULL};
    for (uint32_t i = 0; i < execution.operand_count; i++)
        if (!operand_of_values(&recording->trace->store.sharing, &recording->rooms[i], operands[i].items,
                               operands[i].count, &execution.operands[i]))
            return fail_memory(error);
    launch->blocks_used = max_u64(launch->blocks_used, (uint64_t)block + 1);
    launch->warps_used = max_u64(launch->warps_used, (uint64_t)warp + 1);
    return grouper_add(&launch->grouper, &(struct block_place){.id = {block, 0, 0}}, warp, &execution, error);
}

static bool open_launch(struct open_launch *launch, uint32_t number, ww_error *error)
{
    const struct recording *recording = launch->trace->state;
    const struct recorded_launch *recorded = recording->launches.items[number];
    const struct launch *given = &recorded->launch;
    if (!given->warp_lanes || !volume_of(given->block) || launch_warp_count(given) > MOST_BLOCK_WARPS ||
        recorded->warps_used > launch_warp_count(given) || recorded->blocks_used > given->grid.x)
        return fail_at(error, given->file, 0, "the log's cores and warps do not fit its configuration");
    launch->launch = *given;
    launch->code = recorded->code;
    launch->state = malloc(sizeof(struct grouper_pass));
    return launch->state ? grouper_begin_pass(&recorded->grouper, launch->state, error) : fail_memory(error);
}

static bool next_block(struct open_launch *launch, struct held_block **block, ww_error *error)
{
    return grouper_next_block(launch->state, &launch->trace->builder, launch->code, launch_warp_count(&launch->launch),
                              PAIRS_ABSENT, block, error);
}

static void close_launch(void *state)
{
    grouper_end_pass(state);
    free(state);
}

static bool hash_log(struct trace *trace, uint64_t *hash, ww_error *error)
{
    (void)error;
    *hash = ((const struct recording *)trace->state)->hash;
    return true;
}

static void close_recording(void *state)
{
    struct recording *recording = state;
    for (size_t i = 0; i < recording->launches.count; i++)
        grouper_free(&recording->launches.items[i]->grouper);
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        array_free(&recording->rooms[i]);
    array_free(&recording->launches);
    spill_close(&recording->spill);
    free(recording);
}

static const struct log_reader *reader_for(const char *start, size_t length)
{
    const struct log_reader *const *reader = log_readers;
    while (*reader && !(*reader)->recognises(start, length))
        reader++;
    return *reader;
}

static bool recognises(const char *start, size_t length)
{
    return reader_for(start, length);
}

static bool read_log(struct recording *recording, struct input *input, ww_error *error)
{
    struct line start;
    if (!input_peek(input, &start, error))
        return false;
    const struct log_reader *reader = reader_for(start.text, start.length);
    if (!reader)
        return fail_at(error, input->name, 0, "the file changed while it was read");
    recording->input = input;
    recording->trace->summary.machine = reader->machine;
    const ww_listener *listener = recording->trace->options.listener;
    if (!reader->read(recording, input, listener, error))
        return false;
    if (input->was_unended)
        notify_warning(listener, "%s:%" PRIu64 ": the log ends inside a line, so the program's end is probably missing",
                       input->name, input->line_number);
    return !recording->current || grouper_finish(&recording->current->grouper, false, error);
}

static bool open_log(struct trace *trace, ww_error *error)
{
    static const struct reader reader = {open_launch, next_block, close_launch, hash_log, close_recording};
    struct recording *recording = calloc(1, sizeof *recording);
    if (!recording)
        return fail_memory(error);
    trace->reader = &reader;
    trace->state = recording;
    recording->trace = trace;
    struct input *input = input_open_span(&trace->file, &recording->hash, error);
    const bool read = input && read_log(recording, input, error);
    input_close(input);
    return read;
}

const struct format log_format = {recognises, open_log};
