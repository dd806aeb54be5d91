/* A crew of threads that parse the blocks of a long grouped file side by side.
 *
 * The text is cut between blocks into portions. In each round one thread cuts the next portions while the others parse
 * the last. A parser changes nothing that the order of reading decides: it stops at the first block that has a new
 * instruction, needs the disk or is damaged, and the kernel's own parser takes the portion up from there. So blocks,
 * instructions and errors are those of one thread. */
#ifndef TRACE_SASS_CREW_H
#define TRACE_SASS_CREW_H

#include "trace/sass/kernel_state.h"

/* The threads and their parsers, which serve all of a trace's launches. */
struct crew;

/* NULL if `threads` are too few for a crew to help, or memory runs out. */
struct crew *crew_create(struct trace *trace, uint32_t threads);
void crew_free(struct crew *crew);

/* In place of kernel_read_block(), for a kernel that has a crew. */
bool crew_next_block(struct kernel *kernel, struct held_block **block, ww_error *error);

/* `shift` is a kernel's, and may be NULL. */
void shift_free(struct shift *shift);

#endif
