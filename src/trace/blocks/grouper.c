/* Sorts the steps of interleaved warps by block and warp. */
#include "trace/blocks/grouper.h"

enum { HELD_BYTES = 16 << 20, BYTES_PER_WARP = 192, RUN_BATCH_BYTES = 1 << 15 };

struct open_piece {
    struct piece piece;
    byte_array records;
};

/* Pieces in order, on disk. */
struct run {
    struct piece head; /* its records are the next in the reader */
    struct spill_reader reader;
};

/* A step as it is held. Each operand follows, with its pattern if that is not shared, and then the note. */
struct record {
    uint32_t instruction : 28, operand_count : 2, has_note : 1;
    uint32_t mask;
};

static bool append_record(byte_array *records, const struct execution *execution)
{
    const struct record record = {execution->step.instruction % (1U << 28), execution->operand_count % 4,
                                  execution->note_length > 0, execution->step.mask};
    if (!array_reserve(records, records->count + sizeof record))
        return false;
    memcpy(records->items + records->count, &record, sizeof record);
    records->count += sizeof record;
    bool appended = true;
    for (uint32_t i = 0; i < execution->operand_count; i++) {
        const struct pattern *pattern = execution->operands[i].pattern;
        const struct operand operand = {execution->operands[i].base, pattern->id ? pattern : NULL};
        appended = appended && bytes_append(records, &operand, sizeof operand) &&
                   (pattern->id || bytes_append(records, pattern, pattern_bytes(pattern->count)));
    }
    return appended && (!record.has_note || notes_append(records, 0, execution->note, execution->note_length));
}

static bool build_records(struct builder *builder, const char *next, size_t bytes, ww_error *error)
{
    for (const char *end = next + bytes; next < end;) {
        const struct record *record = (const void *)next;
        if (!record->operand_count && !record->has_note && builder_step_room(builder) &&
            builder_operand_room(builder)) {
            builder->steps[builder->step_count++] = (struct step){record->instruction, record->mask};
            next += sizeof *record;
            continue;
        }
        struct execution execution;
        execution.step = (struct step){record->instruction, record->mask};
        execution.operand_count = record->operand_count;
        execution.note_length = 0;
        next += sizeof *record;
        for (struct operand *operand = execution.operands; operand < execution.operands + record->operand_count;
             operand++) {
            memcpy(operand, next, sizeof *operand);
            next += sizeof *operand;
            if (!operand->pattern) {
                operand->pattern = (const void *)next;
                next += pattern_bytes(operand->pattern->count);
            }
        }
        if (record->has_note) {
            const struct note *note = (const void *)next;
            execution.note = note->bytes;
            execution.note_length = note->length;
            next += note_bytes(note->length);
        }
        if (!builder_add(builder, &execution, error))
            return false;
    }
    return true;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_pieces(const void *first, const void *second)
{
    const struct piece *a = first, *b = second;
    const int rows =
        compare_numbers((uint64_t)a->place.id.z << 32 | a->place.id.y, (uint64_t)b->place.id.z << 32 | b->place.id.y);
    return rows ? rows
                : compare_numbers((uint64_t)a->place.id.x << 32 | a->warp, (uint64_t)b->place.id.x << 32 | b->warp);
}

static void forget_warps(struct grouper *grouper)
{
    intern_free(&grouper->warps);
    free(grouper->guesses);
    grouper->guesses = NULL;
}

static void sort_pieces(struct grouper *grouper)
{
    forget_warps(grouper);
    if (grouper->pieces.count)
        qsort(grouper->pieces.items, grouper->pieces.count, sizeof *grouper->pieces.items, compare_pieces);
}

static void free_pieces(struct grouper *grouper)
{
    for (size_t i = 0; i < grouper->pieces.count; i++)
        array_free(&grouper->pieces.items[i].records);
    array_free(&grouper->pieces);
    grouper->held_bytes = 0;
}

static bool write_run(struct grouper *grouper, ww_error *error)
{
    if (!grouper->pieces.count)
        return true;
    sort_pieces(grouper);
    struct run run = {grouper->pieces.items[0].piece, {.next = grouper->spill->length, .batch_bytes = RUN_BATCH_BYTES}};
    for (size_t i = 0; i < grouper->pieces.count; i++) {
        const struct open_piece *open = &grouper->pieces.items[i];
        if ((i && !spill_append(grouper->spill, &open->piece, sizeof open->piece, error)) ||
            !spill_append(grouper->spill, open->records.items, open->records.count, error))
            return false;
    }
    run.reader.end = grouper->spill->length;
    free_pieces(grouper);
    return (array_push(&grouper->runs, run) || fail_memory(error)) && spill_flush(grouper->spill, error);
}

/* The number of the warp's piece, which is the next free one if it has none. INTERN_NONE if memory runs out. */
static uint32_t piece_number(struct grouper *grouper, struct dimensions block, uint32_t warp)
{
    uint32_t *guess = &grouper->guesses[warp_slot(block, warp)];
    const struct piece *piece = *guess < grouper->pieces.count ? &grouper->pieces.items[*guess].piece : NULL;
    if (piece && piece->warp == warp && piece->place.id.x == block.x && piece->place.id.y == block.y &&
        piece->place.id.z == block.z)
        return *guess;
    const uint32_t key[] = {block.x, block.y, block.z, warp};
    return *guess = intern(&grouper->warps, key, sizeof key);
}

bool grouper_add(struct grouper *grouper, const struct block_place *place, uint32_t warp,
                 const struct execution *execution, ww_error *error)
{
    if (!grouper->guesses && !(grouper->guesses = calloc(WARP_SLOTS, sizeof *grouper->guesses)))
        return fail_memory(error);
    const uint32_t number = piece_number(grouper, place->id, warp);
    if (number >= grouper->pieces.count) {
        if (number == INTERN_NONE || !array_push(&grouper->pieces, (struct open_piece){.piece = {*place, warp, 0}}))
            return fail_memory(error);
        grouper->held_bytes += BYTES_PER_WARP;
    }
    struct open_piece *open = &grouper->pieces.items[number];
    const size_t old_capacity = open->records.capacity;
    if (!append_record(&open->records, execution))
        return fail_memory(error);
    open->piece.bytes = open->records.count;
    grouper->held_bytes += open->records.capacity - old_capacity;
    return grouper->held_bytes <= HELD_BYTES || write_run(grouper, error);
}

bool grouper_finish(struct grouper *grouper, bool to_disk, ww_error *error)
{
    if (to_disk || grouper->runs.count)
        return write_run(grouper, error);
    sort_pieces(grouper);
    return true;
}

void grouper_free(struct grouper *grouper)
{
    forget_warps(grouper);
    free_pieces(grouper);
    array_free(&grouper->runs);
}

/* Later pieces first. Of one warp's pieces, the later lies further into the file. */
static int compare_runs(const void *first, const void *second)
{
    const struct run *a = first, *b = second;
    const int order = compare_pieces(&b->head, &a->head);
    return order ? order : compare_numbers(b->reader.end, a->reader.end);
}

bool grouper_begin_pass(const struct grouper *grouper, struct grouper_pass *pass, ww_error *error)
{
    *pass = (struct grouper_pass){.grouper = grouper};
    for (size_t i = 0; i < grouper->runs.count; i++)
        if (!array_push(&pass->runs, grouper->runs.items[i]))
            return fail_memory(error);
    if (pass->runs.count)
        qsort(pass->runs.items, pass->runs.count, sizeof *pass->runs.items, compare_runs);
    return true;
}

static const struct piece *next_piece(const struct grouper_pass *pass)
{
    if (pass->runs.count)
        return &pass->runs.items[pass->runs.count - 1].head;
    return pass->next_piece < pass->grouper->pieces.count ? &pass->grouper->pieces.items[pass->next_piece].piece : NULL;
}

/* Reads the next head of the last run, and moves the run to its place in the order. */
static bool advance_run(struct grouper_pass *pass, ww_error *error)
{
    struct run *run = &pass->runs.items[pass->runs.count - 1];
    if (run->reader.taken == run->reader.buffer.count) { /* a long piece has made the buffer long */
        array_free(&run->reader.buffer);
        run->reader.taken = 0;
    }
    if (!spill_reader_has_more(&run->reader))
        return pass->runs.count--, true;
    const struct piece *head = spill_peek(pass->grouper->spill, &run->reader, sizeof *head, error);
    if (!head)
        return false;
    run->reader.taken += sizeof *head;
    run->head = *head;
    const struct run moved = *run;
    for (; run > pass->runs.items && compare_runs(&moved, run - 1) < 0; run--)
        run[0] = run[-1];
    *run = moved;
    return true;
}

static bool build_piece(struct grouper_pass *pass, struct builder *builder, ww_error *error)
{
    if (!pass->runs.count) {
        const byte_array *records = &pass->grouper->pieces.items[pass->next_piece++].records;
        return build_records(builder, records->items, records->count, error);
    }
    struct run *run = &pass->runs.items[pass->runs.count - 1];
    const char *records = spill_peek(pass->grouper->spill, &run->reader, run->head.bytes, error);
    run->reader.taken += run->head.bytes;
    return records && build_records(builder, records, run->head.bytes, error) && advance_run(pass, error);
}

bool grouper_next_block(struct grouper_pass *pass, struct builder *builder, const struct code *code,
                        uint32_t warp_count, enum pairs pairs, struct held_block **block, ww_error *error)
{
    *block = NULL;
    if (!next_piece(pass))
        return true;
    struct piece wanted = *next_piece(pass);
    if (!builder_begin_block(builder, code, warp_count, pairs, error))
        return false;
    for (wanted.warp = 0; wanted.warp < warp_count; wanted.warp++) {
        if (!builder_begin_warp(builder, wanted.warp, error))
            return false;
        while (next_piece(pass) && compare_pieces(next_piece(pass), &wanted) == 0)
            if (!build_piece(pass, builder, error))
                return false;
    }
    return (*block = builder_end_block(builder, &wanted.place, error));
}

void grouper_end_pass(struct grouper_pass *pass)
{
    for (size_t i = 0; i < pass->runs.count; i++)
        array_free(&pass->runs.items[i].reader.buffer);
    array_free(&pass->runs);
}
