/* A kernel's code in a packed trace. */
#ifndef TRACE_PACKED_INSTRUCTIONS_H
#define TRACE_PACKED_INSTRUCTIONS_H

#include "trace/code.h"
#include "trace/packed/details.h"

/* False without memory. */
bool write_code(struct frame_writer *writer, const struct code *code, struct written_files *files);

/* The code must end up with exactly the section's instructions, in its order. */
bool read_code(struct section *section, struct codes *codes, struct code *code, const struct read_files *files,
               ww_error *error);

#endif
