/* Streams and events. All work is done at once, in the order that it is asked for; what they keep is which launches a
 * GPU would have had to wait for. */
#ifndef TRACER_RUNTIME_STREAMS_H
#define TRACER_RUNTIME_STREAMS_H

#include "tracer/runtime/tracing.h"

struct stream;

/* Each of these takes a stream as the program names it, so NULL is the default one. */

/* Orders work that is no traced launch, such as a copy. */
void stream_add_work(struct stream *handle);

/* Orders the next traced launch, and sets its stream and what it waits for. */
void stream_add_launch(struct stream *handle, struct captured_launch *launch);

/* The host waits for a stream, or for all of them. */
status cudaStreamSynchronize(struct stream *handle) API;
status cudaDeviceSynchronize(void) API;

/* Moves on the clock that events read. */
void streams_pass_time(double seconds);

#endif
