/* What calls of the CUDA runtime and driver have in common, declared here so that no CUDA header is needed. */
#ifndef TRACER_RUNTIME_ABI_H
#define TRACER_RUNTIME_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define API __attribute__((visibility("default")))

/* Another name for a call of this file. Many of the driver's calls are the runtime's in all but name. */
#define ALSO(name, call) extern API __typeof__(call)(name) __attribute__((alias(#call)))

/* The name that a call has under --default-stream per-thread. Stream 0 stays the legacy one, which orders more. */
#define ALSO_PER_THREAD(call, suffix) ALSO(call##_##suffix, call)

/* Makes `function` the `call` of one release's library. "@@" marks the one for programs that name no release. */
#define RELEASED(function, call, release) __asm__(".symver " #function ", " #call release)

/* The runtime and the driver number these alike. */
typedef enum status {
#define STATUS(code, number, runtime_name, driver_name, text) code = (number),
#include "tracer/runtime/statuses.def"
#undef STATUS
} status;

struct dim3 {
    uint32_t x, y, z;
};

struct channel_format {
    int bits[4];
    int kind;
};

struct extent {
    size_t width, height, depth;
};

struct pitched_pointer {
    char *start;
    size_t pitch, width, height;
};

enum { DRIVER_VERSION = 13000 };

#endif
