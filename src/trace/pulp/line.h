/* The parts of one line of GVSOC's instruction trace. */
#ifndef TRACE_PULP_LINE_H
#define TRACE_PULP_LINE_H

#include "trace/log_text.h"
#include "trace/trace.h"

struct gvsoc_line {
    uint64_t core, cycle;
    uint64_t time_ps; /* 0 where the line has lost it */
    uint32_t pc;
    struct text cluster; /* the path before the core's number */
    struct text place;   /* FUNCTION:LINE, or empty */
    struct text mnemonic;
    struct text rest; /* the operands and values */
};

enum gvsoc_line_kind { GVSOC_OTHER, GVSOC_BROKEN, GVSOC_INSTRUCTION, GVSOC_SHORT };

/* The host core's lines, and all that are no instruction's, are GVSOC_OTHER. One in the short format is not read. */
enum gvsoc_line_kind gvsoc_parse_line(struct text text, struct gvsoc_line *line);

/* Lists the registers that the line shows as written and as read. */
void gvsoc_list_registers(const struct gvsoc_line *line, struct instruction *instruction);

/* False if the line shows no data address. */
bool gvsoc_address(const struct gvsoc_line *line, uint32_t *address);

/* What a store writes. A line does not show the value of x0. */
uint32_t gvsoc_stored_value(const struct gvsoc_line *line);

/* The value of the last register that the line shows as read, if it shows one. */
uint32_t gvsoc_last_source(const struct gvsoc_line *line, uint32_t otherwise);

#endif
