/* Sorts the steps of interleaved warps by block and warp: in memory up to a budget, and past it by merging sorted
 * runs from disk. */
#ifndef TRACE_BLOCKS_GROUPER_H
#define TRACE_BLOCKS_GROUPER_H

#include "trace/blocks/builder.h"

/* Some successive steps of one warp. */
struct piece {
    struct block_place place;
    uint32_t warp;
    uint64_t bytes;
};

/* Start with all zero but `spill`, which groupers that are filled one after another may share. */
struct grouper {
    struct spill *spill;
    struct intern_table warps;
    uint32_t *guesses; /* by warp slot: the number of the piece that was last added to */
    ARRAY(struct open_piece) pieces;
    size_t held_bytes;
    ARRAY(struct run) runs;
};

bool grouper_add(struct grouper *grouper, const struct block_place *place, uint32_t warp,
                 const struct execution *execution, ww_error *error);

/* After the last step. With `to_disk`, next to nothing stays in memory. */
bool grouper_finish(struct grouper *grouper, bool to_disk, ww_error *error);

void grouper_free(struct grouper *grouper);

/* One pass over a finished grouper. */
struct grouper_pass {
    const struct grouper *grouper;
    size_t next_piece;      /* in memory */
    ARRAY(struct run) runs; /* the unfinished ones, the next to be read last */
};

bool grouper_begin_pass(const struct grouper *grouper, struct grouper_pass *pass, ww_error *error);

/* Sets `*block` to NULL after the last. Every warp counts as listed. */
bool grouper_next_block(struct grouper_pass *pass, struct builder *builder, const struct code *code,
                        uint32_t warp_count, enum pairs pairs, struct held_block **block, ww_error *error);

void grouper_end_pass(struct grouper_pass *pass);

#endif
