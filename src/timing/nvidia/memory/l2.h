/* A partition's L2 as a whole: building it, the copies of a split one, and its write-backs. */
#ifndef TIMING_NVIDIA_MEMORY_L2_H
#define TIMING_NVIDIA_MEMORY_L2_H

#include "timing/nvidia/memory/l2_modules.h"

/* In a split L2, odd ports are one half and even ones the other, and so are a partition's odd and even sets, either way
 * round. A read of a line whose home is in the far half first looks for a copy in the neighbouring set. */
enum reach { NEAR, FAR, SEEKING_COPY, FORWARDED };

bool l2_init(struct partition *partition, struct arena *arena, const struct ww_model *model);
void l2_free(struct partition *partition);

/* The near half keeps what a read brings from the far one, once `fill`, if there is one, has ended. */
void l2_keep_copy(struct partition *partition, const struct memory_request *request, uint16_t fill);
void l2_drop_copy(struct partition *partition, const struct memory_request *request);

/* Puts a whole line into L2, in no time and with no traffic. */
void l2_warm(struct partition *partition, uint64_t line, uint32_t channel_line);

/* DRAM must have room. */
void l2_write_back(struct partition *partition, uint8_t kernel, const struct write_back *write);

#endif
