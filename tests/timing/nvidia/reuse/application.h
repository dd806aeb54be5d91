/* Traces of made-up applications, and their replays with and without a tolerance on a small GPU. */
#ifndef TESTS_TIMING_REUSE_APPLICATION_H
#define TESTS_TIMING_REUSE_APPLICATION_H

#include "sweep/support.h"

/* Each warp loads, computes and loads again `loops` times, and then stores. A block has two warps. */
struct made_launch {
    unsigned code, blocks, loops, flops;
    uint64_t input, output; /* in KiB */
    unsigned lane_stride;   /* in words; 0 is 1 */
    unsigned scatter_kib;   /* if set, each lane loads from anywhere in so much */
    unsigned more_loops;    /* each warp does up to so many more, as in a graph search */
    unsigned dropped_lanes; /* so many instructions have a mask that the data chose */
    unsigned heavy_from;    /* the blocks from this one on do four times the work; 0 is none */
    unsigned giant;         /* and this one a hundred times */
    unsigned cached_until;  /* the blocks before this one all load the same words */
    bool is_fenced;
};

/* `seed` chooses what data would. */
void application_begin(unsigned seed);
void application_launch(struct made_launch launch);

/* The launch list's path. */
const char *application_end(void);

#define APPLICATION_DB scratch_path("results.db")

/* Adds a run on a GPU of 2 SMs, with 16 blocks in a wave and 256 KiB of L2. */
#define APPLICATION_RUN(trace, ...)                                                                      \
    WARPWATT_OK("run", trace, "--db", APPLICATION_DB, "--model", "gv100", "--set", "gpu.sms=2", "--set", \
                "sm.blocks=8", "--set", "l2.size_kib=256", "--set", "dram.channels=2", "--threads", "1", __VA_ARGS__)

struct comparison {
    double error_percent, bound_percent; /* the first is the larger of time's and energy's */
    double reused_share;                 /* of the blocks */
};

/* Adds an exact run and one at this tolerance, and checks all that must hold exactly between them. */
struct comparison application_compare(const char *trace, const char *percent);

#endif
