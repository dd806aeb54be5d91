/* Trading a stated error for speed: launches and waves that are like ones already replayed take their results.
 * docs/tolerance.md has the method. */
#ifndef TIMING_NVIDIA_REUSE_REUSE_H
#define TIMING_NVIDIA_REUSE_REUSE_H

#include "timing/nvidia/chip.h"

/* If the options have a tolerance, sets `chip->reuse`, and stands between the chip and its observer. */
bool reuse_open(struct chip *chip, ww_error *error);

/* Before the chip's kernels are closed. */
void reuse_close(struct reuse *reuse);

/* For a kernel whose record is filled in, and that has not begun. If it `*is_reused`, the observer has been told all
 * about it, and the chip's clock has moved past it. */
bool reuse_launch(struct reuse *reuse, struct kernel *kernel, const struct program *program, bool *is_reused,
                  ww_error *error);

/* In place of `intake_next_block`. */
bool reuse_next_block(struct reuse *reuse, struct kernel *kernel, struct block **block, ww_error *error);

/* Fills in what the result says of reuse. Here, and above, `reuse` may be NULL. */
void reuse_finish(const struct reuse *reuse, struct timing_result *result);

#endif
