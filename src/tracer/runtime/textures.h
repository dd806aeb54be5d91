/* Texture and surface objects. */
#ifndef TRACER_RUNTIME_TEXTURES_H
#define TRACER_RUNTIME_TEXTURES_H

#include "tracer/runtime/tracing.h"

/* As the interpreter asks for it. NULL if there is none. */
const struct sass_texture *texture_find(void *context, uint32_t handle);

#endif
