/* Reads the blocks of one launch from a packed trace. Nothing in the file is trusted. */
#ifndef TRACE_PACKED_DECODER_H
#define TRACE_PACKED_DECODER_H

#include "trace/packed/frames.h"
#include "trace/packed/packed.h"

/* Start with all zero but `section`, which stands at the launch's first block. */
struct decoder {
    struct section section;
    struct open_launch *launch;
    ARRAY(struct numbered_path) paths;
    ARRAY(struct numbered_pattern) patterns;
    struct arena tables;
    size_t table_bytes;
    uint64_t *last_bases; /* by slot */
    struct block_place place;
    byte_array note, notes;
};

/* A reader's `next_block` and `close_launch`, for a launch whose state is a decoder. */
bool decode_block(struct open_launch *launch, struct held_block **block, ww_error *error);
void decoder_close(void *state);

#endif
