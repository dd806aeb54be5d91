/* The one device, as the model describes it. */
#ifndef TRACER_RUNTIME_DEVICE_H
#define TRACER_RUNTIME_DEVICE_H

#include "tracer/runtime/tracing.h"

enum {
    MOST_BLOCK_THREADS = 1024,
    MOST_BLOCK_DEPTH = 64,
    MOST_GRID_WIDTH = INT32_MAX,
    MOST_GRID_HEIGHT = 65535,      /* and depth */
    USUAL_SHARED_BYTES = 48 << 10, /* what a block may have without asking for more */
    FIRST_WITH_CLUSTERS = 90,
};

/* What a block may have by asking. */
uint32_t device_most_shared_bytes(void);

#endif
