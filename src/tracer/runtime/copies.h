/* Copying between the host's memory and the device's. */
#ifndef TRACER_RUNTIME_COPIES_H
#define TRACER_RUNTIME_COPIES_H

#include "tracer/runtime/streams.h"

/* Copies a box whose width is in bytes. The pointers' own widths are not used. */
status copy_box(struct pitched_pointer to, struct pitched_pointer from, struct extent size, struct stream *stream);

/* The host waits for a copy that it has just asked for in the default stream. */
status wait_for_copy(status result);

#endif
