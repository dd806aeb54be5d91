/* Writes the blocks of one launch into a packed trace. */
#ifndef TRACE_PACKED_ENCODER_H
#define TRACE_PACKED_ENCODER_H

#include "trace/packed/frames.h"
#include "trace/packed/packed.h"
#include "trace/survey/survey.h"

/* Start with all zero but `writer`, `code` and `surveyor`. */
struct encoder {
    struct frame_writer *writer;
    const struct code *code;
    struct surveyor *surveyor; /* is shown all that is written */
    struct intern_table paths, patterns;
    ARRAY(uint32_t) shared_tags; /* of each shared pattern that has been written, by its id */
    size_t table_bytes;
    ARRAY(uint64_t) last_bases; /* by slot */
    struct block_place last_place;
};

/* A block is its beginning, and then each of its warps in turn: its beginning, its segments and its end. */
bool encoder_begin_block(struct encoder *encoder, const struct block *block, const struct block_place *place,
                         ww_error *error);
void encoder_begin_warp(struct encoder *encoder);
bool encode_segment(struct encoder *encoder, const struct segment *segment, ww_error *error);
void encoder_end_warp(struct encoder *encoder);

/* All of that at once. */
bool encode_block(struct encoder *encoder, struct held_block *block, ww_error *error);

/* Ends the launch, and frees the encoder. */
void encoder_finish(struct encoder *encoder);
void encoder_free(struct encoder *encoder);

#endif
