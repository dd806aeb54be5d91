/* Turning a static instruction into an op. */
#ifndef TIMING_SM_DECODE_H
#define TIMING_SM_DECODE_H

#include "timing/sm/program.h"

/* The slots of an op, for its detail to point at once they have a lasting place. */
struct slot_lists {
    uint16_t writes[MOST_WRITES], waits[MOST_WAITS];
};

/* Fills in all of `op` but its kind, which it returns, and its site. */
struct op_kind decode(const struct decoder *decoder, struct program *program, uint32_t index, struct op *op,
                      struct op_detail *detail, struct slot_lists *slots);

#endif
