/* What a simulator's log is read into. A log is read whole when its trace is opened; steps past a budget go to disk. */
#ifndef TRACE_RECORDING_H
#define TRACE_RECORDING_H

#include "base/input.h"
#include "trace/trace.h"

struct recording;

extern const struct format log_format;

/* One kind of log. Each is a row of the table in recording.c. */
struct log_reader {
    enum machine machine;
    /* `start` is the first 64 KiB or so of the text, with a NUL after it. */
    bool (*recognises)(const char *start, size_t length);
    bool (*read)(struct recording *recording, struct input *input, const ww_listener *listener, ww_error *error);
};

/* Ends the launch before, if any. Launches of one name share a code. The reader fills in `grid`, `block`, `warp_lanes`,
 * `architecture` and whatever else it knows, at any time before it returns; a block has block.x * block.y * block.z /
 * warp_lanes warps, rounded up. */
struct launch *recording_begin_launch(struct recording *recording, const char *name, ww_error *error);

/* The instruction's index in the current launch's code: an equal one gives the same index. Its strings are copied, and
 * its `operand_count` is worked out here. It costs a few hashes, so remember the index by PC. */
bool recording_add_instruction(struct recording *recording, const struct instruction *instruction, uint32_t *index,
                               ww_error *error);

/* For what the log says of itself. */
struct trace_summary *recording_summary(struct recording *recording);

struct values {
    const uint64_t *items;
    uint32_t count;
};

/* Appends a step to a warp of block (block, 0, 0), with one list of values for each operand of its instruction.
 * Warps and blocks may interleave freely. Blocks are later given in ascending order, but for those with no step. */
bool recording_add_step(struct recording *recording, uint32_t block, uint32_t warp, struct step step,
                        const struct values *operands, ww_error *error);

#endif
