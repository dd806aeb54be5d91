/* Checks a launch as a GPU would, and runs it. */
#ifndef TRACER_RUNTIME_LAUNCH_H
#define TRACER_RUNTIME_LAUNCH_H

#include "tracer/runtime/streams.h"

struct launch_request {
    const void *function;
    struct dim3 grid, block;
    struct dim3 cluster; /* zeros unless the launch gives one */
    size_t shared_bytes;
    struct stream *stream;
    bool is_cooperative;
    void *const *arguments; /* a pointer to each; or else */
    const void *packed;     /* all of them, each at its own offset */
    size_t packed_bytes;
};

status launch_run(const struct launch_request *request);

#endif
