/* Writes any SASS trace as one packed file. */
#include <warpwatt/trace.h>

#include "base/file.h"
#include "trace/convert.h"
#include "trace/packed/packer.h"
#include <sys/stat.h>

static bool write_block(void *encoder, struct held_block *block, ww_error *error)
{
    return encode_block(encoder, block, error);
}

static bool write_launch(struct packer *packer, struct trace *trace, size_t index, ww_error *error)
{
    struct open_launch *launch = launch_open_here(trace, index, error);
    const bool written = launch && packer_begin_launch(packer, &launch->launch, &launch->header, error) &&
                         convert_blocks(launch, write_block, &packer->encoder, error) &&
                         packer_end_launch(packer, error);
    launch_close_here(launch);
    return written;
}

static bool write_launches(struct packer *packer, struct trace *trace, ww_error *error)
{
    for (size_t i = launch_from(trace, 0); i < trace->commands.count; i = launch_from(trace, i + 1))
        if (!write_launch(packer, trace, i, error))
            return false;
    return true;
}

/* A slip such as `pack kernel-1.traceg -o kernel-1.traceg` must not cost anyone a file. */
bool convert_check_replaceable(const char *path, ww_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    char magic[PACKED_MAGIC_BYTES] = "";
    struct span file = span_of_path(path);
    if (!span_open(&file, &file, error))
        return false;
    const bool is_packed =
        span_read(&file, 0, magic, sizeof magic, error) && packed_format.recognises(magic, sizeof magic);
    span_close(&file);
    return is_packed ||
           fail_at(error, path, 0, "this file exists and is not a packed trace; choose another name, or remove it");
}

bool convert_pack(const char *trace_path, const char *packed_path, const struct code_editor *editor,
                  struct trace_options options, ww_error *error)
{
    if (!convert_check_replaceable(packed_path, error))
        return false;
    struct trace *trace = convert_open(trace_path, options, error);
    struct output_file *file = trace ? output_file_create(packed_path, error) : NULL;
    if (!file)
        return trace_close(trace), false;
    struct packer packer = {.writer = {.stream = output_file_stream(file), .name = packed_path}};
    frame_writer_start(&packer.writer);
    const bool written = write_launches(&packer, trace, error) &&
                         (!editor || editor->edit(editor->context, trace, error)) &&
                         packer_finish(&packer, &trace->list, &trace->codes, error);
    packer_free(&packer);
    trace_close(trace);
    if (!written)
        output_file_discard(file);
    return written && output_file_keep(file, error);
}

bool ww_trace_pack(const char *trace_path, const char *packed_path, const ww_listener *listener, ww_error *error)
{
    return convert_pack(trace_path, packed_path, NULL, (struct trace_options){.listener = listener}, error);
}

bool ww_trace_pack_whole_kernels(const char *trace_path, const char *packed_path, const ww_listener *listener,
                                 ww_error *error)
{
    const struct trace_options options = {.listener = listener, .drops_cut_kernels = true};
    return convert_pack(trace_path, packed_path, NULL, options, error);
}
