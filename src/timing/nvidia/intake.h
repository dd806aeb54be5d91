/* The blocks of a kernel on their way from the trace to the dispatcher. They are read a wave ahead, a wave being as
 * many as the GPU holds, so that a block that polls can be matched with those that write what it waits for. */
#ifndef TIMING_NVIDIA_INTAKE_H
#define TIMING_NVIDIA_INTAKE_H

#include "timing/nvidia/polling/survey.h"

struct held_back {
    struct block *block;
    struct polls polls;
};

/* A zeroed one is closed. */
struct intake {
    struct launch *launch;
    struct program *program;
    uint64_t wave_blocks;
    ARRAY(struct held_back) ring;            /* by the block's number, modulo its count */
    uint64_t read, surveyed, planned, given; /* how many blocks have come so far, each no more than the one before */
    bool has_ended;
    struct flags flags;
};

bool intake_open(struct intake *intake, struct launch *launch, struct program *program, uint64_t wave_blocks,
                 ww_error *error);

/* Sets `*block` to NULL after the last. The program then has an op for each of its instructions. */
bool intake_next_block(struct intake *intake, struct block **block, ww_error *error);

void intake_close(struct intake *intake);

#endif
