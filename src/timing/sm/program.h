/* Programs: the ops of each kernel's code, decoded as the trace shows them. */
#ifndef TIMING_SM_PROGRAM_H
#define TIMING_SM_PROGRAM_H

#include "base/intern.h"
#include "model/model.h"
#include "timing/sm/op.h"

struct program {
    const struct code *code;
    uint32_t code_number;
    uint32_t code_id; /* 0 for one that only warms the caches, and stays out of the profile */
    struct opcode_table *opcodes;
    struct op *ops; /* moves as it grows, between windows */
    uint32_t op_count, op_capacity;
    struct intern_table kinds; /* of struct op_kind */
    uint16_t slot_of_register[REGISTER_PREDICATE];
    uint32_t slot_count;
};

/* Sites number the ops of all programs in one range. */
struct site {
    const struct program *program;
    uint32_t index;
};

struct architecture_opcodes {
    uint32_t architecture;
    struct opcode_table *table;
};

/* Start with the first two fields set. */
struct decoder {
    const struct ww_model *model;
    const ww_listener *listener;
    ARRAY(struct architecture_opcodes) opcodes;
    ARRAY(struct program *) programs; /* by code number, twice: observed, and not */
    ARRAY(struct site) sites;
    uint32_t observed_codes;
    bool has_warned_of_values, has_warned_of_textures;
    struct arena arena;
};

struct program *program_of(struct decoder *decoder, const struct launch *launch, bool observed, ww_error *error);

/* Decodes the code's instructions below `count`. False when memory runs out. */
bool program_extend(struct decoder *decoder, struct program *program, uint32_t count);

void decoder_free(struct decoder *decoder);

static inline const struct op_kind *program_kind(const struct program *program, uint32_t kind)
{
    return (const struct op_kind *)program->kinds.keys.items[kind].bytes;
}

#endif
