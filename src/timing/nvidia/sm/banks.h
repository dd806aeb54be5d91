/* Bank conflicts in shared memory and in L1's data array, which are one SRAM. */
#ifndef TIMING_NVIDIA_SM_BANKS_H
#define TIMING_NVIDIA_SM_BANKS_H

#include "trace/trace.h"

enum { MOST_BANKS = 256 };

/* A warp's access, by lane. */
struct lane_addresses {
    uint64_t at[WARP_LANES];
    uint32_t mask;
    uint32_t width_bytes;
};

struct bank_passes {
    uint8_t passes, conflicts;
};

/* Lanes that read or write one word share a pass, unless the access is atomic. */
struct bank_passes bank_passes(const struct lane_addresses *lanes, uint32_t banks, bool is_atomic);

#endif
