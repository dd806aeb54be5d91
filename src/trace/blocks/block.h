/* How a block is held: each warp is a row of chunks, in the block's own memory and then, past a budget, on disk. */
#ifndef TRACE_BLOCKS_BLOCK_H
#define TRACE_BLOCKS_BLOCK_H

#include "trace/blocks/sharing.h"
#include "trace/blocks/spill.h"

enum { MOST_OPERANDS = 3, MOST_SEGMENT_STEPS = 256 };

/* What the text of a step says beyond its meaning. Notes are made only for packing; sass/spelling.h reads them. */
struct note {
    uint32_t step; /* within its segment; of two notes on one step, the first is a line that replay leaves out */
    uint32_t length;
    char bytes[];
};

static inline size_t note_bytes(uint32_t length)
{
    return sizeof(struct note) + ((size_t)length + 7) / 8 * 8;
}

/* Notes, one after another. */
struct notes {
    const char *next, *end;
};

/* NULL after the last. */
static inline const struct note *notes_take(struct notes *notes)
{
    if (notes->next == notes->end)
        return NULL;
    const struct note *note = (const void *)notes->next;
    notes->next += note_bytes(note->length);
    return note;
}

bool notes_append(byte_array *notes, uint32_t step, const void *bytes, uint32_t length);

struct segment {
    const struct step *steps;
    const struct operand *operands;
    uint32_t step_count, operand_count;
    struct notes notes;
};

/* A segment as it is held. Its operands are followed by its steps, unless they are shared; by its unshared patterns,
 * whose operands point nowhere until it is read; and by its notes. */
struct chunk {
    const struct step *shared_steps;
    uint32_t bytes, pattern_bytes, note_bytes;
    uint16_t step_count, operand_count;
    struct operand operands[];
};

struct block_place {
    struct dimensions id, cluster, within_cluster;
    uint32_t cluster_rank;
    uint32_t names_cluster; /* newer tracers do, even for a block that is alone in it */
};

struct held_warp {
    uint32_t next, end;           /* offsets from the start of the block */
    struct spill_reader *spilled; /* the rest, or NULL */
    uint64_t line_count : 63, is_listed : 1;
};

/* What a trace's blocks have in common. A zeroed one is empty. */
struct block_store {
    struct sharing sharing;
    struct spill spill;
    atomic_size_t held_bytes;
};

struct held_block {
    struct block block;
    struct block_place place;
    struct block_store *store;
    struct held_block *next; /* in a queue */
    size_t bytes;
    uint16_t exited_warps, unended_warps; /* of those with steps: by whether the last is an EXIT */
    uint64_t spill_start, spill_end;
    struct held_warp warps[]; /* the chunks follow */
};

/* The warp's next segment, which has no steps once the warp has ended. */
bool block_next_segment(struct held_block *block, uint32_t warp, struct segment *segment, ww_error *error);

/* A zeroed one is empty. */
struct block_queue {
    struct held_block *first, *last;
};

void block_queue_push(struct block_queue *queue, struct held_block *block);
struct held_block *block_queue_pop(struct block_queue *queue); /* NULL if it is empty */
void block_queue_move(struct block_queue *to, struct block_queue *from);
void block_queue_release(struct block_queue *queue);

#endif
