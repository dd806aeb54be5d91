/* NVTX ranges, with which a program names parts of its run. */
#ifndef TRACER_RUNTIME_NVTX_H
#define TRACER_RUNTIME_NVTX_H

/* Those around the calling thread, as "outer/inner"; or NULL. It lasts until the next call. */
const char *nvtx_open_ranges(void);

#endif
