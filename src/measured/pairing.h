/* Finding the row of an export that belongs to each traced launch. */
#ifndef MEASURED_PAIRING_H
#define MEASURED_PAIRING_H

#include "measured/profiler.h"

struct paired_launch {
    const char *name; /* as traced */
    uint32_t number;  /* among all of the program's launches, from 1 */
    struct launch_shape shape;
    const struct profiled_kernel *row; /* the result: NULL if the export has none for it */
};

struct pairing {
    size_t unpaired;
    ww_error why;       /* the first of those has no row */
    bool rows_reused;   /* a kernel has fewer rows than launches */
    bool shapes_differ; /* a launch has the row of another grid or block size */
};

/* `launches` are those of one pass over a trace, in order. False only if memory runs out. */
bool profile_pair(const struct profile *profile, struct paired_launch *launches, size_t count, struct pairing *pairing,
                  ww_error *error);

/* Warns of each way in which a launch may have got a row that is not its own. */
void pairing_warn(const struct pairing *pairing, const char *path, const ww_listener *listener);

#endif
