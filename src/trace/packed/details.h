/* Instructions' details in a packed trace, and the source files that they name. */
#ifndef TRACE_PACKED_DETAILS_H
#define TRACE_PACKED_DETAILS_H

#include "base/intern.h"
#include "trace/detail.h"
#include "trace/packed/frames.h"

enum {
    MOST_DETAIL_TEXT_BYTES = 4096, /* of a path, a disassembly or a chain of inlined lines */
    MOST_SOURCE_FILES = 1 << 16,
    MOST_SOURCE_BYTES = 64 << 20, /* of all the files' texts */
};

/* The files that details have named so far. A zeroed one is empty. */
struct written_files {
    struct intern_table numbers;
    ARRAY(const struct source_file *) list;
};

/* False without memory. */
bool write_detail(struct frame_writer *writer, const struct instruction_detail *detail, struct written_files *files);
void write_files(struct frame_writer *writer, const struct written_files *files);
void written_files_free(struct written_files *files);

struct read_files {
    const struct source_file *items;
    uint32_t count;
};

/* What these read lasts as long as the arena. A failure is left in the section. */
void read_files(struct section *section, struct read_files *files, struct arena *arena);
const struct instruction_detail *read_detail(struct section *section, const struct read_files *files,
                                             struct arena *arena);

#endif
