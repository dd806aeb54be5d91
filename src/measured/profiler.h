/* The reader of CSV exports from Nsight Compute and nvprof, by launch or as a summary. */
#ifndef MEASURED_PROFILER_H
#define MEASURED_PROFILER_H

#include "base/error.h"
#include "base/intern.h"
#include "counters/counters.h"

/* What a profiler measures: our counters, then these. */
enum { MEASURE_cycles = COUNTER_COUNT, MEASURE_seconds, MEASURE_COUNT };

const char *measure_name(unsigned measure);

struct launch_shape {
    uint32_t grid[3], block[3];
};

struct profiled_kernel {
    const char *name; /* as the export has it: mangled, demangled, or only the function's name */
    uint64_t line;
    struct launch_shape shape; /* zeros where the export gives none */
    double at[MEASURE_COUNT];  /* in our units, for one launch; NAN where the export lacks the metrics */
};

struct profile {
    const char *path;                      /* the caller's string, for messages */
    ARRAY(struct profiled_kernel) kernels; /* in order of launch; at least one */
    bool is_summary;                       /* each entry is the mean of a kernel's launches */
    enum counter including[MEASURE_COUNT]; /* another counter of ours that the measure includes, or COUNTER_NONE */
    struct arena names;
};

/* Whether the text of a file is such an export, as opposed to some other CSV. */
bool profile_recognizes(const char *text);

/* On failure there is nothing to free. */
bool profile_read(struct profile *profile, const char *path, ww_error *error);
bool profile_parse(struct profile *profile, const char *path, const char *text, ww_error *error);
void profile_free(struct profile *profile);

#endif
