/* Builds one block at a time, warp after warp. */
#include "trace/blocks/builder.h"

enum { WARP_START_BYTES = 1024, SPILL_BATCH_BYTES = 4096 };

static struct held_block *block_of(const struct builder *builder)
{
    return (void *)builder->block.items;
}

static void clear_segment(struct builder *builder)
{
    builder->step_count = builder->operand_count = 0;
    builder->patterns.count = builder->notes.count = 0;
    builder->before_unpaired.step_count = UINT32_MAX;
}

static void drop_block(struct builder *builder)
{
    if (builder->block.items)
        block_release(&block_of(builder)->block);
    builder->block = (byte_array){0};
}

bool builder_begin_block(struct builder *builder, const struct code *code, uint32_t warp_count, enum pairs pairs,
                         ww_error *error)
{
    drop_block(builder);
    clear_segment(builder);
    builder->code = code;
    builder->pairs = pairs;
    builder->last_instruction = UINT32_MAX;

    /* Most blocks are as long as the last, and so take one allocation. */
    const size_t head_bytes = sizeof(struct held_block) + warp_count * sizeof(struct held_warp);
    const size_t capacity = max_u64(head_bytes, builder->last_block_bytes);
    struct held_block *block = malloc(capacity);
    if (!block)
        return fail_memory(error);
    memset(block, 0, head_bytes);
    block->block.warp_count = warp_count;
    block->store = builder->store;
    block->spill_start = builder->store->spill.length;
    builder->block = (byte_array){(char *)block, head_bytes, capacity};
    return true;
}

static bool fits_in_memory(const struct builder *builder, const struct held_warp *warp, size_t chunk_bytes)
{
    const size_t block_bytes = builder->block.count + chunk_bytes;
    const size_t all_bytes = atomic_load_explicit(&builder->store->held_bytes, memory_order_relaxed) + block_bytes;
    return !warp->spilled && (all_bytes <= WHOLE_BLOCKS_BYTES ||
                              (all_bytes <= ALL_BLOCKS_BYTES && block_bytes - warp->next <= WARP_START_BYTES));
}

/* The chunk lies just past the end of the block's memory. */
static bool keep_chunk(struct builder *builder, const struct chunk *chunk, ww_error *error)
{
    struct held_block *block = block_of(builder);
    struct held_warp *warp = &block->warps[builder->warp];
    if (fits_in_memory(builder, warp, chunk->bytes)) {
        builder->block.count += chunk->bytes;
        warp->end = (uint32_t)builder->block.count;
        return true;
    }
    if (builder->spills_nothing)
        return fail(error, "the block does not fit in memory");
    struct spill *spill = &builder->store->spill;
    if (!warp->spilled) {
        if (!(warp->spilled = malloc(sizeof *warp->spilled)))
            return fail_memory(error);
        *warp->spilled = (struct spill_reader){.next = spill->length, .batch_bytes = SPILL_BATCH_BYTES};
    }
    block->spill_end = warp->spilled->end = spill->length + chunk->bytes;
    return spill_append(spill, chunk, chunk->bytes, error);
}

static uint32_t lines_in(const struct segment *segment)
{
    uint32_t count = segment->step_count, last_step = UINT32_MAX;
    struct notes notes = segment->notes;
    for (const struct note *note; (note = notes_take(&notes)); last_step = note->step)
        count += note->step == last_step;
    return count;
}

static char *put(char *to, const void *from, size_t count)
{
    return count ? mempcpy(to, from, count) : to;
}

bool builder_add_segment(struct builder *builder, const struct segment *segment, const struct step *shared_steps,
                         ww_error *error)
{
    const size_t operand_bytes = segment->operand_count * sizeof(struct operand);
    const size_t step_bytes = shared_steps ? 0 : segment->step_count * sizeof(struct step);
    const size_t notes_bytes = segment->notes.next ? (size_t)(segment->notes.end - segment->notes.next) : 0;
    const size_t bytes = sizeof(struct chunk) + operand_bytes + step_bytes + builder->patterns.count + notes_bytes;
    if (!array_reserve(&builder->block, builder->block.count + bytes))
        return fail_memory(error);

    struct chunk *chunk = (void *)(builder->block.items + builder->block.count);
    *chunk = (struct chunk){.shared_steps = shared_steps,
                            .bytes = (uint32_t)bytes,
                            .pattern_bytes = (uint32_t)builder->patterns.count,
                            .note_bytes = (uint32_t)notes_bytes,
                            .step_count = (uint16_t)segment->step_count,
                            .operand_count = (uint16_t)segment->operand_count};
    char *next = put((char *)chunk->operands, segment->operands, operand_bytes);
    next = put(next, segment->steps, step_bytes);
    next = put(next, builder->patterns.items, builder->patterns.count);
    put(next, segment->notes.next, notes_bytes);
    block_of(builder)->warps[builder->warp].line_count += lines_in(segment);
    builder->last_instruction = (shared_steps ? shared_steps : segment->steps)[segment->step_count - 1].instruction;
    clear_segment(builder);
    return keep_chunk(builder, chunk, error);
}

static bool end_segment(struct builder *builder, ww_error *error)
{
    if (!builder->step_count)
        return true;
    struct segment segment = {builder->steps, builder->operands, builder->step_count, builder->operand_count, {0}};
    if (builder->notes.count)
        segment.notes = (struct notes){builder->notes.items, builder->notes.items + builder->notes.count};
    return builder_add_segment(builder, &segment,
                               share_path(&builder->store->sharing, builder->steps, builder->step_count), error);
}

/* The tracer may close a spin loop's region after the warp has left it by its EXIT. */
static bool end_warp(struct builder *builder, ww_error *error)
{
    if (!end_segment(builder, error))
        return false;
    if (builder->last_instruction == UINT32_MAX)
        return true;
    const struct instruction *last = code_instruction(builder->code, builder->last_instruction);
    const bool has_exited = strncmp(last->opcode, "EXIT", strlen("EXIT")) == 0 || is_replay_marker(last);
    block_of(builder)->exited_warps += has_exited;
    block_of(builder)->unended_warps += !has_exited;
    builder->last_instruction = UINT32_MAX;
    return true;
}

bool builder_begin_warp(struct builder *builder, uint32_t warp, ww_error *error)
{
    if (!end_warp(builder, error))
        return false;
    const uint32_t start = (uint32_t)builder->block.count;
    builder->warp = warp;
    block_of(builder)->warps[warp] = (struct held_warp){.next = start, .end = start, .is_listed = true};
    return true;
}

bool builder_has_warp(const struct builder *builder, uint32_t warp)
{
    return block_of(builder)->warps[warp].is_listed;
}

bool builder_hold_pattern(struct builder *builder, struct operand *operand)
{
    const struct pattern *pattern = operand->pattern;
    if (pattern->id)
        return true;
    operand->pattern = NULL;
    return bytes_append(&builder->patterns, pattern, pattern_bytes(pattern->count));
}

/* Takes the last step back if it is the first of a pair with this one. */
static bool drop_first_of_pair(struct builder *builder, struct step step)
{
    if (!builder->step_count || builder->before_unpaired.step_count != builder->step_count - 1)
        return false;
    const struct step first = builder->steps[builder->step_count - 1];
    if (first.mask != step.mask ||
        code_instruction(builder->code, first.instruction)->pc != code_instruction(builder->code, step.instruction)->pc)
        return false;
    builder->step_count--;
    builder->operand_count = builder->before_unpaired.operand_count;
    builder->patterns.count = builder->before_unpaired.pattern_bytes;
    if (builder->pairs == PAIRS_DROPPED)
        builder->notes.count = builder->before_unpaired.note_bytes;
    builder->before_unpaired.step_count = UINT32_MAX;
    return true;
}

bool builder_add(struct builder *builder, const struct execution *execution, ww_error *error)
{
    const bool may_pair = builder->pairs != PAIRS_ABSENT && execution->operand_count &&
                          is_written_twice(code_instruction(builder->code, execution->step.instruction));
    if (!may_pair || !drop_first_of_pair(builder, execution->step)) {
        if ((!builder_step_room(builder) || !builder_operand_room(builder)) && !end_segment(builder, error))
            return false;
        if (may_pair)
            builder->before_unpaired = (struct segment_counts){builder->step_count, builder->operand_count,
                                                               builder->patterns.count, builder->notes.count};
    }
    if (execution->note_length &&
        !notes_append(&builder->notes, builder->step_count, execution->note, execution->note_length))
        return fail_memory(error);
    builder->steps[builder->step_count++] = execution->step;
    for (uint32_t i = 0; i < execution->operand_count; i++) {
        struct operand *added = &builder->operands[builder->operand_count++];
        *added = execution->operands[i];
        if (!builder_hold_pattern(builder, added))
            return fail_memory(error);
    }
    return true;
}

struct held_block *builder_end_block(struct builder *builder, const struct block_place *place, ww_error *error)
{
    if (!end_warp(builder, error) || !spill_flush(&builder->store->spill, error))
        return NULL;
    const size_t bytes = builder->last_block_bytes = builder->block.count;
    struct held_block *block = block_of(builder);
    if (bytes < builder->block.capacity && !(block = realloc(block, bytes)))
        return fail_memory(error), NULL;
    builder->block = (byte_array){0};

    block->place = *place;
    block->block.id = place->id;
    block->block.instruction_count = builder->code->instruction_count;
    block->bytes = bytes;
    atomic_fetch_add_explicit(&builder->store->held_bytes, bytes, memory_order_relaxed);
    return block;
}

void builder_free(struct builder *builder)
{
    drop_block(builder);
    array_free(&builder->patterns);
    array_free(&builder->notes);
}
