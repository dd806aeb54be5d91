/* Writes the blocks of one launch into a packed trace. */
#include "trace/packed/encoder.h"

static void forget_tables(struct encoder *encoder)
{
    intern_free(&encoder->paths);
    intern_free(&encoder->patterns);
    encoder->shared_tags.count = encoder->table_bytes = 0;
}

static bool encode_path(struct encoder *encoder, const struct step *steps, uint32_t count)
{
    const size_t known = encoder->paths.keys.count;
    const uint32_t number = intern(&encoder->paths, steps, count * sizeof *steps);
    if (number == INTERN_NONE)
        return false;
    write_number(encoder->writer, number < known ? TAG_FIRST_PATH + number : TAG_NEW_PATH);
    if (number < known)
        return true;
    encoder->table_bytes += table_entry_bytes(count);
    write_number(encoder->writer, count - 1);
    uint32_t next_instruction = 0, last_written = 0;
    for (const struct step *step = steps; step < steps + count; next_instruction = step++->instruction + 1) {
        const enum mask_tag tag = step->mask == UINT32_MAX     ? MASK_FULL
                                  : step->mask == 0            ? MASK_EMPTY
                                  : step->mask == last_written ? MASK_LAST_WRITTEN
                                                               : MASK_WRITTEN;
        write_number(encoder->writer, fold_sign((uint64_t)step->instruction - next_instruction) * MASK_TAGS + tag);
        if (tag == MASK_WRITTEN)
            write_number(encoder->writer, last_written = step->mask);
    }
    return true;
}

static bool encode_pattern(struct encoder *encoder, const struct pattern *pattern)
{
    if (pattern->id < encoder->shared_tags.count && encoder->shared_tags.items[pattern->id])
        return write_number(encoder->writer, encoder->shared_tags.items[pattern->id]), true;
    const size_t known = encoder->patterns.keys.count;
    const uint32_t number = intern(&encoder->patterns, pattern->offsets, pattern->count * sizeof *pattern->offsets);
    if (number == INTERN_NONE || !array_extend(&encoder->shared_tags, (size_t)pattern->id + 1))
        return false;
    encoder->shared_tags.items[pattern->id] = pattern->id ? TAG_FIRST_PATTERN + number : 0;
    write_number(encoder->writer, number < known ? TAG_FIRST_PATTERN + number : TAG_NEW_PATTERN);
    if (number < known)
        return true;
    encoder->table_bytes += table_entry_bytes(pattern->count);
    write_number(encoder->writer, pattern->count);
    uint64_t bits = 0;
    for (uint32_t i = 1; i < pattern->count; i++)
        bits |= (uint64_t)pattern->offsets[i];
    const uint32_t shift = bits ? lowest_bit(bits) : 0;
    write_number(encoder->writer, shift);
    for (uint32_t i = 1; i < pattern->count; i++)
        write_signed(encoder->writer,
                     (uint64_t)(pattern->offsets[i] >> shift) - (uint64_t)(pattern->offsets[i - 1] >> shift));
    return true;
}

static bool encode_operands(struct encoder *encoder, const struct segment *segment)
{
    const struct operand *operand = segment->operands;
    for (const struct step *step = segment->steps; step < segment->steps + segment->step_count; step++)
        for (uint32_t i = 0; i < code_slot(encoder->code, step->instruction)->operand_count; i++, operand++) {
            if (!encode_pattern(encoder, operand->pattern))
                return false;
            if (!operand->pattern->count)
                continue;
            uint64_t *last_base = &encoder->last_bases.items[slot_of_operand(step->instruction, i)];
            write_signed(encoder->writer, operand->base - *last_base);
            *last_base = operand->base;
        }
    return true;
}

static void encode_notes(struct frame_writer *writer, struct notes notes)
{
    uint32_t last_step = 0;
    for (const struct note *note; (note = notes_take(&notes)); last_step = note->step) {
        write_number(writer, note->step - last_step + 1);
        write_text(writer, note->bytes, note->length);
    }
    write_number(writer, 0);
}

void encoder_begin_warp(struct encoder *encoder)
{
    surveyor_begin_warp(encoder->surveyor);
    write_number(encoder->writer, true);
}

bool encode_segment(struct encoder *encoder, const struct segment *segment, ww_error *error)
{
    if (encoder->table_bytes > FORGET_TABLES_BYTES) {
        write_number(encoder->writer, TAG_FORGET);
        forget_tables(encoder);
    }
    if (!encode_path(encoder, segment->steps, segment->step_count) || !encode_operands(encoder, segment))
        return fail_memory(error);
    encode_notes(encoder->writer, segment->notes);
    surveyor_add_segment(encoder->surveyor, segment);
    if (encoder->writer->has_failed)
        *error = encoder->writer->error;
    return !encoder->writer->has_failed;
}

void encoder_end_warp(struct encoder *encoder)
{
    write_number(encoder->writer, TAG_END_OF_WARP);
}

static bool encode_warp(struct encoder *encoder, struct held_block *block, uint32_t warp, ww_error *error)
{
    if (!block->warps[warp].is_listed)
        return surveyor_begin_warp(encoder->surveyor), write_number(encoder->writer, false), true;
    encoder_begin_warp(encoder);
    for (struct segment segment; block_next_segment(block, warp, &segment, error);) {
        if (!segment.step_count)
            return encoder_end_warp(encoder), true;
        if (!encode_segment(encoder, &segment, error))
            return false;
    }
    return false;
}

static void encode_move(struct frame_writer *writer, struct dimensions from, struct dimensions to)
{
    write_signed(writer, (uint64_t)to.x - from.x);
    write_signed(writer, (uint64_t)to.y - from.y);
    write_signed(writer, (uint64_t)to.z - from.z);
}

bool encoder_begin_block(struct encoder *encoder, const struct block *block, const struct block_place *place,
                         ww_error *error)
{
    const struct block_place *last = &encoder->last_place;
    write_number(encoder->writer, place->names_cluster ? TAG_BLOCK_IN_CLUSTER : TAG_BLOCK);
    encode_move(encoder->writer, last->id, place->id);
    if (place->names_cluster) {
        encode_move(encoder->writer, last->cluster, place->cluster);
        encode_move(encoder->writer, last->within_cluster, place->within_cluster);
        write_number(encoder->writer, place->cluster_rank);
    }
    encoder->last_place = *place;
    surveyor_begin_block(encoder->surveyor);
    return array_extend(&encoder->last_bases, (size_t)block->instruction_count + 1) || fail_memory(error);
}

bool encode_block(struct encoder *encoder, struct held_block *block, ww_error *error)
{
    if (!encoder_begin_block(encoder, &block->block, &block->place, error))
        return false;
    for (uint32_t warp = 0; warp < block->block.warp_count; warp++)
        if (!encode_warp(encoder, block, warp, error))
            return false;
    return true;
}

void encoder_finish(struct encoder *encoder)
{
    write_number(encoder->writer, TAG_NO_MORE_BLOCKS);
    encoder_free(encoder);
}

void encoder_free(struct encoder *encoder)
{
    forget_tables(encoder);
    array_free(&encoder->shared_tags);
    array_free(&encoder->last_bases);
}
