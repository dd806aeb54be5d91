/* A warp's steps, from when the interpreter takes them until its block can be written. */
#include "tracer/warp_log.h"

enum { LEAST_WORDS = 512, MOST_HELD_BYTES = 32 << 20, WORD_BYTES = sizeof(uint64_t) };

_Static_assert(sizeof(struct step) == WORD_BYTES && sizeof(struct operand) == 2 * sizeof(uint64_t),
               "steps and operands are whole words");

bool warp_log_make_room(struct warp_log *log, struct log_store *store, size_t words, ww_error *error)
{
    if (log->words.count && store->held_bytes + log->words.capacity * WORD_BYTES > MOST_HELD_BYTES) {
        if (!array_push(&log->spilled, (struct spilled_words){store->spill.length, log->words.count}))
            return fail_memory(error);
        if (!spill_append(&store->spill, log->words.items, log->words.count * WORD_BYTES, error))
            return false;
        log->words.count = 0;
    }
    const size_t capacity = log->words.capacity;
    if (!array_reserve(&log->words, max_u64(log->words.count + words, LEAST_WORDS)))
        return fail_memory(error);
    store->held_bytes += (log->words.capacity - capacity) * WORD_BYTES;
    return true;
}

/* Segments end where a reader of text would end them. */
static bool encode_words(struct encoder *encoder, const uint64_t *next, size_t count, ww_error *error)
{
    struct step steps[MOST_SEGMENT_STEPS];
    struct operand operands[MOST_SEGMENT_OPERANDS];
    for (const uint64_t *end = next + count; next < end;) {
        struct segment segment = {.steps = steps, .operands = operands};
        for (size_t bytes = 0;
             next < end && segment.step_count < MOST_SEGMENT_STEPS && bytes < SEGMENT_OPERAND_BYTES;) {
            struct step *step = memcpy(&steps[segment.step_count++], next++, sizeof *step);
            for (uint32_t left = code_slot(encoder->code, step->instruction)->operand_count; left; left--) {
                struct operand *operand = memcpy(&operands[segment.operand_count++], next, sizeof *operand);
                if (!operand->pattern)
                    operand->pattern = (const void *)(next + 2);
                const size_t words = 2 + pattern_words(operand->pattern);
                next += words;
                bytes += words * WORD_BYTES;
            }
        }
        if (!encode_segment(encoder, &segment, error))
            return false;
    }
    return true;
}

static bool encode_spilled(const struct warp_log *log, struct spill *spill, struct encoder *encoder, ww_error *error)
{
    struct spill_reader reader = {0};
    bool encoded = spill_flush(spill, error);
    for (size_t i = 0; encoded && i < log->spilled.count; i++) {
        const struct spilled_words part = log->spilled.items[i];
        reader.next = part.start;
        reader.end = part.start + part.count * WORD_BYTES;
        reader.taken = reader.buffer.count;
        const uint64_t *words = spill_peek(spill, &reader, part.count * WORD_BYTES, error);
        encoded = words && encode_words(encoder, words, part.count, error);
        spill_discard(spill, part.start, reader.end);
    }
    array_free(&reader.buffer);
    return encoded;
}

bool warp_log_encode(struct warp_log *log, struct log_store *store, struct encoder *encoder, ww_error *error)
{
    encoder_begin_warp(encoder);
    if ((log->spilled.count && !encode_spilled(log, &store->spill, encoder, error)) ||
        (log->words.count && !encode_words(encoder, log->words.items, log->words.count, error)))
        return false;
    encoder_end_warp(encoder);
    log->words.count = log->spilled.count = 0;
    return true;
}

void warp_log_free(struct warp_log *log, struct log_store *store)
{
    store->held_bytes -= log->words.capacity * WORD_BYTES;
    array_free(&log->words);
    array_free(&log->spilled);
}
