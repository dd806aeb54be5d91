/* One kernel's trace file: grouped text, raw text or .tracez. */
#ifndef TRACE_SASS_KERNEL_H
#define TRACE_SASS_KERNEL_H

#include "trace/reader.h"
#include "trace/sass/line_cache.h"

struct crew;

/* These three are a reader's `open_launch`, `next_block` and `close_launch`. `hash` is as for input_open_span(). */
bool kernel_open(struct open_launch *launch, const struct span *file, uint64_t *hash, struct line_cache *cache,
                 struct crew *crew, ww_error *error);
bool kernel_next_block(struct open_launch *launch, struct held_block **block, ww_error *error);
void kernel_close(void *state);

#endif
