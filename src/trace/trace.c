/* Opening a trace of any format. */
#include "trace/read_ahead.h"

#include "trace/packed/packed.h"
#include "trace/recording.h"
#include "trace/sass/files.h"
#include "trace/sass/list.h"
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

static const struct format *const formats[] = {&packed_format, &tar_format, &kernel_format, &log_format, &list_format};

static bool fail_unrecognised(const char *name, struct line start, ww_error *error)
{
    if (start.text[strspn(start.text, " \t\r\n")] == '\0' && strlen(start.text) == start.length)
        return fail_at(error, name, 0, "the file is empty: nothing was traced");
    return fail_at(error, name, 0,
                   "not a trace: expected a packed trace, a tar file, or a command list, kernel's trace, Vortex log "
                   "or GVSOC log " READABLE_FORMS);
}

static const struct format *recognise(const struct span *file, ww_error *error)
{
    struct input *input = input_open_span(file, NULL, error);
    struct line start;
    const struct format *format = NULL;
    if (input && input_peek(input, &start, error)) {
        for (size_t i = 0; i < COUNT_OF(formats) && !format; i++)
            if (formats[i]->recognises(start.text, start.length))
                format = formats[i];
        if (!format)
            fail_unrecognised(file->name, start, error);
    }
    input_close(input);
    return format;
}

/* A path may go on past the name of an archive, to a folder inside it. */
static bool open_path(struct trace *trace, char *path, ww_error *error)
{
    struct stat status;
    const size_t length = strlen(path);
    trace->file = span_of_path(path);
    trace->inner_path = "";
    for (char *slash, *cut = NULL; stat(path, &status) != 0; cut = slash) {
        if (errno != ENOTDIR || !(slash = strrchr(path, '/')))
            return fail_errno(error, path);
        if (cut)
            *cut = '/';
        *slash = '\0';
        trace->inner_path = slash + 1;
    }
    if (S_ISDIR(status.st_mode))
        return folder_open(trace, error);
    const struct format *format = recognise(&trace->file, error);
    if (format && format != &tar_format && strlen(path) < length)
        return fail_at(error, path, 0, "is a file, not a folder");
    return format && format->open(trace, error);
}

static bool read_architecture(struct trace *trace, ww_error *error)
{
    const size_t index = launch_from(trace, 0);
    if (index == trace->commands.count)
        return fail_at(error, trace->file.name, 0, "no kernel is listed: nothing was traced");
    struct open_launch *first = launch_open_here(trace, index, error);
    if (!first)
        return false;
    trace->summary.architecture = first->launch.architecture;
    trace->summary.traced_model = first->launch.traced_model;
    launch_close_here(first);
    return true;
}

static bool reads_to_its_end(struct trace *trace, size_t index, ww_error *error)
{
    struct open_launch *launch = launch_open_here(trace, index, error);
    struct held_block *block;
    bool is_read = launch;
    while (is_read && (is_read = launch_read_here(launch, &block, error)) && block)
        block_release(&block->block);
    launch_close_here(launch);
    return is_read;
}

/* `list` has a line for each command, and for each unknown one. */
static void end_list_before(byte_array *list, size_t launch_number)
{
    for (size_t start = 0, end; start < list->count; start = end) {
        const char *line = list->items + start;
        end = (size_t)((const char *)rawmemchr(line, '\n') - list->items) + 1;
        if (strncmp(line, LIST_LAUNCH "\n", strlen(LIST_LAUNCH "\n")) == 0 && launch_number-- == 0)
            list->count = start;
    }
}

static bool drop_cut_kernels(struct trace *trace, ww_error *error)
{
    size_t index = launch_from(trace, 0);
    while (index < trace->commands.count && reads_to_its_end(trace, index, error))
        index = launch_from(trace, index + 1);
    if (index == trace->commands.count)
        return true;
    const uint32_t whole = trace->commands.items[index].launch_number;
    if (!whole)
        return false;
    notify_warning(trace->options.listener, "%s; only the launches up to number %u are kept", error->message, whole);
    trace->summary.command_count = trace->commands.count = index;
    trace->summary.launch_count = whole;
    end_list_before(&trace->list, whole);
    return true;
}

struct trace *trace_open(const char *path, const struct trace_options *options, ww_error *error)
{
    struct trace *trace = calloc(1, sizeof *trace);
    char *own_path = trace ? arena_copy(&trace->arena, path, strlen(path)) : NULL;
    if (!own_path)
        return free(trace), fail_memory(error), NULL;
    if (options)
        trace->options = *options;
    trace->options.may_be_cut |= trace->options.drops_cut_kernels;
    trace->builder.store = &trace->store;
    trace->store.spill.abandoned = &trace->abandoned;
    if (!open_path(trace, own_path, error) || !read_architecture(trace, error) ||
        (trace->options.drops_cut_kernels && !drop_cut_kernels(trace, error)))
        return trace_close(trace), NULL;
    if (trace->options.read_ahead)
        trace->ahead = read_ahead_start(trace);
    return trace;
}

void trace_close(struct trace *trace)
{
    if (!trace)
        return;
    read_ahead_stop(trace->ahead);
    if (trace->state)
        trace->reader->close(trace->state);
    builder_free(&trace->builder);
    sharing_free(&trace->store.sharing);
    spill_close(&trace->store.spill);
    codes_free(&trace->codes);
    array_free(&trace->commands);
    array_free(&trace->list);
    arena_free(&trace->arena);
    free(trace);
}

bool trace_add_command(struct trace *trace, struct trace_command command, ww_error *error)
{
    if (trace->commands.count == MOST_COMMANDS)
        return fail(error, "there are more than the limit of %d copies and launches; split the trace", MOST_COMMANDS);
    if (!array_push(&trace->commands, (struct listed_command){command, (uint32_t)trace->summary.launch_count}))
        return fail_memory(error);
    trace->summary.command_count++;
    trace->summary.launch_count += command.kind == COMMAND_LAUNCH;
    return true;
}

bool trace_is_incomplete(const struct trace *trace)
{
    return trace->incomplete_launches;
}

size_t launch_from(const struct trace *trace, size_t index)
{
    while (index < trace->commands.count && trace->commands.items[index].command.kind != COMMAND_LAUNCH)
        index++;
    return index;
}

double trace_progress(const struct trace *trace, size_t index, double share)
{
    return (trace->commands.items[index].launch_number + share) / (double)trace->summary.launch_count;
}

const struct trace_summary *trace_summary(const struct trace *trace)
{
    return &trace->summary;
}

struct trace_command trace_command_at(const struct trace *trace, size_t index)
{
    return trace->commands.items[index].command;
}

bool trace_identity(struct trace *trace, char identity[TRACE_IDENTITY_BYTES], ww_error *error)
{
    uint64_t hash = 0;
    read_ahead_pause(trace->ahead);
    const bool hashed =
        trace->reader->hash ? trace->reader->hash(trace, &hash, error) : span_hash(&trace->file, &hash, error);
    read_ahead_resume(trace->ahead);
    snprintf(identity, TRACE_IDENTITY_BYTES, "%016" PRIx64, hash);
    return hashed;
}
