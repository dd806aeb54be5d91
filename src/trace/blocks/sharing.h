/* One lasting copy of each path and each pattern that repeats, within a bound on memory. */
#ifndef TRACE_BLOCKS_SHARING_H
#define TRACE_BLOCKS_SHARING_H

#include "base/intern.h"
#include "trace/trace.h"
#include <pthread.h>

/* Something is shelved when it is seen for the second time, so that what never repeats takes no room. */
struct shelf {
    struct intern_table table;
    size_t bytes;
    uint32_t seen_once[1 << 13]; /* hashes */
};

/* A zeroed one is empty. Threads may share things at once. */
struct sharing {
    pthread_mutex_t lock;
    struct shelf paths, patterns;
    ARRAY(const struct pattern *) pattern_copies;
};

/* The lasting copy, or NULL. */
const struct step *share_path(struct sharing *sharing, const struct step *steps, uint32_t count);

/* The lasting copy, or else the pattern itself. */
const struct pattern *share_pattern(struct sharing *sharing, const struct pattern *pattern);

void sharing_free(struct sharing *sharing);

static inline size_t pattern_bytes(uint32_t count)
{
    return sizeof(struct pattern) + count * sizeof(int64_t);
}

/* Room in which to make patterns. A zeroed one is empty. */
typedef ARRAY(int64_t) pattern_room;

/* An unshared pattern that lasts until the room is used again, with its offsets yet to be set. NULL without memory. */
struct pattern *pattern_in(pattern_room *room, uint32_t count);

/* The operand that has these values. False without memory. */
bool operand_of_values(struct sharing *sharing, pattern_room *room, const uint64_t *values, uint32_t count,
                       struct operand *operand);

#endif
