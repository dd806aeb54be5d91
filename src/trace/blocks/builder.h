/* Builds one block at a time, warp after warp. */
#ifndef TRACE_BLOCKS_BUILDER_H
#define TRACE_BLOCKS_BUILDER_H

#include "base/numbers.h"
#include "trace/blocks/block.h"
#include "trace/code.h"

/* Blocks are held whole up to the first bound. Up to the second, each warp still keeps its start, so that short warps
 * need no disk. */
enum { WHOLE_BLOCKS_BYTES = 56 << 20, ALL_BLOCKS_BYTES = 64 << 20 };

/* A segment also ends once its operands, with their unshared patterns and its notes, take this much. */
enum { SEGMENT_OPERAND_BYTES = 2048 };
enum { MOST_SEGMENT_OPERANDS = SEGMENT_OPERAND_BYTES / sizeof(struct operand) + MOST_OPERANDS };

/* One step with all that belongs to it. Its unshared patterns and its note need not last. */
struct execution {
    struct step step;
    uint32_t operand_count, note_length;
    struct operand operands[MOST_OPERANDS];
    const char *note;
};

/* The tracer writes LDGSTS twice, the first time with its shared address, and grouping drops that line. */
enum pairs { PAIRS_ABSENT, PAIRS_DROPPED, PAIRS_KEPT_AS_NOTES };

static inline bool is_written_twice(const struct instruction *instruction)
{
    return strncmp(instruction->opcode, "LDGSTS", strlen("LDGSTS")) == 0;
}

/* The tracer's own marks around a spin loop, which are no instructions. */
static inline bool is_replay_marker(const struct instruction *instruction)
{
    return strncmp(instruction->opcode, "REPLAY_", strlen("REPLAY_")) == 0;
}

enum { WARP_SLOTS = 1 << 14 };

/* A hash for tables about interleaved warps. Those of neighbouring blocks seldom clash. */
static inline uint32_t warp_slot(struct dimensions block, uint32_t warp)
{
    const uint32_t hash = (((block.z * 8191 + block.y) * 8191 + block.x) * 33 + warp) * 0x9e3779b1;
    return (uint32_t)((uint64_t)hash * WARP_SLOTS >> 32);
}

struct segment_counts {
    uint32_t step_count, operand_count;
    size_t pattern_bytes, note_bytes;
};

/* Start with all zero but `store`. */
struct builder {
    struct block_store *store;
    bool spills_nothing; /* so a block that does not fit in memory is an error */
    const struct code *code;
    enum pairs pairs;

    byte_array block; /* a struct held_block */
    size_t last_block_bytes;
    uint32_t warp;
    uint32_t last_instruction; /* of the warp's finished segments; UINT32_MAX if it has none */

    /* The segment in the making. */
    uint32_t step_count, operand_count;
    struct step steps[MOST_SEGMENT_STEPS];
    struct operand operands[MOST_SEGMENT_OPERANDS];
    byte_array patterns, notes;
    struct segment_counts before_unpaired; /* before the last LDGSTS; `step_count` is UINT32_MAX if it has its pair */
};

/* Drops any block that was left unfinished. */
bool builder_begin_block(struct builder *builder, const struct code *code, uint32_t warp_count, enum pairs pairs,
                         ww_error *error);

/* Each warp is begun at most once. */
bool builder_begin_warp(struct builder *builder, uint32_t warp, ww_error *error);
bool builder_has_warp(const struct builder *builder, uint32_t warp);

bool builder_add(struct builder *builder, const struct execution *execution, ww_error *error);

/* Copies the operand's pattern unless it is shared, and then leaves the operand pointing nowhere. False without memory.
 */
bool builder_hold_pattern(struct builder *builder, struct operand *operand);

/* Adds a whole segment, each of whose operands has been held in turn, to a warp that is built in no other way.
 * `shared_steps` may be NULL. */
bool builder_add_segment(struct builder *builder, const struct segment *segment, const struct step *shared_steps,
                         ww_error *error);

struct held_block *builder_end_block(struct builder *builder, const struct block_place *place, ww_error *error);

void builder_free(struct builder *builder);

/* While there is room for both, a reader may itself append to `steps`, and shared operands to `operands`. */
static inline uint32_t builder_step_room(const struct builder *builder)
{
    return MOST_SEGMENT_STEPS - builder->step_count;
}

static inline size_t builder_operand_room(const struct builder *builder)
{
    const size_t used =
        builder->operand_count * sizeof(struct operand) + builder->patterns.count + builder->notes.count;
    return (SEGMENT_OPERAND_BYTES - min_u64(used, SEGMENT_OPERAND_BYTES)) / sizeof(struct operand);
}

#endif
