/* Counts what a trace holds. */
#include "trace/contents.h"

#include "base/demangle.h"
#include "model/opcodes.h"
#include "trace/reader.h"
#include "trace/selection.h"
#include <warpwatt/trace.h>

struct executions {
    uint64_t warps, threads;
    bool is_marker; /* and so never counted */
};

struct counted_code {
    const struct code *code;
    const char *name; /* demangled */
    ARRAY(struct executions) instructions;
};

struct census {
    ww_contents *contents;
    struct trace *trace;
    ARRAY(struct counted_code) codes;
};

static struct tally *add_to(struct tallies *tallies, const char *name, size_t length, struct tally amounts)
{
    const uint32_t number = intern(&tallies->names, name, length);
    if (number == INTERN_NONE || !array_extend(&tallies->rows, (size_t)number + 1))
        return NULL;
    struct tally *tally = &tallies->rows.items[number];
    *tally = (struct tally){tallies->names.keys.items[number].bytes, tally->launches + amounts.launches,
                            tally->blocks + amounts.blocks, tally->warp_insts + amounts.warp_insts,
                            tally->thread_insts + amounts.thread_insts};
    return tally;
}

VECTORIZED static bool count_block(struct counted_code *code, struct block *block, struct tally *tally, ww_error *error)
{
    const size_t known = code->instructions.count;
    if (!array_extend(&code->instructions, block->instruction_count))
        return fail_memory(error);
    for (size_t i = known; i < code->instructions.count; i++)
        code->instructions.items[i].is_marker = is_replay_marker(code_instruction(code->code, (uint32_t)i));
    tally->blocks++;
    for (uint32_t warp = 0; warp < block->warp_count;) {
        struct warp_cursor cursor;
        if (!block_advance_warp(block, warp, &cursor, error))
            return false;
        warp += cursor.step == cursor.end;
        for (; cursor.step != cursor.end; cursor.step++) {
            if (code->instructions.items[cursor.step->instruction].is_marker)
                continue;
            const uint32_t lanes = count_bits(cursor.step->mask);
            code->instructions.items[cursor.step->instruction].warps++;
            code->instructions.items[cursor.step->instruction].threads += lanes;
            tally->warp_insts++;
            tally->thread_insts += lanes;
        }
    }
    return true;
}

static struct counted_code *code_of(struct census *census, const struct launch *launch)
{
    if (!array_extend(&census->codes, (size_t)launch->code_number + 1))
        return NULL;
    struct counted_code *code = &census->codes.items[launch->code_number];
    if (!code->code) {
        char *name = demangle(launch->name, false);
        const struct tally *kernel =
            name ? add_to(&census->contents->kernels, name, strlen(name), (struct tally){0}) : NULL;
        free(name);
        if (!kernel)
            return NULL;
        *code = (struct counted_code){.code = launch->code, .name = kernel->name};
    }
    return code;
}

static bool count_launch(struct census *census, struct launch *launch, size_t index, ww_error *error)
{
    struct counted_code *code = code_of(census, launch);
    if (!code)
        return fail_memory(error);
    struct counted_launch counted = {.position = census->trace->commands.items[index].launch_number + 1,
                                     .grid = launch->grid,
                                     .block = launch->block,
                                     .stream = launch->stream,
                                     .shared_bytes = launch->shared_bytes,
                                     .registers = launch->registers,
                                     .tally = {.name = code->name, .launches = 1}};
    for (struct block *block; launch_next_block(launch, &block, error);) {
        if (!block)
            return (array_push(&census->contents->launches, counted) &&
                    add_to(&census->contents->kernels, code->name, strlen(code->name), counted.tally)) ||
                   fail_memory(error);
        const bool is_counted = count_block(code, block, &counted.tally, error);
        block_release(block);
        if (!is_counted)
            return false;
        if (!notify_progress(census->trace->options.listener,
                             trace_progress(census->trace, index, launch_progress(launch))))
            return fail_stopped(error, "stopped");
    }
    return false;
}

static bool count_commands(struct census *census, const struct selection *selection, ww_error *error)
{
    ww_contents *contents = census->contents;
    for (size_t index = 0, position = 0; index < contents->summary.command_count; index++) {
        const struct trace_command command = trace_command_at(census->trace, index);
        contents->copies += command.kind == COMMAND_COPY;
        contents->copied_bytes += command.bytes;
        if (command.kind == COMMAND_COPY || !selection_may_match(selection, ++position))
            continue;
        struct launch *launch = launch_open(census->trace, index, error);
        const bool is_counted =
            launch && (!selection_matches(selection, position, launch) || count_launch(census, launch, index, error));
        launch_close(launch);
        if (!is_counted)
            return false;
    }
    return contents->launches.count || fail(error, "none of the trace's %zu launches matches the choice of kernels",
                                            contents->summary.launch_count);
}

static void name_class(struct opcode_class class, char *name, size_t size)
{
    static const char *const units[UNIT_COUNT] = {[UNIT_INT] = "integer, logic and move",
                                                  [UNIT_INT_MULTIPLY] = "integer multiply",
                                                  [UNIT_FP32] = "FP32",
                                                  [UNIT_FP16] = "FP16",
                                                  [UNIT_FP64] = "FP64",
                                                  [UNIT_SFU] = "special function",
                                                  [UNIT_CONVERT] = "conversion",
                                                  [UNIT_TENSOR] = "tensor",
                                                  [UNIT_UNIFORM] = "uniform",
                                                  [UNIT_SPECIAL_REGISTER] = "special register",
                                                  [UNIT_CONTROL] = "control",
                                                  [UNIT_MEMORY] = "other memory",
                                                  [UNIT_TEXTURE] = "texture"};
    static const char *const actions[ACTION_COUNT] = {
        [ACTION_BARRIER] = "barrier",     [ACTION_MBARRIER] = "barrier",
        [ACTION_LOAD] = "load",           [ACTION_LOAD_MATRIX] = "load",
        [ACTION_STORE] = "store",         [ACTION_STORE_MATRIX] = "store",
        [ACTION_ATOMIC] = "atomic",       [ACTION_REDUCE] = "atomic",
        [ACTION_SHUFFLE] = "shuffle",     [ACTION_ASYNC_COPY] = "asynchronous copy",
        [ACTION_BULK_LOAD] = "bulk load", [ACTION_BULK_STORE] = "bulk store"};
    static const char *const spaces[SPACE_COUNT] = {
        [SPACE_NONE] = "",          [SPACE_GLOBAL] = "global ",     [SPACE_LOCAL] = "local ",
        [SPACE_SHARED] = "shared ", [SPACE_CONSTANT] = "constant ", [SPACE_GENERIC] = "generic "};
    const char *action = actions[class.action];
    snprintf(name, size, "%s%s", action ? spaces[class.space] : "", action ? action : units[class.unit]);
}

/* Without a table of SASS opcodes, an instruction's class is whether it has addresses. */
static bool count_instruction(ww_contents *contents, struct opcode_table *table, const struct instruction *instruction,
                              struct executions executions, const ww_listener *listener)
{
    const struct tally amounts = {.warp_insts = executions.warps, .thread_insts = executions.threads};
    char class[64];
    if (table)
        name_class(opcode_classify(table, instruction->opcode, instruction->destination_count,
                                   instruction->has_addresses, listener),
                   class, sizeof class);
    else
        snprintf(class, sizeof class, "%s", instruction->has_addresses ? "memory" : "other");
    contents->has_source_lines |= instruction->source_line > 0;
    return add_to(&contents->classes, class, strlen(class), amounts) &&
           add_to(&contents->opcodes, instruction->opcode, strcspn(instruction->opcode, table ? "." : ""), amounts);
}

static bool count_mix(struct census *census, ww_error *error)
{
    const struct trace_summary *summary = &census->contents->summary;
    struct opcode_table *table = NULL;
    if (summary->machine == MACHINE_NVIDIA && !(table = opcode_table_load("sass", summary->architecture, error)))
        return false;
    bool is_counted = true;
    for (const struct counted_code *code = census->codes.items; code < census->codes.items + census->codes.count;
         code++)
        for (uint32_t i = 0; is_counted && i < code->instructions.count; i++)
            if (code->instructions.items[i].warps)
                is_counted = count_instruction(census->contents, table, code_instruction(code->code, i),
                                               code->instructions.items[i], census->trace->options.listener);
    opcode_table_free(table);
    return is_counted || fail_memory(error);
}

static int compare_tallies(const void *first, const void *second)
{
    const struct tally *a = first, *b = second;
    return a->warp_insts == b->warp_insts ? strcmp(a->name, b->name) : a->warp_insts > b->warp_insts ? -1 : 1;
}

static void sort(struct tallies *tallies)
{
    if (tallies->rows.count)
        qsort(tallies->rows.items, tallies->rows.count, sizeof *tallies->rows.items, compare_tallies);
}

static void sum_up(ww_contents *contents)
{
    sort(&contents->kernels);
    sort(&contents->classes);
    sort(&contents->opcodes);
    for (size_t i = 0; i < contents->kernels.rows.count; i++) {
        const struct tally *kernel = &contents->kernels.rows.items[i];
        contents->total.launches += kernel->launches;
        contents->total.blocks += kernel->blocks;
        contents->total.warp_insts += kernel->warp_insts;
        contents->total.thread_insts += kernel->thread_insts;
    }
}

static bool count_trace(ww_contents *contents, struct trace *trace, const struct selection *selection, ww_error *error)
{
    struct census census = {.contents = contents, .trace = trace};
    contents->summary = *trace_summary(trace);
    const bool is_counted = count_commands(&census, selection, error) && count_mix(&census, error);
    for (size_t i = 0; i < census.codes.count; i++)
        array_free(&census.codes.items[i].instructions);
    array_free(&census.codes);
    sum_up(contents);
    return is_counted;
}

static ww_contents *read_contents(const char *trace_path, const char *kernels, struct trace_options options,
                                  ww_error *error)
{
    options.is_selective = kernels;
    struct selection *selection = selection_parse(kernels, error);
    struct trace *trace = selection ? trace_open(trace_path, &options, error) : NULL;
    ww_contents *contents = trace ? calloc(1, sizeof *contents) : NULL;
    const bool is_read = trace && (contents ? count_trace(contents, trace, selection, error) : fail_memory(error));
    trace_close(trace);
    selection_free(selection);
    if (!is_read)
        ww_contents_free(contents);
    return is_read ? contents : NULL;
}

ww_contents *ww_contents_read(const char *trace_path, const char *kernels, const ww_listener *listener, ww_error *error)
{
    return read_contents(trace_path, kernels, (struct trace_options){.listener = listener}, error);
}

ww_contents *ww_contents_read_whole_kernels(const char *trace_path, const char *kernels, const ww_listener *listener,
                                            ww_error *error)
{
    return read_contents(trace_path, kernels, (struct trace_options){.listener = listener, .drops_cut_kernels = true},
                         error);
}

static void free_tallies(struct tallies *tallies)
{
    intern_free(&tallies->names);
    array_free(&tallies->rows);
}

void ww_contents_free(ww_contents *contents)
{
    if (!contents)
        return;
    array_free(&contents->launches);
    free_tallies(&contents->kernels);
    free_tallies(&contents->classes);
    free_tallies(&contents->opcodes);
    free(contents);
}
