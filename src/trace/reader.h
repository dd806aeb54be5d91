/* The inside of a trace, and what the reader of one format provides. */
#ifndef TRACE_READER_H
#define TRACE_READER_H

#include "base/input.h"
#include "trace/blocks/builder.h"
#include "trace/blocks/clusters.h"

enum { MOST_COMMANDS = 1 << 20 };

/* What a SASS kernel's header says about the lines that follow. */
struct dialect {
    uint32_t tracer_version; /* 1 for 1.2, and 0 if it is not given */
    uint32_t has_line_info;
};

struct open_launch {
    struct launch launch;
    struct trace *trace;
    size_t index; /* of its command */
    struct code *code;
    byte_array header; /* a SASS kernel's, as written */
    byte_array survey; /* if the trace stores one */
    struct dialect dialect;
    void *state;     /* the reader's */
    bool is_drained; /* the reader has given its last block, and has been closed */
    struct clusters clusters;
    struct launch_ahead *ahead;
    double progress;
    bool is_raw, is_incomplete;
    uint64_t blocks, exited_warps, unended_warps; /* that have been handed out */
};

/* Only one of a trace's functions runs at a time. Each `close` follows its `open`, even one that failed. */
struct reader {
    bool (*open_launch)(struct open_launch *launch, uint32_t number, ww_error *error); /* numbered from 0 */
    /* In the file's order. Sets `*block` to NULL after the last. */
    bool (*next_block)(struct open_launch *launch, struct held_block **block, ww_error *error);
    void (*close_launch)(void *state);
    /* NULL if the trace is the one file that was named. */
    bool (*hash)(struct trace *trace, uint64_t *hash, ww_error *error);
    void (*close)(void *state);
};

/* A kind of file that can be named as a trace. Each is a row of the table in trace.c. */
struct format {
    /* `start` is the first 64 KiB or so, decompressed, with a NUL after it. */
    bool (*recognises)(const char *start, size_t length);
    /* Sets the trace's `reader` and `state`, and adds its commands. */
    bool (*open)(struct trace *trace, ww_error *error);
};

struct listed_command {
    struct trace_command command;
    uint32_t launch_number;
};

struct trace {
    struct trace_summary summary;
    struct trace_options options;
    struct span file;
    const char *inner_path; /* what follows the name of an archive, or "" */
    const struct reader *reader;
    void *state;

    ARRAY(struct listed_command) commands;
    byte_array list; /* the command list as written, but with each file name cut to "kernel"; kept only with notes */
    struct codes codes;
    uint32_t numbered_codes;
    uint32_t incomplete_launches; /* that the listener has been told of, */
    size_t checked_commands;      /* all below this */
    struct block_store store;
    struct builder builder;
    struct read_ahead *ahead;
    atomic_bool abandoned; /* the launch that is being read ahead is no longer wanted */
    struct arena arena;
};

bool trace_add_command(struct trace *trace, struct trace_command command, ww_error *error);

/* The first command from `index` on that is a launch, or the number of commands. */
size_t launch_from(const struct trace *trace, size_t index);

/* How far through the trace a job is, from 0 to 1, when it has done this share of the launch that is command `index`.
 */
double trace_progress(const struct trace *trace, size_t index, double share);

/* Sets the launch's code and name, once its architecture is known. */
bool launch_find_code(struct open_launch *launch, const char *name, size_t name_length, ww_error *error);

static inline uint64_t volume_of(struct dimensions size)
{
    return (uint64_t)size.x * size.y * size.z;
}

static inline double share_up_to(struct dimensions block, struct dimensions grid)
{
    return (((block.x + 1.0) / grid.x + block.y) / grid.y + block.z) / grid.z;
}

static inline uint32_t launch_warp_count(const struct launch *launch)
{
    return (uint32_t)divide_up(volume_of(launch->block), launch->warp_lanes);
}

/* Whether the block lies in the launch's grid, and its rank in a cluster. The error names no file. */
bool launch_check_place(const struct launch *launch, const struct block_place *place, ww_error *error);

/* A launch as the calling thread itself reads it: the whole of it, or the part that read_ahead.c builds on. */
struct open_launch *launch_open_here(struct trace *trace, size_t index, ww_error *error);
bool launch_read_here(struct open_launch *launch, struct held_block **block, ww_error *error);
void launch_close_here(struct open_launch *launch);

#endif
