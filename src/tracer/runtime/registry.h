/* The kernels and variables that a program has registered or loaded, by the pointers that it names them with. */
#ifndef TRACER_RUNTIME_REGISTRY_H
#define TRACER_RUNTIME_REGISTRY_H

#include "tracer/runtime/module.h"

/* By its host function or its handle, and loaded. NULL if there is none. */
struct kernel *kernel_find(const void *function);

/* Where some bytes of a variable lie in the device's memory. */
status symbol_reach(const void *symbol, size_t offset, size_t bytes, void **start);

#endif
