/* All that a trace means to a replay, as text, so that tests and fuzzers can compare two forms of it. */
#ifndef TRACE_DUMP_H
#define TRACE_DUMP_H

#include "trace/trace.h"
#include <inttypes.h>
#include <stdlib.h>

/* As in "30 3 LDG.E 6 < 2 w4 #8 [1000 1004]": PC, mask, opcode, registers, width, immediates, and operands in hex. */
static inline void dump_step(FILE *out, const struct instruction *instruction, uint32_t mask,
                             const struct operand *operands)
{
    if (instruction->source_line)
        fprintf(out, "%u: ", instruction->source_line);
    fprintf(out, "%x %x %s%s", instruction->pc, mask, instruction->opcode, instruction->closes_group ? " closes" : "");
    for (int i = 0; i < instruction->destination_count + instruction->source_count; i++)
        fprintf(out, "%s %u", i == instruction->destination_count ? " <" : "", instruction->registers[i]);
    if (instruction->width_bytes)
        fprintf(out, " w%u", instruction->width_bytes);
    for (int i = 0; i < instruction->immediate_count; i++)
        fprintf(out, " #%" PRId64, instruction->immediates[i]);
    for (const struct operand *operand = operands; operand < operands + instruction->operand_count; operand++) {
        fputs(" [", out);
        for (uint32_t i = 0; i < operand->pattern->count; i++)
            fprintf(out, "%s%" PRIx64, i ? " " : "", operand->base + (uint64_t)operand->pattern->offsets[i]);
        fputc(']', out);
    }
    fputc('\n', out);
}

static inline bool dump_block(FILE *out, const struct code *code, struct block *block, ww_error *error)
{
    fprintf(out, "block %u,%u,%u", block->id.x, block->id.y, block->id.z);
    if (block->in_cluster)
        fprintf(out, " rank %u of %u", block->cluster_rank, block->cluster_blocks);
    fputc('\n', out);
    for (uint32_t warp = 0, named = UINT32_MAX; warp < block->warp_count;) {
        struct warp_cursor cursor;
        if (!block_advance_warp(block, warp, &cursor, error))
            return false;
        if (cursor.step == cursor.end)
            warp++;
        else if (named != warp)
            fprintf(out, "warp %u\n", named = warp);
        for (; cursor.step != cursor.end; cursor.step++) {
            const struct instruction *instruction = code_instruction(code, cursor.step->instruction);
            dump_step(out, instruction, cursor.step->mask, cursor.operand);
            cursor.operand += instruction->operand_count;
        }
    }
    return true;
}

static inline bool dump_command(FILE *out, struct trace *trace, size_t index, ww_error *error)
{
    const struct trace_command command = trace_command_at(trace, index);
    if (command.kind == COMMAND_COPY)
        return fprintf(out, "copy %" PRIx64 " %" PRIu64 "\n", command.address, command.bytes) > 0;
    struct launch *launch = launch_open(trace, index, error);
    if (!launch)
        return false;
    fprintf(out, "launch %s\n", launch->name);
    bool is_read = true;
    for (struct block *block; is_read && (is_read = launch_next_block(launch, &block, error)) && block;) {
        is_read = dump_block(out, launch->code, block, error);
        block_release(block);
    }
    launch_close(launch);
    return is_read;
}

/* To be freed; or NULL. `options` may be NULL. */
static inline char *dump_trace(const char *path, const struct trace_options *options, ww_error *error)
{
    struct trace *trace = trace_open(path, options, error);
    char *text = NULL;
    size_t length;
    FILE *out = trace ? open_memstream(&text, &length) : NULL;
    bool is_read = out;
    for (size_t i = 0; is_read && i < trace_summary(trace)->command_count; i++)
        is_read = dump_command(out, trace, i, error);
    if (out)
        fclose(out);
    trace_close(trace);
    return is_read ? text : (free(text), NULL);
}

#endif
