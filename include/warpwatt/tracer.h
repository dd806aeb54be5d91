/* Traces made from machine code: by running a CUDA program on the CPU, or by joining a captured trace to a listing. */
#ifndef WARPWATT_TRACER_H
#define WARPWATT_TRACER_H

#include <warpwatt/common.h>

/* The library that stands in for NVIDIA's. It is installed in PREFIX/lib/warpwatt. */
#define WW_STAND_IN_NAME "libwarpwatt-cuda.so"

typedef struct ww_tracer_options {
    const char *program;  /* a .cu file, or a program that was built with -cudart shared */
    const char *output;   /* the packed trace, which appears whole or not at all */
    const char *stand_in; /* the path of that library */
    const char *model;    /* a built-in name or a file; NULL lets the program's architecture choose, or else a100 */
    const char *kernels;  /* the launches to trace, as in "1,4-9,gemm"; the others only run. NULL traces all. */
    const char *const *arguments; /* the program's, after its name */
    size_t argument_count;
    const char *const *nvcc_options; /* each is split into words as by a shell */
    size_t nvcc_option_count;
    const ww_listener *listener; /* its progress is always 0 */
} ww_tracer_options;

/* Runs the program, with the caller's standard streams. `exit_status` is the program's, as a shell gives it, or 0 if it
 * did not run to its own end. A program that fails can still leave a trace, and that is a success. */
WW_API bool ww_trace_program(const ww_tracer_options *options, int *exit_status, ww_error *error);

/* Like ww_trace_pack(), and adds what `nvdisasm -c -gi -hex` says of each instruction, with the source that it names.
 */
WW_API bool ww_trace_pack_listed(const char *trace_path, const char *listing_path, const char *packed_path,
                                 const ww_listener *listener, ww_error *error);

#endif
