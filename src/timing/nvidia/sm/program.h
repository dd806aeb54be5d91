/* Programs: the ops of each kernel's code, decoded as the trace shows them. */
#ifndef TIMING_NVIDIA_SM_PROGRAM_H
#define TIMING_NVIDIA_SM_PROGRAM_H

#include "base/error.h"
#include "base/intern.h"
#include "model/model.h"
#include "timing/nvidia/sm/op.h"
#include <stdatomic.h>

/* After a trace's own numbers come the predicates again, as a guard or a branch sees them. */
enum { REGISTER_GUARD = REGISTER_NUMBERS, TRACKED_REGISTERS = REGISTER_GUARD + REGISTER_NUMBERS - REGISTER_PREDICATE };

struct program {
    struct decoder *decoder;
    const struct code *code;
    uint32_t code_number, architecture;
    uint32_t code_id; /* 0 for one that only warms the caches, and stays out of the profile */
    struct opcode_table *opcodes;
    struct op *ops; /* moves as it grows, between windows */
    uint32_t op_count, op_capacity;
    struct intern_table kinds; /* of struct op_kind */
    uint16_t entry_of_register[TRACKED_REGISTERS];
    uint32_t entry_count;
    bool may_wait, has_markers;    /* some op may poll, or is a replay marker; and the latter alone */
    struct intern_table signalled; /* the offsets of the mbarriers that anything has been seen to change */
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

enum caveat {
    CAVEAT_STAND_IN,
    CAVEAT_TEXTURES,
    CAVEAT_CONSTANTS,
    CAVEAT_GROUPS,
    CAVEAT_STREAMS,
    CAVEAT_VALUES,
    CAVEAT_BARRIERS,
    CAVEAT_BULK,
    CAVEAT_TENSOR_MEMORY,
    CAVEAT_GLANCE,
    CAVEAT_UNWRITTEN_FLAG,
    CAVEAT_MANY_FLAGS,
    CAVEAT_STUCK_FLAG,
    CAVEAT_STUCK_MBARRIER,
    CAVEAT_FAILED_PROBE,
};

/* Start with the first two fields set. */
struct decoder {
    const struct ww_model *model;
    const ww_listener *listener;
    struct changes *changes; /* or NULL */
    ARRAY(struct architecture_opcodes) opcodes;
    ARRAY(struct program *) programs; /* by code number, twice: observed, and not */
    ARRAY(struct site) sites;
    uint32_t observed_codes;
    atomic_uint caveats; /* a bit for each that has been given */
    bool has_gpu;
    uint64_t stream; /* of the latest launch outside the default one */
    uint32_t gpu;    /* the one that the launches ran on */
    struct arena arena;
};

struct program *program_of(struct decoder *decoder, const struct launch *launch, bool observed, ww_error *error);

/* Decodes the code's instructions below `count`, and refuses any that the model cannot run. `file` is for errors. */
bool program_extend(struct program *program, uint32_t count, const char *file, ww_error *error);

/* An address names an mbarrier of any block. False when memory runs out. */
bool program_note_signal(struct program *program, uint32_t address);
bool program_signals(const struct program *program, uint32_t address);

/* Warns the first time in a run. From an SM's thread, the text must be the same whichever SM is first. */
#define caveat_once(decoder, caveat, ...)                                  \
    (atomic_fetch_or(&(decoder)->caveats, 1U << (caveat)) & 1U << (caveat) \
         ? (void)0                                                         \
         : notify_warning((decoder)->listener, __VA_ARGS__))

void decoder_free(struct decoder *decoder);

static inline struct op_detail *program_detail(struct program *program, uint32_t index)
{
    return (struct op_detail *)program->ops[index].detail;
}

static inline const struct op_kind *program_kind(const struct program *program, uint32_t kind)
{
    return (const struct op_kind *)program->kinds.keys.items[kind].bytes;
}

#endif
