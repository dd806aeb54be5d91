/* Writes any SASS trace as a folder of plain grouped text. */
#include <warpwatt/trace.h>

#include "base/file.h"
#include "base/text.h"
#include "trace/convert.h"
#include "trace/sass/grouped.h"
#include "trace/sass/list.h"
#include "trace/sass/spelling.h"
#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define KERNEL_NAME "kernel-%zu.traceg"

enum { FLUSH_BYTES = 1 << 16 };

/* Files are numbered by launch from 1. File 0 is the list, which is written last. */
struct unpacker {
    struct trace *trace;
    const char *folder;
    size_t kernels_written;
    char path[PATH_MAX];
    FILE *stream; /* of a kernel */
    byte_array text;
    struct speller *speller;
};

static const char *path_of(struct unpacker *unpacker, size_t number)
{
    snprintf(unpacker->path, sizeof unpacker->path, number ? "%s/" KERNEL_NAME : "%s/kernelslist.g", unpacker->folder,
             number);
    return unpacker->path;
}

static bool flush_past(struct unpacker *unpacker, size_t most_bytes, ww_error *error)
{
    const size_t count = unpacker->text.count;
    if (count <= most_bytes)
        return true;
    unpacker->text.count = 0;
    return fwrite(unpacker->text.items, 1, count, unpacker->stream) == count || fail_errno(error, unpacker->path);
}

static bool write_warp(struct unpacker *unpacker, struct held_block *block, uint32_t warp, ww_error *error)
{
    if (!grouped_begin_warp(&unpacker->text, warp, block->warps[warp].line_count))
        return fail_memory(error);
    for (struct segment segment;
         flush_past(unpacker, FLUSH_BYTES, error) && block_next_segment(block, warp, &segment, error);) {
        if (!segment.step_count)
            return true;
        if (!speller_write(unpacker->speller, &segment, block->block.id, warp, &unpacker->text, error))
            return false;
    }
    return false;
}

static bool write_block(void *context, struct held_block *block, ww_error *error)
{
    struct unpacker *unpacker = context;
    if (!grouped_begin_block(&unpacker->text, &block->place))
        return fail_memory(error);
    for (uint32_t warp = 0; warp < block->block.warp_count; warp++)
        if (block->warps[warp].is_listed && !write_warp(unpacker, block, warp, error))
            return false;
    return (grouped_end_block(&unpacker->text) || fail_memory(error)) && flush_past(unpacker, FLUSH_BYTES, error);
}

/* Accel-Sim takes the first line that starts with '#' as the header's end, so there has to be one. */
static bool write_header(struct unpacker *unpacker, const byte_array *header, ww_error *error)
{
    const char *ending = strstr(header->items, "\n#") ? "" : "#traces format\n\n";
    return (bytes_append(&unpacker->text, header->items, header->count) &&
            bytes_append(&unpacker->text, ending, strlen(ending))) ||
           fail_memory(error);
}

/* Like a ww_file, but without its wait for the disk, which is too long for each of many small kernels. */
static bool write_draft(struct unpacker *unpacker, struct open_launch *launch, ww_error *error)
{
    char draft[PATH_MAX + 8];
    snprintf(draft, sizeof draft, "%s.part", path_of(unpacker, unpacker->kernels_written + 1));
    if (!(unpacker->stream = fopen(draft, "wxe")))
        return fail_errno(error, draft);
    bool written = write_header(unpacker, &launch->header, error) &&
                   convert_blocks(launch, write_block, unpacker, error) && flush_past(unpacker, 0, error);
    if ((fclose(unpacker->stream) != 0 && written) || (written && rename(draft, unpacker->path) != 0))
        written = fail_errno(error, unpacker->path);
    if (!written)
        unlink(draft);
    return written;
}

static bool write_kernel(struct unpacker *unpacker, size_t index, ww_error *error)
{
    struct open_launch *launch = launch_open_here(unpacker->trace, index, error);
    unpacker->speller = launch ? speller_create(launch->dialect, launch->code, error) : NULL;
    const bool written = unpacker->speller && write_draft(unpacker, launch, error);
    speller_free(unpacker->speller);
    launch_close_here(launch);
    unpacker->kernels_written += written;
    return written;
}

/* The list appears once the kernels are on the disk. */
static bool write_list(struct unpacker *unpacker, ww_error *error)
{
    struct output_file *file = output_file_create(path_of(unpacker, 0), error);
    if (!file)
        return false;
    FILE *stream = output_file_stream(file);
    if (syncfs(fileno(stream)) != 0)
        return fail_errno(error, unpacker->folder), output_file_discard(file), false;
    size_t number = 0;
    for (struct text_lines lines = text_lines(unpacker->trace->list.items); text_next_line(&lines);)
        if (strncmp(lines.start, LIST_LAUNCH "\n", strlen(LIST_LAUNCH "\n")) == 0)
            fprintf(stream, KERNEL_NAME "\n", ++number);
        else
            fprintf(stream, "%.*s\n", (int)lines.length, lines.start);
    return output_file_keep(file, error);
}

static bool write_files(struct unpacker *unpacker, ww_error *error)
{
    const struct trace *trace = unpacker->trace;
    struct stat status;
    for (size_t number = 0; number <= trace->summary.launch_count; number++)
        if (lstat(path_of(unpacker, number), &status) == 0)
            return fail_at(error, unpacker->path, 0, "this file exists already; unpack into another folder");
    for (size_t i = launch_from(trace, 0); i < trace->commands.count; i = launch_from(trace, i + 1))
        if (!write_kernel(unpacker, i, error))
            return false;
    return write_list(unpacker, error);
}

bool ww_trace_unpack(const char *trace_path, const char *folder, const ww_listener *listener, ww_error *error)
{
    struct unpacker unpacker = {.trace = convert_open(trace_path, (struct trace_options){.listener = listener}, error),
                                .folder = folder};
    if (!unpacker.trace)
        return false;
    const bool made_folder = mkdir(folder, 0777) == 0;
    const bool written = (made_folder || errno == EEXIST || fail_errno(error, folder)) && write_files(&unpacker, error);
    for (size_t number = 1; !written && number <= unpacker.kernels_written; number++)
        unlink(path_of(&unpacker, number));
    if (!written && made_folder)
        rmdir(folder);
    trace_close(unpacker.trace);
    array_free(&unpacker.text);
    return written;
}
