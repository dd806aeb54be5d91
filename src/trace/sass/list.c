/* The command list: copies from the host, and the files of kernels, in order. */
#include "trace/sass/list.h"

#include "base/text.h"
#include "trace/sass/scanner.h"
#include <inttypes.h>
#include <limits.h>
#include <strings.h>

/* Lists get edited, in spreadsheets too, so any of these may stand around a field. */
#define SEPARATORS ",;|\" \t\xc2\xa0"
#define COPY "MemcpyHtoD"

enum { MOST_WARNINGS = 5, MOST_SHOWN = 60 };

struct list_parser {
    struct trace *trace;
    const char *file;
    struct text_lines lines;
    struct intern_table unknown_commands;
};

static bool starts_with(const char *text, const char *start)
{
    return strncasecmp(text, start, strlen(start)) == 0;
}

static bool is_copy(const char *line)
{
    return starts_with(line, COPY) && strchr(SEPARATORS, line[strlen(COPY)]);
}

/* A title such as "Kernels of run 3" is no file's name, but a name need not start as the tracer's do. */
static bool is_launch(const char *line)
{
    return strcasestr(line, ".trace") || (starts_with(line, "kernel") && !strpbrk(line, SEPARATORS));
}

/* The current line, less what stands around it. False if it is too long. */
static bool copy_line(const struct text_lines *lines, char line[PATH_MAX])
{
    const char *start = lines->start, *end = start + lines->length;
    while (start < end && strchr(",;\" \t", *start))
        start++;
    while (start < end && strchr(",;\" \t", end[-1]))
        end--;
    *(char *)mempcpy(line, start, min_u64((uint64_t)(end - start), PATH_MAX - 1)) = '\0';
    return end - start < PATH_MAX;
}

bool list_recognises(const char *start, size_t length)
{
    char line[PATH_MAX];
    for (struct text_lines lines = text_lines(start); strlen(start) == length && text_next_line(&lines);)
        if (copy_line(&lines, line) && (is_copy(line) || (is_launch(line) && *line != '#')))
            return true;
    return false;
}

/* Whether a comma or the like, and three more digits, follow. */
static bool continues_in_thousands(const char *at)
{
    return *at && strspn(at + strspn(at, SEPARATORS), "0123456789") == 3;
}

/* Forks add fields after the length. */
static bool parse_copy(const char *line, struct trace_command *copy, ww_error *error)
{
    const char *at = line + strlen(COPY);
    at += strspn(at, SEPARATORS);
    const char *digits = at + (starts_with(at, "0x") ? 2 : 0);
    at = take_hex_digits(digits, &copy->address);
    const size_t gap = strspn(at, SEPARATORS);
    if (at == digits || at - digits > 16 || !gap || !(at = take_decimal_digits(at + gap, &copy->bytes)) ||
        !strchr(SEPARATORS, *at) || continues_in_thousands(at))
        return fail(error, "a copy needs an address in hex and a count of bytes, as in " COPY ",0x7f0000001000,4096");
    return copy->bytes <= UINT64_MAX - copy->address || fail(error, "the copy runs past the end of the address space");
}

static void warn_of_unknown(struct list_parser *parser, const char *line)
{
    struct intern_table *seen = &parser->unknown_commands;
    const size_t count = seen->keys.count, length = min_u64(strcspn(line, ",;\t"), MOST_SHOWN);
    if (count < MOST_WARNINGS && intern(seen, line, length) == count)
        notify_warning(parser->trace->options.listener, "%s:%" PRIu64 ": skipped the unknown command \"%.*s\"",
                       parser->file, parser->lines.number, (int)length, line);
}

static bool parse_line(struct list_parser *parser, kernel_finder *find_kernel, void *context, ww_error *error)
{
    char text[PATH_MAX];
    const char *line = text;
    struct trace *trace = parser->trace;
    struct trace_command command = {.kind = COMMAND_COPY};
    if (!copy_line(&parser->lines, text))
        return fail(error, "the line is longer than the limit of %d bytes", PATH_MAX - 1);
    if (!*line || *line == '#')
        return true;
    if (is_copy(line)) {
        if (!parse_copy(line, &command, error) || !trace_add_command(trace, command, error))
            return false;
    } else if (is_launch(line)) {
        command.kind = COMMAND_LAUNCH;
        if (!trace_add_command(trace, command, error) || (find_kernel && !find_kernel(context, line, error)))
            return false;
        line = LIST_LAUNCH;
    } else {
        warn_of_unknown(parser, line);
    }
    return !trace->options.keeps_notes || bytes_append_line(&trace->list, line, strlen(line)) || fail_memory(error);
}

bool list_parse(struct trace *trace, const char *text, const char *file, kernel_finder *find_kernel, void *context,
                ww_error *error)
{
    struct list_parser parser = {.trace = trace, .file = file, .lines = text_lines(text)};
    bool parsed = true;
    while (parsed && text_next_line(&parser.lines))
        parsed = parse_line(&parser, find_kernel, context, error);
    intern_free(&parser.unknown_commands);
    return parsed || fail_again_at(error, file, parser.lines.number, "%s", error->message);
}
