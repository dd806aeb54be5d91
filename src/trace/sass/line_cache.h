/* Turns instruction lines into steps, mostly without parsing them.
 *
 * A line's text, but for the digits of its mask and base address, has nearly always been seen before, and after the
 * same line as now. So each known line remembers what followed it, and the usual cost of a line is one comparison.
 * Of a scattered access, whose addresses never repeat, the text before and after them is known. */
#ifndef TRACE_SASS_LINE_CACHE_H
#define TRACE_SASS_LINE_CACHE_H

#include "trace/sass/header.h"
#include "trace/sass/line.h"

/* Where in a line the digits lie that differ from one execution to the next. */
struct holes {
    uint16_t mask, address;
    uint8_t address_digits; /* 0 without addresses */
};

struct known_line {
    struct known_line *successors[2];       /* the latest first; may be NULL */
    struct known_line *scattered_successor; /* may be NULL */
    const struct pattern *pattern;          /* NULL without addresses */
    struct step step;                       /* with the mask that it had last */
    char mask_digits[MASK_DIGITS];
    uint16_t length;      /* with the newline; of a scattered access, up to its addresses */
    uint8_t tail_length;  /* of a scattered access: the text after its addresses, which follows its stencil */
    uint8_t unshared_run; /* of a scattered access: how often in a row its addresses have been new; it wraps */
    struct holes holes;
    bool may_pair;    /* so only builder_add() may take it */
    bool is_approved; /* it needs no note with this mask, nor with any address that has as many digits */
    _Alignas(16) char stencil[];
};

/* Start with all zero but the first five. One serves all of a trace's launches. */
struct line_cache {
    struct codes *codes;
    struct sharing *sharing;
    bool keeps_notes;         /* so a line is expected only once it has been approved */
    bool adds_no_instruction; /* so a new one is an error */
    size_t most_bytes;        /* a full cache starts again */
    struct code *code;
    struct dialect dialect;

    struct intern_table texts;
    ARRAY(struct known_line *) lines; /* by the number of their text */
    struct arena arena;
    size_t bytes;
    struct known_line *last;                      /* NULL at first */
    bool last_is_current;                         /* the line that was just read is known, and so is `last` */
    struct known_line *last_of_warps[WARP_SLOTS]; /* of interleaved ones, by hash; a clash costs only time */
    uint32_t warp_slot;                           /* the current one's plus one, or 0 while none is in use */
    byte_array key;
    struct parsed_line parsed;
};

/* Says which kernel the next lines belong to. */
void line_cache_use(struct line_cache *cache, struct code *code, struct dialect dialect);

/* Says which of many interleaved warps the next line belongs to. */
static inline void line_cache_turn_to(struct line_cache *cache, uint32_t slot)
{
    if (cache->warp_slot)
        cache->last_of_warps[cache->warp_slot - 1] = cache->last;
    cache->warp_slot = slot + 1;
    cache->last = cache->last_of_warps[slot];
}

/* Reads an input's line from `text` to `end`, which is just after its newline. The error names no file. */
bool line_cache_read(struct line_cache *cache, const char *text, const char *end, struct execution *execution,
                     ww_error *error);

/* Says that the line that was just read needs no note. */
void line_cache_approve(struct line_cache *cache);

/* Moves lines from the input to the builder for as long as they are the expected ones, and says how many. */
uint64_t line_cache_read_expected(struct line_cache *cache, struct input *input, struct builder *builder,
                                  uint64_t most);

void line_cache_free(struct line_cache *cache);

#endif
