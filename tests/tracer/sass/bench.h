/* Runs SASS on a device with one allocation, whose address is a kernel's only parameter. */
#ifndef TESTS_TRACER_SASS_BENCH_H
#define TESTS_TRACER_SASS_BENCH_H

#include "tracer/sass/sass.h"

enum { BENCH_WORDS = 256, BENCH_ADDRESS = 0x10000 };

struct bench {
    /* What to run; a zero is one block of one warp, for sm_80, on a GPU that holds eight blocks. */
    unsigned architecture, blocks, threads, cluster, resident_blocks;
    /* What came of it. */
    uint32_t words[BENCH_WORDS];
    char printed[256];
    char steps[1024]; /* the first warp's, as "pc:active" */
    unsigned open_blocks, most_open_blocks;
    struct sass_totals totals;
    ww_error error;
};

bool bench_run_listing(struct bench *bench, const char *listing, const char *kernel);

/* Runs instructions with ";" after each, and labels such as "again:" before. They start at pc 0x40, with the thread's
 * index in R0 and the address of its word in R2 and R3, and are followed by EXIT. */
bool bench_run(struct bench *bench, const char *code);

/* What the instructions leave in R4 of a lane. */
uint32_t bench_result(const char *code, unsigned lane);

#endif
