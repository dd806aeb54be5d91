/* The grammar of one instruction line, in every version of the tracer. */
#ifndef TRACE_SASS_LINE_H
#define TRACE_SASS_LINE_H

#include "trace/blocks/builder.h"

enum { MOST_OPCODE_BYTES = 255, MASK_DIGITS = 8 };

enum address_mode { ADDRESSES_LISTED, ADDRESSES_STRIDED, ADDRESSES_DELTAS, TRANSFERS_LISTED, TRANSFERS_DELTAS };

/* Start with a zeroed one; it can be used again and again. */
struct parsed_line {
    struct instruction instruction;
    uint32_t mask;
    uint32_t operand_count;
    struct operand operands[MOST_OPERANDS]; /* with unshared patterns */

    /* How it was written. */
    bool has_extra_numbers, has_source_line, says_no_value, has_more_fields;
    enum address_mode address_mode;
    const char *first_address;    /* its "0x", or NULL */
    const char *addresses, *tail; /* where the width ends, and where the addresses do */

    char opcode[MOST_OPCODE_BYTES + 1];
    pattern_room rooms[MOST_OPERANDS];
};

/* How many of the characters at `text` could be an opcode, which starts with a letter. */
size_t opcode_length(const char *text);

/* Where the mask starts, and how many numbers stand before the PC. NULL if the line has no PC and mask. */
const char *line_find_mask(const char *text, uint32_t *leading_numbers);

/* `text` starts after any block and warp ids, and ends with a newline. Tracers before version 4 may list more addresses
 * than there are active lanes. The error names no file. */
bool line_parse(struct parsed_line *line, const char *text, bool may_list_idle_lanes, ww_error *error);

/* Parses only a line's addresses, from where its width ends, into the first operand. Gives their end, or NULL. */
const char *line_parse_addresses(struct parsed_line *line, const char *text, uint32_t mask, bool may_list_idle_lanes);

void parsed_line_free(struct parsed_line *line);

/* The names of the kinds of register. */
struct register_kind {
    const char *prefix;
    uint16_t first, count;
};

enum { REGISTER_KINDS = 4 };
extern const struct register_kind register_kinds[REGISTER_KINDS];

#endif
