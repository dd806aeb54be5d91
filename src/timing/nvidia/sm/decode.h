/* Turning a static instruction into an op. */
#ifndef TIMING_NVIDIA_SM_DECODE_H
#define TIMING_NVIDIA_SM_DECODE_H

#include "timing/nvidia/sm/dependencies.h"

/* Fills in all of `op` but its kind, which it returns, and its site. */
struct op_kind decode(const struct decoder *decoder, struct program *program, uint32_t index, struct op *op,
                      struct op_detail *detail, struct entry_lists *entries);

#endif
