/* The addresses that an access would have after a change to its code. */
#ifndef TIMING_NVIDIA_SM_CHANGED_ACCESS_H
#define TIMING_NVIDIA_SM_CHANGED_ACCESS_H

#include "timing/nvidia/changes.h"
#include "timing/nvidia/sm/warp.h"

struct changed_access {
    struct execution execution;
    struct operand operand;
    _Alignas(struct pattern) char pattern[sizeof(struct pattern) + WARP_LANES * sizeof(int64_t)];
};

/* The execution as it would be on SM `sm`, which is the one given, or lies in `room`. */
const struct execution *change_access(const struct execution *execution, enum space space, uint32_t sm,
                                      struct changed_access *room);

#endif
