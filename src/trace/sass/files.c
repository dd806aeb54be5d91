/* A trace as the tracer leaves it: a file for each kernel, and a list of them. */
#include "trace/sass/files.h"

#include "trace/sass/crew.h"
#include "trace/sass/folder.h"
#include "trace/sass/kernel.h"
#include "trace/sass/list.h"
#include <limits.h>
#include <xxhash.h>

enum { LINE_CACHE_BYTES = 8 << 20 };

struct kernel_file {
    struct span span;
    uint64_t hash; /* 0 until the file has been read to its end */
    bool is_missing;
};

struct files {
    struct trace *trace;
    struct folder folder;
    const char *list_path;
    ARRAY(struct kernel_file) kernels;
    struct line_cache cache;
    struct crew *crew; /* may be NULL */
    ww_error cut;      /* why the launch after the last kernel, if there is one, cannot be opened */
};

/* Adds to an error in the launch with this number how to keep the launches before it. */
static bool fail_with_way_out(const struct trace *trace, size_t number, ww_error *error)
{
    return number && !trace->options.may_be_cut &&
           fail_again_at(error, NULL, 0, "%s (--keep-whole-kernels keeps the launches up to number %zu)",
                         error->message, number);
}

static bool open_file(struct open_launch *launch, uint32_t number, ww_error *error)
{
    struct files *files = launch->trace->state;
    if (number == files->kernels.count)
        return *error = files->cut, false;
    struct kernel_file *file = &files->kernels.items[number];
    if (file->is_missing)
        return fail_at(error, files->list_path, 0, "cannot find %.400s, plain or compressed", file->span.name);
    return kernel_open(launch, &file->span, file->hash ? NULL : &file->hash, &files->cache, files->crew, error);
}

static bool open_launch(struct open_launch *launch, uint32_t number, ww_error *error)
{
    return open_file(launch, number, error) || fail_with_way_out(launch->trace, number, error);
}

static bool next_block(struct open_launch *launch, struct held_block **block, ww_error *error)
{
    const struct trace *trace = launch->trace;
    return kernel_next_block(launch, block, error) ||
           fail_with_way_out(trace, trace->commands.items[launch->index].launch_number, error);
}

static bool hash_files(struct trace *trace, uint64_t *hash, ww_error *error)
{
    struct files *files = trace->state;
    for (size_t i = 0; i < trace->commands.count; i++) {
        const struct listed_command *listed = &trace->commands.items[i];
        uint64_t words[] = {listed->command.kind, listed->command.address, listed->command.bytes};
        if (listed->command.kind == COMMAND_LAUNCH && listed->launch_number < files->kernels.count) {
            struct kernel_file *file = &files->kernels.items[listed->launch_number];
            if (!file->hash && !file->is_missing && !span_hash(&file->span, &words[1], error))
                return false;
            words[1] = file->hash = file->hash ? file->hash : words[1];
        }
        *hash = XXH3_64bits_withSeed(words, sizeof words, *hash);
    }
    return true;
}

static void close_files(void *state)
{
    struct files *files = state;
    folder_free(&files->folder);
    crew_free(files->crew);
    line_cache_free(&files->cache);
    array_free(&files->kernels);
    free(files);
}

static struct files *start(struct trace *trace, ww_error *error)
{
    static const struct reader reader = {open_launch, next_block, kernel_close, hash_files, close_files};
    struct files *files = calloc(1, sizeof *files);
    if (!files)
        return fail_memory(error), NULL;
    files->trace = trace;
    files->cache.codes = &trace->codes;
    files->cache.sharing = &trace->store.sharing;
    files->cache.keeps_notes = trace->options.keeps_notes;
    files->cache.most_bytes = LINE_CACHE_BYTES;
    files->crew = trace->options.keeps_notes ? NULL : crew_create(trace, trace->options.threads);
    trace->reader = &reader;
    return trace->state = files;
}

static bool add_file(struct files *files, struct span span, ww_error *error)
{
    span.name = arena_copy(&files->trace->arena, span.name, strlen(span.name));
    return (span.name && array_push(&files->kernels, (struct kernel_file){.span = span})) || fail_memory(error);
}

static bool cut_ending(char *path, const char *ending)
{
    const size_t length = strlen(path), cut = strlen(ending);
    if (length < cut || strcmp(path + length - cut, ending) != 0)
        return false;
    path[length - cut] = '\0';
    return true;
}

/* Whether an error in the list is put off until a launch that it concerns is opened. */
static bool may_defer(const struct files *files)
{
    return files->kernels.count && (files->trace->options.may_be_cut || files->trace->options.is_selective);
}

/* Users compress or unpack the files, and leave the list as it was. */
static bool find_kernel(void *context, const char *name, ww_error *error)
{
    static const char *const endings[] = {"", ".xz", ".zst", ".gz"};
    struct files *files = context;
    char stem[2 * PATH_MAX], path[sizeof stem + 8];
    struct span span;
    const int folder_length = *name == '/' ? 0 : (int)(basename(files->list_path) - files->list_path);
    snprintf(stem, sizeof stem, "%.*s%s", folder_length, files->list_path, name + (strncmp(name, "./", 2) ? 0 : 2));
    if (folder_find(&files->folder, stem, &span))
        return add_file(files, span, error);

    for (size_t i = 1; i < COUNT_OF(endings) && !cut_ending(stem, endings[i]);)
        i++;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        snprintf(path, sizeof path, "%s%s", stem, endings[i]);
        if (folder_find(&files->folder, path, &span))
            return add_file(files, span, error);
    }
    if (may_defer(files))
        return add_file(files, span_of_path(name), error) &&
               (files->kernels.items[files->kernels.count - 1].is_missing = true);
    return fail(error, "cannot find %.400s, plain or compressed; copy it beside the list, or remove this line", name);
}

static bool read_whole(struct input *input, byte_array *text, ww_error *error)
{
    for (struct line line; input_read_line(input, &line, error);) {
        if (!line.text)
            return bytes_append(text, "", 1) || fail_memory(error);
        if (memchr(line.text, '\0', line.length))
            return fail_input(error, input, "the list is not plain text; save it as UTF-8");
        if (text->count + line.length >= MOST_LIST_BYTES)
            return fail_input(error, input, "the list is longer than the limit of %d MiB", MOST_LIST_BYTES >> 20);
        if (!bytes_append_line(text, line.text, line.length))
            return fail_memory(error);
    }
    return false;
}

static bool defer_error(struct files *files, ww_error *error)
{
    struct trace *trace = files->trace;
    files->cut = *error;
    if (!may_defer(files))
        return fail_with_way_out(trace, files->kernels.count, error);
    return trace->summary.launch_count > files->kernels.count ||
           trace_add_command(trace, (struct trace_command){.kind = COMMAND_LAUNCH}, error);
}

static bool read_list(struct files *files, const char *path, ww_error *error)
{
    struct span span;
    if (!folder_find(&files->folder, path, &span))
        return files->folder.is_archive ? fail_at(error, path, 0, "the tar file has no such list")
                                        : fail_errno(error, path);
    byte_array text = {0};
    struct input *input = input_open_span(&span, NULL, error);
    files->list_path = arena_copy(&files->trace->arena, path, strlen(path));
    const bool read =
        input && (files->list_path || fail_memory(error)) && read_whole(input, &text, error) &&
        (list_parse(files->trace, text.items, path, find_kernel, files, error) || defer_error(files, error)) &&
        (files->kernels.count || fail_at(error, path, 0, "no kernel is listed: nothing was traced"));
    input_close(input);
    array_free(&text);
    return read;
}

static bool read_chosen_list(struct files *files, ww_error *error)
{
    char *path = folder_choose_list(&files->folder, files->trace->file.name, files->trace->options.listener, error);
    const bool read = path && read_list(files, path, error);
    free(path);
    return read;
}

bool folder_open(struct trace *trace, ww_error *error)
{
    struct files *files = start(trace, error);
    return files && read_chosen_list(files, error);
}

static bool open_tar(struct trace *trace, ww_error *error)
{
    struct files *files = start(trace, error);
    if (!files)
        return false;
    char path[PATH_MAX];
    const char *name = basename(trace->inner_path);
    const bool names_list = strncmp(name, LIST_NAME, strlen(LIST_NAME)) == 0;
    snprintf(path, sizeof path, "%.*s", names_list ? (int)(name - trace->inner_path) : PATH_MAX - 1, trace->inner_path);
    if (!folder_read_tar(&files->folder, &trace->file, path, error)) {
        if (!files->folder.members.count)
            return false;
        if (!trace->options.may_be_cut && !trace->options.is_selective)
            return fail_again_at(error, NULL, 0, "%s (--keep-whole-kernels keeps what is whole)", error->message);
        notify_warning(trace->options.listener, "%s", error->message);
    }
    snprintf(path, sizeof path, "%s/%s", trace->file.name, trace->inner_path);
    return names_list ? read_list(files, path, error) : read_chosen_list(files, error);
}

static bool open_list(struct trace *trace, ww_error *error)
{
    struct files *files = start(trace, error);
    return files && read_list(files, trace->file.name, error);
}

static bool recognises_kernel(const char *text, size_t length)
{
    (void)length;
    text += strspn(text, " \t\r\n");
    return (*text == '-' || *text == '#') && (strcasestr(text, "-kernel name") || strcasestr(text, "-grid dim"));
}

static bool open_kernel(struct trace *trace, ww_error *error)
{
    struct files *files = start(trace, error);
    return files && list_parse(trace, LIST_LAUNCH, trace->file.name, NULL, NULL, error) &&
           add_file(files, trace->file, error);
}

const struct format kernel_format = {recognises_kernel, open_kernel};
const struct format list_format = {list_recognises, open_list};
const struct format tar_format = {tar_recognises, open_tar};
