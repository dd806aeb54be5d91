/* The scoreboard slots that an op waits for and writes. */
#ifndef TIMING_SM_DEPENDENCIES_H
#define TIMING_SM_DEPENDENCIES_H

#include "timing/sm/operands.h"
#include "timing/sm/program.h"

/* For the op's detail to point at, once they have a lasting place. */
struct slot_lists {
    uint16_t writes[MOST_WRITES], waits[MOST_WAITS];
};

void decode_dependencies(struct program *program, const struct opcode_class *class, const struct register_use *use,
                         struct op *op, struct op_detail *detail, struct slot_lists *slots);

#endif
