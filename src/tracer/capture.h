/* Runs launches on the interpreter, and writes them as a packed trace. */
#ifndef TRACER_CAPTURE_H
#define TRACER_CAPTURE_H

#include "tracer/sass/sass.h"

struct capture;

/* `name` is the stream's, for errors. */
struct capture *capture_open(FILE *stream, const char *name, ww_error *error);

bool capture_copy(struct capture *capture, uint64_t address, uint64_t bytes, ww_error *error);

struct captured_launch {
    const struct sass_program *program; /* lasts as long as the capture */
    const struct sass_launch *launch;
    const struct sass_device *device;
    uint32_t architecture;
    const char *model; /* the built-in model that the program was told it ran on, or NULL */
    const char *range; /* the NVTX ranges that are open, or NULL */
    uint64_t stream;
    uint64_t waits_for; /* as in struct launch */
};

/* After a failure the capture is fit only to be freed. */
bool capture_launch(struct capture *capture, const struct captured_launch *launch, struct sass_totals *totals,
                    ww_error *error);

bool capture_finish(struct capture *capture, ww_error *error);
void capture_free(struct capture *capture);

#endif
