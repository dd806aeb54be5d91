/* The scoreboard entries that an op waits for and writes. */
#ifndef TIMING_NVIDIA_SM_DEPENDENCIES_H
#define TIMING_NVIDIA_SM_DEPENDENCIES_H

#include "timing/nvidia/sm/operands.h"
#include "timing/nvidia/sm/program.h"

/* For the op's detail to point at, once they have a lasting place. */
struct entry_lists {
    uint16_t writes[MOST_WRITES], waits[MOST_WAITS];
};

void decode_dependencies(struct program *program, const struct opcode_class *class, const struct register_use *use,
                         struct op *op, struct op_detail *detail, struct entry_lists *entries);

#endif
