/* The lines of a simx log that a replay needs. Each function takes what follows the line's opening words, and is false
 * for a broken line. */
#ifndef TRACE_VORTEX_LINE_H
#define TRACE_VORTEX_LINE_H

#include "trace/log_text.h"
#include "trace/trace.h"

struct simx_configuration {
    uint64_t threads, warps, cluster_cores, clusters, socket_cores, local_base;
};

struct simx_fetch {
    uint64_t word; /* 2.2 gives it on the next line */
    uint64_t core, warp, pc, id;
    uint32_t mask, threads;
};

/* After "CONFIGS:". */
bool simx_parse_configuration(struct text text, struct simx_configuration *configuration);

/* After "PERF: ". Notes the total of cycles, and that there is an L2 or L3: only a cache that was built has lines. */
void simx_parse_perf(struct text text, struct trace_summary *summary);

/* After "DEBUG Fetch: ". */
bool simx_parse_fetch(struct text text, struct simx_fetch *fetch);

/* After "DEBUG Instr", in 2.2. */
bool simx_take_word(struct text *text, uint64_t *word);

/* After "DEBUG Src0", for an integer register: the values of the threads in `mask`, lowest first. */
bool simx_parse_values(struct text text, uint32_t mask, uint64_t *values);

/* The "(#id)" at the end of any line. */
bool simx_parse_id(struct text text, uint64_t *id);

#endif
