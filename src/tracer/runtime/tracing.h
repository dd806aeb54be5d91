/* What the whole stand-in shares: its job, its lock, the trace, and the way to stop the program.
 *
 * NVIDIA's interface has no handle to keep state in, so unlike libwarpwatt this library has static state. */
#ifndef TRACER_RUNTIME_TRACING_H
#define TRACER_RUNTIME_TRACING_H

#include "base/array.h"
#include "base/numbers.h"
#include "tracer/capture.h"
#include "tracer/job.h"
#include "tracer/runtime/abi.h"
#include "tracer/tools.h"

/* Starts each call that uses static state. It holds the lock until the call returns, and may be nested. */
#define ENTER() __attribute__((cleanup(tracing_leave), unused)) const bool entered = tracing_enter()
bool tracing_enter(void);
void tracing_leave(const bool *entered);

const struct job *tracing_job(void);

/* A new folder, which goes when the program has ended. */
struct path tracing_scratch_folder(void);

/* Ends the program, and has `warpwatt trace` say why. */
PRINTF_LIKE(1) _Noreturn void stop(const char *format, ...);
void stop_unless(bool succeeded, const ww_error *error);
void need_memory(bool got);
void *new_zeroed(size_t bytes);

/* Is printed when the program has ended. */
PRINTF_LIKE(1) void warn(const char *format, ...);

/* Returns a failure, which cudaGetLastError() then gives too. */
status refuse(status failure);

/* Whether --kernels chooses the launch at this position, from 1. */
bool tracing_traces(uint64_t position, const char *kernel, const char *range);
struct capture *tracing_capture(void);
void tracing_note_copy(uint64_t address, uint64_t bytes);

/* As on a GPU, what kernels print appears when the host next waits for one. */
void tracing_print(void *context, const char *text, size_t length);
void tracing_flush_printed(void);

#endif
