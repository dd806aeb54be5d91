/* Writes a step as the tracer would, and notes where a line was written otherwise, so that none of its text is lost. */
#ifndef TRACE_SASS_SPELLING_H
#define TRACE_SASS_SPELLING_H

#include "trace/sass/header.h"

struct speller;

struct speller *speller_create(struct dialect dialect, const struct code *code, ww_error *error);
void speller_free(struct speller *speller);

struct written_line {
    const char *text;             /* as a grouped trace has it; it ends with a newline */
    const char *instruction_text; /* the same, after any block and warp ids */
    enum pairs pairs;
    struct dimensions block;
    uint32_t warp;
};

/* Gives the execution a note if it needs one. The note lasts until the next call. */
bool speller_take_note(struct speller *speller, const struct written_line *line, struct execution *execution,
                       ww_error *error);

/* Appends the segment's lines to `text`. */
bool speller_write(struct speller *speller, const struct segment *segment, struct dimensions block, uint32_t warp,
                   byte_array *text, ww_error *error);

#endif
