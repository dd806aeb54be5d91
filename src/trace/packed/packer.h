/* Writes a packed trace: its launches one after another, and then all that describes them. */
#ifndef TRACE_PACKED_PACKER_H
#define TRACE_PACKED_PACKER_H

#include "trace/packed/encoder.h"

struct packed_lengths {
    uint64_t blocks, entry;
    uint32_t code;
};

/* Start with all zero but a `writer` that has been started. */
struct packer {
    struct frame_writer writer;
    struct encoder encoder; /* takes the blocks of the open launch */
    uint64_t launch_start, entry_start;
    byte_array survey;
    struct spill entries;
    ARRAY(struct packed_lengths) launches;
};

/* The launch lasts until it has ended. */
bool packer_begin_launch(struct packer *packer, const struct launch *launch, const byte_array *header, ww_error *error);
bool packer_end_launch(struct packer *packer, ww_error *error);

/* `list` is the command list, and `codes` holds those of the launches and no other. */
bool packer_finish(struct packer *packer, const byte_array *list, const struct codes *codes, ww_error *error);

void packer_free(struct packer *packer);

#endif
