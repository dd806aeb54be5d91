/* How many of a kernel's blocks the device holds at once. */
#ifndef TRACER_RUNTIME_OCCUPANCY_H
#define TRACER_RUNTIME_OCCUPANCY_H

#include "tracer/runtime/module.h"

/* On one SM; 0 if not even one fits. */
uint32_t resident_blocks(const struct kernel *kernel, uint32_t threads, size_t dynamic_shared_bytes);

uint32_t most_cluster_blocks(const struct kernel *kernel);

#endif
