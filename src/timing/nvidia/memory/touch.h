/* What an access does to L2's tags, without its time or its traffic. */
#ifndef TIMING_NVIDIA_MEMORY_TOUCH_H
#define TIMING_NVIDIA_MEMORY_TOUCH_H

#include "timing/nvidia/memory/partition.h"

/* Returns the sectors that DRAM would have moved. */
uint32_t l2_touch(struct partition *partition, uint32_t line, uint32_t channel_line, uint32_t sectors, bool is_write);

#endif
