/* Reporting errors and warnings to the library's caller. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <warpwatt/common.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))

/* `file` may be NULL, and `line` 0. The code stays as it is. */
PRINTF_LIKE(4) void error_describe(ww_error *error, const char *file, uint64_t line, const char *format, ...);

static inline bool failed(void)
{
    return false;
}

static inline bool failed_as(ww_error *error, ww_error_code code)
{
    error->code = code;
    return false;
}

/* Each of these is false, so that a function can end with `return fail(error, ...)`. */
#define fail_as(code, error, file, line, ...) (error_describe(error, file, line, __VA_ARGS__), failed_as(error, code))
#define fail_at(error, file, line, ...) fail_as(WW_ERROR_INPUT, error, file, line, __VA_ARGS__)
#define fail(error, ...) fail_at(error, NULL, 0, __VA_ARGS__)
#define fail_memory(error) fail_as(WW_ERROR_MEMORY, error, NULL, 0, "out of memory")
#define fail_errno(error, file) fail_as(WW_ERROR_SYSTEM, error, file, 0, "%m")
#define fail_stopped(error, ...) fail_as(WW_ERROR_STOPPED, error, NULL, 0, __VA_ARGS__)

/* The same for an error that is set already, and whose message is among the arguments. It keeps its code. */
#define fail_again_at(error, file, line, ...) fail_as((error)->code, error, file, line, __VA_ARGS__)

/* The same as a statement. */
#define error_set(...) (void)fail_at(__VA_ARGS__)

PRINTF_LIKE(2) void notify_warning(const ww_listener *listener, const char *format, ...);

/* False if the listener asks to stop. */
bool notify_progress(const ww_listener *listener, double done);

#endif
