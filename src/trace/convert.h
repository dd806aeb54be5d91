/* What packing and unpacking share: a SASS trace's blocks in the file's own order, with notes. */
#ifndef TRACE_CONVERT_H
#define TRACE_CONVERT_H

#include "trace/reader.h"

struct trace *convert_open(const char *path, struct trace_options options, ww_error *error);

typedef bool block_writer(void *context, struct held_block *block, ww_error *error);

/* Gives each block to `write`, and tells the listener how far the job is. */
bool convert_blocks(struct open_launch *launch, block_writer *write, void *context, ww_error *error);

/* Fails if the path is that of a file which is not a packed trace. */
bool convert_check_replaceable(const char *path, ww_error *error);

/* Changes a trace's instructions, once all of them have been read. */
struct code_editor {
    void *context;
    bool (*edit)(void *context, struct trace *trace, ww_error *error);
};

/* ww_trace_pack(), with an editor that may be NULL. */
bool convert_pack(const char *trace_path, const char *packed_path, const struct code_editor *editor,
                  struct trace_options options, ww_error *error);

#endif
