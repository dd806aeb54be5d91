/* Where a generic address leads. */
#ifndef TIMING_NVIDIA_SM_SPACES_H
#define TIMING_NVIDIA_SM_SPACES_H

#include "model/opcodes.h"
#include "trace/trace.h"

/* Local memory and a block's shared memory each have a window of this size. Those of a cluster's blocks follow one
 * another, by rank. */
enum { WINDOW_BYTES = 1 << 24, MOST_CLUSTER_WINDOWS = 16 };

static inline enum space generic_space(const struct launch *launch, const struct block *block, uint64_t address)
{
    if (launch->local_base && address - launch->local_base < WINDOW_BYTES)
        return SPACE_LOCAL;
    const uint64_t window = (address - launch->shared_base) / WINDOW_BYTES;
    const bool is_shared = !window || (window < MOST_CLUSTER_WINDOWS && window < block->cluster_blocks);
    return launch->shared_base && is_shared ? SPACE_SHARED : SPACE_GLOBAL;
}

/* Of a generic address in shared memory: whether that is another block's. */
static inline bool is_remote(const struct launch *launch, const struct block *block, uint64_t address)
{
    return block->in_cluster && (address - launch->shared_base) / WINDOW_BYTES != block->cluster_rank;
}

#endif
