/* The device's memory. It lies at a fixed place in the program's own address space, so that the host can use managed
 * memory directly and every run has the same addresses. */
#ifndef TRACER_RUNTIME_HEAP_H
#define TRACER_RUNTIME_HEAP_H

#include "tracer/runtime/tracing.h"

/* Models do not say how much memory a GPU has. */
#define DEVICE_BYTES (UINT64_C(32) << 30)

enum { ALLOCATION_ALIGNMENT = 512 };

/* The first four are numbered as cudaMemoryType. */
enum memory_kind { MEMORY_FREE, MEMORY_PINNED, MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_OF_RUNTIME };

struct allocation {
    char *start;
    size_t bytes;
    char *data; /* the same as `start`, except where this gives the device a view of the program's own memory */
    enum memory_kind kind;
};

/* NULL if there is no room. `bytes` is above 0. */
void *heap_allocate(size_t bytes, enum memory_kind kind);

/* Zeroed memory that the runtime needs for itself. */
void *heap_reserve(size_t bytes);

/* Gives the device a view of the program's memory. False if there is no room. */
bool heap_register(void *data, size_t bytes);

/* The allocation that holds an address, as the device or the host knows it; or NULL. It lasts until the next change. */
const struct allocation *heap_find(const void *address);

void heap_free(const struct allocation *allocation);
void heap_free_programs(void); /* all that the program allocated */

/* Where the host finds so many bytes. NULL if they start in the device's memory and leave their allocation. */
char *heap_reach(const void *address, size_t bytes);

uint64_t heap_used_bytes(void);

static inline void *pointer_to(uint64_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): the device's addresses are the host's */
}

#endif
