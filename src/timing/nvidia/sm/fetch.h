/* Instruction fetch: a direct-mapped cache behind a stream buffer. Code is contiguous, so ways would add nothing. */
#ifndef TIMING_NVIDIA_SM_FETCH_H
#define TIMING_NVIDIA_SM_FETCH_H

#include "base/arena.h"
#include "model/model.h"
#include "timing/nvidia/sm/op.h"

struct sm;

struct code_line {
    uint64_t demanded_cycle, ready_cycle;
};

struct icache {
    uint32_t *tags; /* an op's `code_tag` once its line is there */
    struct code_line *lines;
};

bool icache_create(struct icache *icache, const struct ww_model *model, struct arena *arena);

void decode_code_line(const struct ww_model *model, uint32_t code_number, struct op *op);

static inline bool icache_holds(const uint32_t *tags, const struct op *op)
{
    return tags[op->code_line] == op->code_tag;
}

/* When an op whose tag is not in place can issue, if it is wanted at `cycle`. */
uint64_t icache_fetch(struct sm *sm, const struct op *op, uint64_t cycle);

#endif
