/* From what a program holds, a fat binary, a cubin or PTX, to the cubin that runs on the model. */
#ifndef TRACER_RUNTIME_IMAGES_H
#define TRACER_RUNTIME_IMAGES_H

#include "tracer/cubin.h"
#include "tracer/runtime/tracing.h"

struct image {
    struct cubin cubin;
    char *path; /* of a file that holds the cubin */
};

/* Stops the program if there is no code for the model. The image lasts as long as the program. */
struct image image_load(const void *start);

#endif
