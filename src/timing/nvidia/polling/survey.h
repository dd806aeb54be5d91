/* Finding a block's polling loops, before it runs. */
#ifndef TIMING_NVIDIA_POLLING_SURVEY_H
#define TIMING_NVIDIA_POLLING_SURVEY_H

#include "timing/nvidia/polling/flags.h"
#include "timing/nvidia/sm/program.h"

/* One or more passes in which a warp reads the same addresses, and branches on what it finds. */
struct poll {
    uint32_t warp, op;
    uint64_t first, last;                 /* the positions of its first and last read */
    uint64_t first_barrier, last_barrier; /* how many barriers the warp had passed at each */
    uint64_t barrier_count;               /* the address of a count that the warp added to just before, or 0 */
    size_t first_address, end_address;
    bool has_spun; /* it made more than one pass */
};

/* A zeroed one is empty. */
struct polls {
    ARRAY(struct poll) list; /* by warp, then position */
    ARRAY(uint64_t) addresses;
};

/* Also marks the ops that poll, adds their flags, and notes which mbarriers the block signals. */
bool survey_block(const struct launch *launch, struct block *block, struct program *program, struct flags *flags,
                  struct polls *polls, ww_error *error);

void polls_free(struct polls *polls);

#endif
