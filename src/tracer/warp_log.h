/* A warp's steps, from when the interpreter takes them until its block can be written. Past a bound they wait on disk.
 */
#ifndef TRACER_WARP_LOG_H
#define TRACER_WARP_LOG_H

#include "trace/packed/encoder.h"

/* What a launch's logs have in common. A zeroed one is empty. */
struct log_store {
    size_t held_bytes;
    struct spill spill;
};

struct spilled_words {
    uint64_t start, count;
};

/* A step is one word. Each of its operands is its base, and then its shared pattern's address, or 0 and a pattern.
 * A zeroed one is empty. */
struct warp_log {
    ARRAY(uint64_t) words;
    ARRAY(struct spilled_words) spilled; /* what came before them */
};

bool warp_log_make_room(struct warp_log *log, struct log_store *store, size_t words, ww_error *error);

static inline size_t pattern_words(const struct pattern *pattern)
{
    return pattern->id ? 0 : pattern_bytes(pattern->count) / sizeof(uint64_t);
}

ALWAYS_INLINE bool warp_log_add(struct warp_log *log, struct log_store *store, struct step step,
                                const struct operand *operands, uint32_t operand_count, ww_error *error)
{
    size_t words = 1;
    for (uint32_t i = 0; i < operand_count; i++)
        words += 2 + pattern_words(operands[i].pattern);
    if (UNLIKELY(log->words.count + words > log->words.capacity) && !warp_log_make_room(log, store, words, error))
        return false;
    uint64_t *next = mempcpy(log->words.items + log->words.count, &step, sizeof step);
    for (const struct operand *operand = operands; operand < operands + operand_count; operand++) {
        const struct operand held = {operand->base, operand->pattern->id ? operand->pattern : NULL};
        next = mempcpy(next, &held, sizeof held);
        if (!held.pattern)
            next = mempcpy(next, operand->pattern, pattern_bytes(operand->pattern->count));
    }
    log->words.count += words;
    return true;
}

/* Writes the log as the encoder's next warp, and empties it. */
bool warp_log_encode(struct warp_log *log, struct log_store *store, struct encoder *encoder, ww_error *error);

void warp_log_free(struct warp_log *log, struct log_store *store);

#endif
