/* Traces as files: packing them, unpacking them, and saying what they hold.
 *
 * A trace's path names a folder, a command list, one kernel's file, a packed file, a tar file, or a simulator's log. */
#ifndef WARPWATT_TRACE_H
#define WARPWATT_TRACE_H

#include <warpwatt/common.h>

/* Writes a SASS trace as one packed file, which appears whole or not at all. It replaces no other kind of file. */
WW_API bool ww_trace_pack(const char *trace_path, const char *packed_path, const ww_listener *listener,
                          ww_error *error);

/* The same for a trace that may be cut short: it ends, with a warning, before the first launch that cannot be read. */
WW_API bool ww_trace_pack_whole_kernels(const char *trace_path, const char *packed_path, const ww_listener *listener,
                                        ww_error *error);

/* Writes a SASS trace as plain grouped text with a kernelslist.g, into a folder that is made if need be. It replaces no
 * file, and leaves none behind if it fails. */
WW_API bool ww_trace_unpack(const char *trace_path, const char *folder, const ww_listener *listener, ww_error *error);

/* What a trace holds, counted without replay. */
typedef struct ww_contents ww_contents;

typedef enum ww_contents_view {
    WW_CONTENTS_SUMMARY,  /* one row */
    WW_CONTENTS_KERNELS,  /* a row for each distinct kernel, the longest first */
    WW_CONTENTS_LAUNCHES, /* a row for each launch, in order */
    WW_CONTENTS_MIX,      /* a row for each class of instruction, the commonest first */
    WW_CONTENTS_OPCODES,  /* likewise for each opcode, without its modifiers */
} ww_contents_view;

/* `kernels` chooses launches by position or name, as in "1,4-9,gemm"; NULL chooses all. */
WW_API ww_contents *ww_contents_read(const char *trace_path, const char *kernels, const ww_listener *listener,
                                     ww_error *error);

/* The same for a trace that may be cut short: it ends, with a warning, before the first launch that cannot be read. */
WW_API ww_contents *ww_contents_read_whole_kernels(const char *trace_path, const char *kernels,
                                                   const ww_listener *listener, ww_error *error);

WW_API size_t ww_contents_row_count(const ww_contents *contents, ww_contents_view view);

/* Writes the first `most_rows` rows of a view. */
WW_API bool ww_contents_write(const ww_contents *contents, ww_contents_view view, size_t most_rows,
                              const ww_output *output, ww_error *error);

WW_API void ww_contents_free(ww_contents *contents);

#endif
