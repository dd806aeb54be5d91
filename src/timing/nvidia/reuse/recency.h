/* Which memory the latest launches have touched, most recent last: roughly what L2 holds, kept without a replay. */
#ifndef TIMING_NVIDIA_REUSE_RECENCY_H
#define TIMING_NVIDIA_REUSE_RECENCY_H

#include "trace/survey/footprint.h"

#define NO_COMMAND UINT32_MAX

struct recent {
    uint64_t first, end; /* in sectors */
    float density;       /* the share of them that were touched */
    uint32_t command;    /* of the launch that must be read to know which, and in what order; or NO_COMMAND */
    bool is_dirty;
    bool is_pending; /* the model's L2 has not seen it */
    bool is_guessed; /* no replay has touched it last, so L2 holds it only roughly as it should */
};

/* Start with `cache_sectors` and `is_split` set. Entries beyond twice the cache are forgotten. */
struct recency {
    double cache_sectors;
    bool is_split;
    ARRAY(struct recent) entries, spare; /* the second is what the sifted footprint leaves of the first */
    uint64_t dirty_extents;              /* of that footprint, a bit each */
    bool is_large;                       /* the order of its accesses decides what stays in L2 */
};

/* How a launch finds L2. Launches that differ in this are not alike. */
struct cache_context {
    uint64_t key;
    bool follows_rough; /* it uses memory of which only the launch before can say if L2 holds it */
    bool is_doubtful;   /* its time depends on what warming can only guess */
};

/* Gives the footprint's context. Each of these is false when memory runs out. */
bool recency_sift(struct recency *recency, const struct extent_list *footprint, struct cache_context *context);

/* Makes the footprint that was just sifted the most recent. If it `is_replayed`, L2 has now seen all that is pending.
 */
bool recency_push(struct recency *recency, const struct extent_list *footprint, uint32_t command, bool is_replayed);

/* Entries before this one are pushed out of L2 by those after it. */
size_t recency_first_held(const struct recency *recency);

void recency_free(struct recency *recency);

#endif
