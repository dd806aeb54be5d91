/* A partition's modules: L2's replacement policy and prefetcher, and the channel's scheduler. */
#ifndef TIMING_NVIDIA_MEMORY_L2_MODULES_H
#define TIMING_NVIDIA_MEMORY_L2_MODULES_H

#include "timing/memory/cache_modules.h"
#include "timing/nvidia/memory/partition.h"

enum { L2_PREFETCH_REQUESTS = 64 };

struct partition_modules {
    struct memory_request requests[L2_PREFETCH_REQUESTS], *spares[L2_PREFETCH_REQUESTS];
    uint32_t spare_count;
    union counters counters; /* since they were last collected */
};

/* Sets `partition->modules`, if the model chooses any. False if memory runs out. */
bool partition_add_modules(struct partition *partition, struct arena *arena, const struct ww_model *model);

/* In place of the plain lookup, while L2 has modules. */
void l2_look_up_with_modules(struct partition *partition, struct slice *slice, struct packet packet, uint64_t tick);

/* Says whose line the tags are about to take or touch. */
void l2_serve_request(struct partition *partition, const struct memory_request *request, uint64_t tick);

/* A prefetch of L2's own has its data, and goes no further. */
static inline void l2_end_prefetch(struct partition *partition, struct memory_request *request)
{
    partition->modules->spares[partition->modules->spare_count++] = request;
}

#endif
