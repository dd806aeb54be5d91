/* Reuse within a large launch. A wave is as many blocks as the GPU holds at once. Once some waves have shown a steady
 * pace, later ones that are like them are only counted and shown to L2, and the time that they would take is inserted.
 */
#ifndef TIMING_NVIDIA_REUSE_WAVES_H
#define TIMING_NVIDIA_REUSE_WAVES_H

#include "base/intern.h"
#include "timing/nvidia/reuse/pace.h"
#include "timing/nvidia/reuse/warming.h"

/* A zeroed one is closed. */
struct waves {
    struct chip *chip;
    struct kernel *kernel;
    double tolerance;
    uint64_t wave_blocks, blocks_left;
    struct walker *looker, *skipper;
    struct toucher toucher;
    struct block *unlike; /* read while skipping, and next to be replayed */

    uint64_t handed_out, next_mark; /* measuring starts, or a wave ends, when the first reaches the second */
    bool is_measuring;
    struct steady_pace pace;
    struct intern_table kinds; /* of the blocks that it was measured on */
    uint64_t skipped_blocks;
    double settled_error_cycles;
};

/* Leaves it closed if the launch has too few waves. False when memory runs out. */
bool waves_open(struct waves *waves, struct chip *chip, struct kernel *kernel, double tolerance);
void waves_close(struct waves *waves);

/* The next block to replay, as `intake_next_block`. */
bool waves_next_block(struct waves *waves, struct block **block, ww_error *error);

/* Takes note of a sample, and perhaps skips blocks. `skipped` is what they stand for, and may have no cycles; their
 * instructions are added to `counts`. */
bool waves_after_sample(struct waves *waves, uint64_t cycles, const union counters *counters, struct piece *skipped,
                        executed_array *counts, ww_error *error);

double waves_error_cycles(const struct waves *waves, uint64_t launch_cycles);

#endif
