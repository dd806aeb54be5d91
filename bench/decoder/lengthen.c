/* Makes a long packed trace from a short one: its launches again and again, on other memory each time. */
#include "base/file.h"
#include "trace/convert.h"
#include "trace/packed/packer.h"

/* Not a power of two, so that each pass meets other channels, banks and sets. */
static const uint64_t SHIFT_BYTES = (37 << 20) + (21 << 10);

static bool write_segment(struct encoder *encoder, struct segment segment, uint64_t shift, ww_error *error)
{
    struct operand operands[MOST_SEGMENT_STEPS * MOST_OPERANDS], *next = operands;
    memcpy(operands, segment.operands, segment.operand_count * sizeof *operands);
    for (const struct step *step = segment.steps; step < segment.steps + segment.step_count; step++) {
        const struct instruction *instruction = code_instruction(encoder->code, step->instruction);
        if (instruction->has_addresses && step->mask && instruction->opcode[2] == 'G') /* LDG and STG */
            next->base += shift;
        next += instruction->operand_count;
    }
    segment.operands = operands;
    return encode_segment(encoder, &segment, error);
}

static bool write_block(struct encoder *encoder, struct held_block *block, uint64_t shift, ww_error *error)
{
    bool written = encoder_begin_block(encoder, &block->block, &block->place, error);
    for (uint32_t warp = 0; written && warp < block->block.warp_count; warp++) {
        encoder_begin_warp(encoder);
        for (struct segment segment;
             written && (written = block_next_segment(block, warp, &segment, error)) && segment.step_count;)
            written = write_segment(encoder, segment, shift, error);
        encoder_end_warp(encoder);
    }
    block_release(&block->block);
    return written;
}

static bool write_launch(struct packer *packer, struct trace *trace, size_t command, uint64_t shift, ww_error *error)
{
    struct open_launch *launch = launch_open_here(trace, command, error);
    bool written = launch && packer_begin_launch(packer, &launch->launch, &launch->header, error);
    for (struct held_block *block; written && (written = launch_read_here(launch, &block, error)) && block;)
        written = write_block(&packer->encoder, block, shift, error);
    written = written && packer_end_launch(packer, error);
    launch_close_here(launch);
    return written;
}

static bool write_trace(struct packer *packer, struct trace *trace, uint64_t launches, ww_error *error)
{
    byte_array list = {0};
    bool written = true;
    size_t command = launch_from(trace, 0);
    for (uint64_t i = 0; written && i < launches; i++) {
        written = write_launch(packer, trace, command, i / trace->summary.launch_count * SHIFT_BYTES, error) &&
                  (bytes_append_line(&list, "kernel", strlen("kernel")) || fail_memory(error));
        command = launch_from(trace, command + 1);
        command = command < trace->commands.count ? command : launch_from(trace, 0);
    }
    written = written && packer_finish(packer, &list, &trace->codes, error);
    array_free(&list);
    return written;
}

int main(int argc, char **argv)
{
    ww_error error = {.message = "usage: lengthen TRACE LAUNCHES OUTPUT.wwt"};
    struct trace *trace = argc == 4 ? trace_open(argv[1], NULL, &error) : NULL;
    struct output_file *file =
        trace && convert_check_replaceable(argv[3], &error) ? output_file_create(argv[3], &error) : NULL;
    bool written = file;
    if (file) {
        struct packer packer = {.writer = {.stream = output_file_stream(file), .name = argv[3], .is_hurried = true}};
        frame_writer_start(&packer.writer);
        written = write_trace(&packer, trace, strtoull(argv[2], NULL, 10), &error);
        packer_free(&packer);
    }
    trace_close(trace);
    if (written && output_file_keep(file, &error))
        return 0;
    if (!written)
        output_file_discard(file);
    fprintf(stderr, "lengthen: %s\n", error.message);
    return 1;
}
