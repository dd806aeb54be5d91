/* Reads the blocks of one launch from a packed trace. */
#include "trace/packed/decoder.h"

/* An operand's pattern has one offset for each active lane, or else follows one of these rules. */
enum { RULE_TRANSFERS = UINT32_MAX, RULE_BULK_VALUES = UINT32_MAX - 1, RULE_REGISTER_VALUE = UINT32_MAX - 2 };

/* The shelves take what they are offered twice. */
enum { OFFERS = 2 };

struct expected_operand {
    uint32_t slot, count_or_rule;
};

struct numbered_path {
    const struct step *steps;
    const struct expected_operand *operands;
    uint32_t step_count, operand_count;
    uint8_t offers_left;
    bool is_shared;
};

struct numbered_pattern {
    const struct pattern *pattern;
    uint32_t count;
    uint8_t offers_left;
    bool is_shared;
};

static bool count_entry(struct decoder *decoder, uint32_t count)
{
    decoder->table_bytes += table_entry_bytes(count);
    return !decoder->section.has_failed &&
           (decoder->table_bytes <= MOST_TABLES_BYTES || section_damaged(&decoder->section, "its tables are too long"));
}

static const void *keep(struct decoder *decoder, const void *bytes, size_t count)
{
    return arena_copy(&decoder->tables, bytes, count);
}

static void offer_path(struct decoder *decoder, struct numbered_path *path)
{
    const struct step *shared = share_path(&decoder->launch->trace->store.sharing, path->steps, path->step_count);
    path->is_shared = shared;
    path->steps = shared ? shared : path->steps;
    path->offers_left = shared ? 0 : path->offers_left - 1;
}

/* Gives the operand a shared pattern if there is one to be had, or else a copy in the builder. */
static bool settle_pattern(struct decoder *decoder, struct numbered_pattern *numbered, struct builder *builder,
                           struct operand *operand)
{
    if (numbered->offers_left) {
        numbered->offers_left--;
        operand->pattern = numbered->pattern = share_pattern(&builder->store->sharing, numbered->pattern);
        numbered->is_shared = numbered->pattern->id;
    }
    if (builder->patterns.count + pattern_bytes(numbered->count) > MOST_SEGMENT_PATTERN_BYTES)
        return section_damaged(&decoder->section, "a segment has too many addresses");
    return builder_hold_pattern(builder, operand) || section_out_of_memory(&decoder->section);
}

static uint32_t expect_operands(const struct instruction *instruction, struct step step,
                                struct expected_operand *expected)
{
    uint32_t count = 0;
    if (instruction->has_addresses)
        expected[count++].count_or_rule = instruction->has_bulk ? RULE_TRANSFERS : count_bits(step.mask);
    if (instruction->has_bulk)
        expected[count++].count_or_rule = RULE_BULK_VALUES;
    if (instruction->has_value)
        expected[count++].count_or_rule = RULE_REGISTER_VALUE;
    for (uint32_t i = 0; i < count; i++)
        expected[i].slot = slot_of_operand(step.instruction, i);
    return count;
}

static bool decode_new_path(struct decoder *decoder)
{
    struct section *section = &decoder->section;
    const struct code *code = decoder->launch->code;
    struct step steps[MOST_SEGMENT_STEPS];
    struct expected_operand operands[MOST_SEGMENT_OPERANDS + MOST_OPERANDS];
    uint32_t masks[MASK_TAGS] = {[MASK_FULL] = UINT32_MAX}, operand_count = 0;
    const uint32_t step_count = read_up_to(section, MOST_SEGMENT_STEPS - 1) + 1;
    for (uint32_t i = 0, index = 0; i < step_count; i++, index++) {
        const uint64_t jump_and_tag = read_number(section);
        index += (uint32_t)unfold_sign(jump_and_tag / MASK_TAGS);
        if (jump_and_tag % MASK_TAGS == MASK_WRITTEN)
            masks[MASK_WRITTEN] = masks[MASK_LAST_WRITTEN] = read_up_to(section, UINT32_MAX);
        if (index >= code->instruction_count)
            return section_damaged(section, "a step has no instruction");
        steps[i] = (struct step){index, masks[jump_and_tag % MASK_TAGS]};
        const struct instruction *instruction = code_slot(code, index);
        if (instruction->operand_count &&
            (operand_count += expect_operands(instruction, steps[i], operands + operand_count)) > MOST_SEGMENT_OPERANDS)
            return section_damaged(section, "a path has too many operands");
    }
    struct numbered_path path = {steps, NULL, step_count, operand_count, OFFERS, false};
    if (!count_entry(decoder, path.step_count))
        return false;
    offer_path(decoder, &path);
    if (!path.is_shared)
        path.steps = keep(decoder, steps, path.step_count * sizeof *steps);
    path.operands = keep(decoder, operands, path.operand_count * sizeof *operands);
    return (path.steps && path.operands && array_push(&decoder->paths, path)) ||
           section_out_of_memory(&decoder->section);
}

static bool decode_new_pattern(struct decoder *decoder)
{
    const uint32_t count = read_up_to(&decoder->section, MOST_BULK_TRANSFERS);
    if (!count_entry(decoder, count))
        return false;
    struct pattern *pattern = arena_allocate(&decoder->tables, 1, pattern_bytes(count));
    if (!pattern)
        return section_out_of_memory(&decoder->section);
    pattern->count = count;
    const uint32_t shift = read_up_to(&decoder->section, 63);
    uint64_t offset = 0;
    for (uint32_t i = 1; i < count; i++) {
        offset += read_signed(&decoder->section) << shift;
        pattern->offsets[i] = (int64_t)offset;
    }
    const struct numbered_pattern numbered = {pattern, count, OFFERS, false};
    return array_push(&decoder->patterns, numbered) || section_out_of_memory(&decoder->section);
}

static bool follows_rule(struct operand operand, uint32_t rule)
{
    const struct pattern *pattern = operand.pattern;
    if (rule == RULE_BULK_VALUES)
        return pattern->count == BULK_VALUE_COUNT &&
               operand.base + (uint64_t)pattern->offsets[BULK_BYTES] <= MOST_BULK_BYTES &&
               operand.base + (uint64_t)pattern->offsets[BULK_MULTICAST_RANKS] <= UINT32_MAX;
    return rule == RULE_TRANSFERS ||
           (rule == RULE_REGISTER_VALUE && (pattern->count == 1 || pattern->count == WARP_LANES));
}

static bool decode_operands(struct decoder *decoder, const struct numbered_path *path, struct builder *builder)
{
    struct section *section = &decoder->section;
    for (uint32_t i = 0, count = path->operand_count; i < count; i++) {
        uint64_t number = read_number(section) - TAG_FIRST_PATTERN;
        if (UNLIKELY(number >= decoder->patterns.count)) {
            if (number + TAG_FIRST_PATTERN != TAG_NEW_PATTERN || !decode_new_pattern(decoder))
                return section_damaged(section, "an operand has no pattern");
            number = decoder->patterns.count - 1;
        }
        struct numbered_pattern *numbered = &decoder->patterns.items[number];
        const struct expected_operand expected = path->operands[i];
        const uint64_t base = numbered->count ? decoder->last_bases[expected.slot] += read_signed(section) : 0;
        builder->operands[i] = (struct operand){base, numbered->pattern};
        if (UNLIKELY(numbered->count != expected.count_or_rule) &&
            !follows_rule(builder->operands[i], expected.count_or_rule))
            return section_damaged(section, "an operand does not fit its instruction");
        if (UNLIKELY(!numbered->is_shared) && !settle_pattern(decoder, numbered, builder, &builder->operands[i]))
            return false;
    }
    return true;
}

static bool decode_notes(struct decoder *decoder, struct segment *segment)
{
    enum { MOST_NOTE_BYTES = MOST_LINE_BYTES + 16, MOST_NOTES_BYTES = 2 * MOST_NOTE_BYTES + 2 * SEGMENT_OPERAND_BYTES };
    struct section *section = &decoder->section;
    byte_array *notes = &decoder->notes;
    notes->count = 0;
    for (uint32_t step = 0, gap; (gap = read_up_to(section, segment->step_count - step));) {
        step += gap - 1;
        if (!read_text(section, MOST_NOTE_BYTES, &decoder->note) ||
            notes->count + decoder->note.count > MOST_NOTES_BYTES)
            return section_damaged(section, "a segment has too many notes");
        if (decoder->launch->trace->options.keeps_notes &&
            !notes_append(notes, step, decoder->note.items, (uint32_t)decoder->note.count))
            return section_out_of_memory(&decoder->section);
    }
    if (notes->count)
        segment->notes = (struct notes){notes->items, notes->items + notes->count};
    return !section->has_failed;
}

static void forget_tables(struct decoder *decoder)
{
    decoder->paths.count = decoder->patterns.count = decoder->table_bytes = 0;
    arena_free(&decoder->tables);
}

static const struct numbered_path *decode_path(struct decoder *decoder, uint64_t tag)
{
    if (tag == TAG_NEW_PATH)
        return decode_new_path(decoder) ? &decoder->paths.items[decoder->paths.count - 1] : NULL;
    if (tag - TAG_FIRST_PATH >= decoder->paths.count)
        return section_damaged(&decoder->section, "a segment has no path"), NULL;
    struct numbered_path *path = &decoder->paths.items[tag - TAG_FIRST_PATH];
    if (path->offers_left)
        offer_path(decoder, path);
    return path;
}

static bool decode_warp(struct decoder *decoder, struct builder *builder, ww_error *error)
{
    for (uint64_t tag; (tag = read_number(&decoder->section)) != TAG_END_OF_WARP;) {
        if (tag == TAG_FORGET) {
            forget_tables(decoder);
            continue;
        }
        const struct numbered_path *path = decode_path(decoder, tag);
        if (!path || !decode_operands(decoder, path, builder))
            break;
        struct segment segment = {path->steps, builder->operands, path->step_count, path->operand_count, {0}};
        if (!decode_notes(decoder, &segment))
            break;
        if (!builder_add_segment(builder, &segment, path->is_shared ? path->steps : NULL, error))
            return false;
    }
    return !decoder->section.has_failed || section_check(&decoder->section, error);
}

static void decode_move(struct section *section, struct dimensions *place)
{
    place->x += (uint32_t)read_signed(section);
    place->y += (uint32_t)read_signed(section);
    place->z += (uint32_t)read_signed(section);
}

static bool decode_place(struct decoder *decoder, bool names_cluster, ww_error *error)
{
    struct section *section = &decoder->section;
    struct block_place *place = &decoder->place;
    decode_move(section, &place->id);
    if (names_cluster) {
        decode_move(section, &place->cluster);
        decode_move(section, &place->within_cluster);
        place->cluster_rank = read_up_to(section, UINT32_MAX);
        place->names_cluster = true;
    } else {
        *place = (struct block_place){.id = place->id};
    }
    if (!launch_check_place(&decoder->launch->launch, place, error))
        section_damaged(section, "a block is out of place");
    return section_check(section, error);
}

bool decode_block(struct open_launch *launch, struct held_block **block, ww_error *error)
{
    struct decoder *decoder = launch->state;
    struct section *section = &decoder->section;
    struct builder *builder = &launch->trace->builder;
    const uint32_t tag = read_up_to(section, TAG_BLOCK_IN_CLUSTER), warp_count = launch_warp_count(&launch->launch);
    *block = NULL;
    if (tag == TAG_NO_MORE_BLOCKS) {
        if (!section_has_ended(section) || !decoder->launch)
            section_damaged(section, "a launch ends early");
        return section_check(section, error);
    }
    decoder->launch = launch;
    if (!decoder->last_bases && !(decoder->last_bases = calloc(launch->code->instruction_count + 1, sizeof(uint64_t))))
        return fail_memory(error);
    if (!decode_place(decoder, tag == TAG_BLOCK_IN_CLUSTER, error) ||
        !builder_begin_block(builder, launch->code, warp_count, PAIRS_ABSENT, error))
        return false;
    for (uint32_t warp = 0; warp < warp_count; warp++)
        if (read_up_to(section, 1) &&
            (!builder_begin_warp(builder, warp, error) || !decode_warp(decoder, builder, error)))
            return false;
    return section_check(section, error) && (*block = builder_end_block(builder, &decoder->place, error));
}

void decoder_close(void *state)
{
    struct decoder *decoder = state;
    section_close(&decoder->section);
    forget_tables(decoder);
    array_free(&decoder->paths);
    array_free(&decoder->patterns);
    array_free(&decoder->note);
    array_free(&decoder->notes);
    free(decoder->last_bases);
    free(decoder);
}
