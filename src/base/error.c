/* Reporting errors and warnings to the library's caller. */
#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

const char *ww_version(void)
{
    return WW_VERSION;
}

void error_describe(ww_error *error, const char *file, uint64_t line, const char *format, ...)
{
    const int cause = errno;
    ww_error made = {0}; /* a copy, so that the old message may be an argument */
    if (file && line)
        snprintf(made.message, sizeof made.message, "%.700s:%" PRIu64 ": ", file, line);
    else if (file)
        snprintf(made.message, sizeof made.message, "%.700s: ", file);

    const size_t used = strlen(made.message);
    va_list arguments;
    va_start(arguments, format);
    errno = cause;
    vsnprintf(made.message + used, sizeof made.message - used, format, arguments);
    va_end(arguments);
    memcpy(error->message, made.message, sizeof made.message);
}

void notify_warning(const ww_listener *listener, const char *format, ...)
{
    if (!listener || !listener->warn)
        return;
    ww_error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    listener->warn(listener->context, warning.message);
}

bool notify_progress(const ww_listener *listener, double done)
{
    return !listener || !listener->progress || listener->progress(listener->context, done);
}
