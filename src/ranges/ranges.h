/* Files that say which named ranges, such as layers and operators, lie around each launch. */
#ifndef RANGES_RANGES_H
#define RANGES_RANGES_H

#include "base/error.h"
#include "base/intern.h"

enum { MOST_PATH_BYTES = 4096 };

/* The ranges that are open at one moment, the outermost first. A zeroed one has none. */
struct nesting {
    char path[MOST_PATH_BYTES]; /* their names, joined by '/' */
    ARRAY(struct open_range {
        double end;
        size_t path_length; /* with its name */
    })
    open;
};

/* Closes the ranges that end at or before a moment. */
void nesting_advance(struct nesting *nesting, double moment);

/* Opens a range within the others. One with the name of the innermost adds nothing to the path. */
bool nesting_open(struct nesting *nesting, const char *name, double end, const char *file, ww_error *error);

/* A row of a CSV file. Its launches are counted from 1. */
struct listed_range {
    const char *name;
    uint64_t first, last, line;
};

/* A launch that a profiler saw. */
struct profiled_launch {
    uint32_t name, path; /* among the file's texts; the name has no spaces */
};

/* What a file holds: one of the two lists. A zeroed one is empty. */
struct range_file {
    const char *path;
    struct intern_table texts;
    ARRAY(struct listed_range) listed;      /* by their first launch, each before those within it */
    ARRAY(struct profiled_launch) profiled; /* in the order of launch */
};

bool ranges_parse_csv(struct range_file *file, const char *text, ww_error *error);
bool ranges_parse_pytorch(struct range_file *file, const char *text, ww_error *error);
void range_file_free(struct range_file *file);

/* A launch of the run. The name and the path are among the file's texts, or INTERN_NONE. */
struct run_launch {
    int64_t position; /* in the trace, from 1 */
    uint32_t name, path;
};

/* Each sets the paths of the launches, which come in the order of their positions. */
bool ranges_match_listed(struct range_file *file, struct run_launch *launches, size_t count, ww_error *error);
bool ranges_match_profiled(const struct range_file *file, struct run_launch *launches, size_t count, ww_error *error);

#endif
