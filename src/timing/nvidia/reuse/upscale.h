/* What was replayed and what was reused of each code, by which the instruction profile is scaled up to the whole. */
#ifndef TIMING_NVIDIA_REUSE_UPSCALE_H
#define TIMING_NVIDIA_REUSE_UPSCALE_H

#include "timing/nvidia/reuse/transcript.h"

struct upscale {
    union counters replayed, reused;
    executed_array reused_counts;
    ARRAY(double) factors; /* of each instruction's executions, once it has been scaled */
};

/* False when memory runs out. */
bool upscale_add_counts(struct upscale *upscale, const executed_array *counts);

/* Sets `scaled` to an instruction's counters with those of its reused executions. */
bool upscale_instruction(struct upscale *upscale, const struct instruction_record *record, union counters *scaled);

/* Call it after the instruction that waited has been scaled. */
uint64_t upscale_wait(const struct upscale *upscale, const struct wait_record *record);

void upscale_free(struct upscale *upscale);

/* `count` times `factor`, rounded. */
uint64_t scale_count(uint64_t count, double factor);

#endif
