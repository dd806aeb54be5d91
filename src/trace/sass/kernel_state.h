/* The parser of one kernel's file, which a crew of threads makes copies of. */
#ifndef TRACE_SASS_KERNEL_STATE_H
#define TRACE_SASS_KERNEL_STATE_H

#include "trace/blocks/grouper.h"
#include "trace/sass/line_cache.h"

struct kernel {
    struct open_launch *launch;
    struct builder *builder;
    struct line_cache *cache;
    struct input *file;
    struct input *input;        /* the file, or a portion that a crew has cut from it */
    bool goes_on_in_file;       /* where the portion ends, */
    const ww_error *file_error; /* unless this is given */
    struct crew *crew;          /* NULL if it is read alone */
    struct shift *shift;        /* NULL until the crew starts */
    struct speller *speller;    /* NULL unless notes are kept */

    bool is_raw, has_instructions;
    uint32_t prefix_numbers;
    enum pairs pairs; /* by the latest line that is of a pair's kind */
    struct block_place place;
    uint32_t warp;
    uint64_t blocks_read;

    struct spill spill;
    struct grouper grouper;
    struct grouper_pass pass;
};

/* Of a grouped file. Sets `*block` to NULL after the last. */
bool kernel_read_block(struct kernel *kernel, struct held_block **block, ww_error *error);

/* Moves to the next line that is neither blank nor a comment, which must be in memory, and gives its start. */
const char *kernel_peek(struct kernel *kernel);

#endif
