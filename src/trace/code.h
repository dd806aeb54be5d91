/* The static instructions of a trace's kernels. */
#ifndef TRACE_CODE_H
#define TRACE_CODE_H

#include "base/intern.h"
#include "trace/trace.h"

enum { CODE_SEGMENTS = 16, CODE_FIRST_SEGMENT = 16, CODE_UNNUMBERED = UINT32_MAX };

struct code {
    const char *name;
    uint32_t id;     /* in order of reading, which may run ahead */
    uint32_t number; /* in order of launch_open() */
    uint32_t instruction_count;
    bool is_whole;                               /* a packed trace gives all of it at once */
    uint32_t *places, place_count;               /* a hash table, at most half full, of indexes plus one */
    struct instruction *segments[CODE_SEGMENTS]; /* each twice as long as the last, so that none ever moves */
};

static inline uint32_t code_segment_of(uint32_t index)
{
    return 31 - (uint32_t)__builtin_clz(index / CODE_FIRST_SEGMENT + 1);
}

static inline struct instruction *code_slot(const struct code *code, uint32_t index)
{
    const uint32_t segment = code_segment_of(index);
    return &code->segments[segment][index + CODE_FIRST_SEGMENT - ((uint32_t)CODE_FIRST_SEGMENT << segment)];
}

/* A zeroed one is empty. */
struct codes {
    struct intern_table kernels, strings;
    ARRAY(struct code *) by_id;
    struct arena arena;
};

/* The code of the kernel with this name and architecture, which is empty at first. NULL if memory runs out. */
struct code *codes_find(struct codes *codes, const char *name, size_t name_length, uint32_t architecture);

/* A copy that lasts as long as the codes. NULL if memory runs out. */
const char *codes_keep(struct codes *codes, const char *text, size_t length);

/* Adds the instruction unless the code has its equal. Strings are copied, and `operand_count` is worked out. */
bool codes_add_instruction(struct codes *codes, struct code *code, const struct instruction *instruction,
                           uint32_t *index, ww_error *error);

/* False unless the code has its equal. It changes nothing, so threads may call it together. It has no `function`. */
bool codes_find_instruction(const struct codes *codes, const struct code *code, const struct instruction *instruction,
                            uint32_t *index);

void codes_free(struct codes *codes);

#endif
