/* Reading and releasing a block that is held. */
#include "trace/blocks/block.h"

#include "base/numbers.h"

bool notes_append(byte_array *notes, uint32_t step, const void *bytes, uint32_t length)
{
    const struct note note = {step, length};
    const uint64_t padding = 0;
    return bytes_append(notes, &note, sizeof note) && bytes_append(notes, bytes, length) &&
           bytes_append(notes, &padding, note_bytes(length) - sizeof note - length);
}

static struct chunk *next_spilled_chunk(const struct spill *spill, struct spill_reader *reader, ww_error *error)
{
    struct chunk *chunk = spill_peek(spill, reader, sizeof *chunk, error);
    if (chunk && (chunk = spill_peek(spill, reader, chunk->bytes, error)))
        reader->taken += chunk->bytes;
    return chunk;
}

static void point_at_own_patterns(struct chunk *chunk)
{
    const char *next = (const char *)chunk + chunk->bytes - chunk->note_bytes - chunk->pattern_bytes;
    for (struct operand *operand = chunk->operands; operand < chunk->operands + chunk->operand_count; operand++)
        if (!operand->pattern) {
            operand->pattern = (const void *)next;
            next += pattern_bytes(operand->pattern->count);
        }
}

bool block_warp_has_more(const struct block *block, uint32_t warp)
{
    const struct held_warp *held = &((const struct held_block *)block)->warps[warp];
    return held->next < held->end || (held->spilled && spill_reader_has_more(held->spilled));
}

static bool take_segment(struct held_block *block, struct held_warp *held, struct segment *segment, ww_error *error)
{
    struct chunk *chunk;
    if (held->next < held->end) {
        chunk = (void *)((char *)block + held->next);
        held->next += chunk->bytes;
    } else if (!held->spilled || !spill_reader_has_more(held->spilled)) {
        *segment = (struct segment){0};
        return true;
    } else if (!(chunk = next_spilled_chunk(&block->store->spill, held->spilled, error))) {
        return false;
    }
    if (chunk->pattern_bytes)
        point_at_own_patterns(chunk);
    const char *end = (const char *)chunk + chunk->bytes;
    *segment = (struct segment){
        .steps = chunk->shared_steps ? chunk->shared_steps : (const void *)(chunk->operands + chunk->operand_count),
        .operands = chunk->operands,
        .step_count = chunk->step_count,
        .operand_count = chunk->operand_count,
        .notes = {end - chunk->note_bytes, end},
    };
    return true;
}

bool block_next_segment(struct held_block *block, uint32_t warp, struct segment *segment, ww_error *error)
{
    return take_segment(block, &block->warps[warp], segment, error);
}

static bool advance(struct held_block *block, struct held_warp *held, struct warp_cursor *cursor, ww_error *error)
{
    struct segment segment;
    if (!take_segment(block, held, &segment, error))
        return false;
    *cursor = (struct warp_cursor){segment.steps, segment.steps ? segment.steps + segment.step_count : NULL,
                                   segment.operands};
    return true;
}

bool block_advance_warp(struct block *block, uint32_t warp, struct warp_cursor *cursor, ww_error *error)
{
    struct held_block *held = (struct held_block *)block;
    return advance(held, &held->warps[warp], cursor, error);
}

bool block_preview_warp(struct block *block, uint32_t warp, segment_visitor *visit, void *context, ww_error *error)
{
    struct held_block *held = (struct held_block *)block;
    struct held_warp copy = held->warps[warp];
    struct spill_reader reader = copy.spilled ? *copy.spilled : (struct spill_reader){0};
    copy.spilled = &reader;
    struct warp_cursor segment;
    bool succeeded;
    do
        succeeded = advance(held, &copy, &segment, error) && (!segment.step || visit(context, segment, error));
    while (succeeded && segment.step);
    array_free(&reader.buffer);
    return succeeded;
}

void block_release(struct block *block)
{
    struct held_block *held = (struct held_block *)block;
    if (!held)
        return;
    if (held->spill_start < held->spill_end) {
        for (uint32_t i = 0; i < block->warp_count; i++)
            if (held->warps[i].spilled) {
                free(held->warps[i].spilled->buffer.items);
                free(held->warps[i].spilled);
            }
        spill_discard(&held->store->spill, held->spill_start, held->spill_end);
    }
    atomic_fetch_sub_explicit(&held->store->held_bytes, held->bytes, memory_order_relaxed);
    free(block->itinerary);
    free(held);
}

void block_queue_move(struct block_queue *to, struct block_queue *from)
{
    if (!from->first)
        return;
    *(to->first ? &to->last->next : &to->first) = from->first;
    to->last = from->last;
    *from = (struct block_queue){0};
}

void block_queue_push(struct block_queue *queue, struct held_block *block)
{
    block->next = NULL;
    block_queue_move(queue, &(struct block_queue){block, block});
}

struct held_block *block_queue_pop(struct block_queue *queue)
{
    struct held_block *block = queue->first;
    if (block)
        queue->first = block->next;
    return block;
}

void block_queue_release(struct block_queue *queue)
{
    while (queue->first)
        block_release(&block_queue_pop(queue)->block);
}
