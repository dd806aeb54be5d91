/* The values of a call's options, and the options that several commands share. */
#include "cli/parse.h"

#include "base/file.h"
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <warpwatt/run.h>

enum { MOST_THREADS = 1024, MOST_REPEATS = 100000000 };

struct words option_values(const struct call *call, const char *name)
{
    for (size_t i = 0; i < option_count(call->command); i++)
        if (strcmp(call->command->options[i].name, name) == 0)
            return call->values[i];
    return (struct words){0};
}

bool option_given(const struct call *call, const char *name)
{
    return option_values(call, name).count > 0;
}

const char *option_text(const struct call *call, const char *name)
{
    const struct words values = option_values(call, name);
    return values.count ? values.items[values.count - 1] : NULL;
}

uint64_t option_integer(const struct call *call, const char *name, uint64_t least, uint64_t most, uint64_t otherwise)
{
    const char *text = option_text(call, name);
    if (!text)
        return otherwise;
    char *end;
    errno = 0;
    const uint64_t value = strtoull(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value < least || value > most)
        usage_error(call->command, "--%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", name, least,
                    most, text);
    return value;
}

double option_real(const struct call *call, const char *name, double least, double most, double otherwise)
{
    const char *text = option_text(call, name);
    if (!text)
        return otherwise;
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        usage_error(call->command, "--%s needs a number from %g to %g, not '%s'", name, least, most, text);
    return value;
}

const char *option_database(const struct call *call)
{
    const char *path = option_text(call, "db");
    if (path && !*path)
        usage_error(call->command, "--db needs a file name");
    return path ? path : "warpwatt.db";
}

uint32_t option_threads(const struct call *call)
{
    cpu_set_t usable;
    const int cores = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    return (uint32_t)option_integer(call, "threads", 1, MOST_THREADS, (uint64_t)cores);
}

ww_plugins option_plugins(const struct call *call)
{
    const struct words paths = option_values(call, "plugin");
    return (ww_plugins){paths.items, paths.count};
}

uint32_t option_repeat(const struct call *call)
{
    return (uint32_t)option_integer(call, "repeat", 1, MOST_REPEATS, 1);
}

double option_tolerance(const struct call *call)
{
    return option_real(call, "tolerance", 0, WW_MOST_TOLERANCE_PERCENT, 0);
}

uint64_t option_interval(const struct call *call)
{
    const char *text = option_text(call, "interval");
    if (text && strcmp(text, "kernel") == 0)
        return WW_INTERVAL_KERNEL;
    return option_integer(call, "interval", 1, INT64_MAX, 0);
}

void option_require(const struct call *call, const char *name, const char *needed)
{
    if (option_given(call, name) && !option_given(call, needed))
        usage_error(call->command, "--%s needs --%s", name, needed);
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static bool is_among(const char *path, struct words files)
{
    for (size_t i = 0; i < files.count; i++)
        if (same_file(path, files.items[i]))
            return true;
    return false;
}

static bool is_input(const struct call *call, const char *path)
{
    for (size_t i = 0; i < option_count(call->command); i++) {
        const struct command_option *option = &call->command->options[i];
        if (option->value && strcmp(option->value, "FILE") == 0 && strcmp(option->name, "output") != 0 &&
            is_among(path, call->values[i]))
            return true;
    }
    return is_among(path, call->operands);
}

bool call_output(struct call *call, ww_output *output, ww_error *error)
{
    const char *path = option_text(call, "output"), *format = option_text(call, "format");
    if (!format)
        format = path && strrchr(path, '.') ? strrchr(path, '.') + 1 : "table";
    *output = (ww_output){stdout, WW_FORMAT_TABLE};
    if (strcasecmp(format, "csv") == 0)
        output->format = WW_FORMAT_CSV;
    if (strcasecmp(format, "json") == 0)
        output->format = WW_FORMAT_JSON;
    if (!path || strcmp(path, "-") == 0)
        return true;

    if (same_file(path, option_database(call)))
        return command_fail(error, "%s: this is the results database; choose another file for the output", path);
    if (is_input(call, path))
        return command_fail(error, "%s: the command reads this file; choose another for the output", path);
    terminal_stop_listener(); /* so that Ctrl-C leaves no draft behind */
    call->output_file = output_file_create(path, error);
    if (call->output_file)
        output->stream = output_file_stream(call->output_file);
    return call->output_file;
}
