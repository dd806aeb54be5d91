/* What packing and unpacking share. */
#include "trace/convert.h"

struct trace *convert_open(const char *path, struct trace_options options, ww_error *error)
{
    options.keeps_notes = true;
    struct trace *trace = trace_open(path, &options, error);
    if (!trace || trace->summary.machine == MACHINE_NVIDIA)
        return trace;
    trace_close(trace);
    return fail_at(error, path, 0, "only SASS traces have a packed form; compress this log with zstd or xz instead"),
           NULL;
}

bool convert_blocks(struct open_launch *launch, block_writer *write, void *context, ww_error *error)
{
    struct trace *trace = launch->trace;
    for (struct held_block *block; trace->reader->next_block(launch, &block, error);) {
        if (!block)
            return true;
        const double done = trace_progress(trace, launch->index, share_up_to(block->block.id, launch->launch.grid));
        const bool written = write(context, block, error);
        block_release(&block->block);
        if (!written)
            return false;
        if (!notify_progress(trace->options.listener, done))
            return fail_stopped(error, "stopped; nothing was written");
    }
    return false;
}
