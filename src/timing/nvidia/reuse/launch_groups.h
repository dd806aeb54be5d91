/* Groups of like launches, and the choice between replaying one and reusing another's transcript.
 *
 * A launch belongs to two groups. Its twins have the same steps and pattern of addresses. Its kin have only the same
 * code and nearly the same amount of work, as when data steers a few branches. All find L2 in the same state. */
#ifndef TIMING_NVIDIA_REUSE_LAUNCH_GROUPS_H
#define TIMING_NVIDIA_REUSE_LAUNCH_GROUPS_H

#include "base/intern.h"
#include "timing/nvidia/reuse/estimate.h"
#include "timing/nvidia/reuse/recency.h"
#include "timing/nvidia/reuse/transcript.h"
#include "trace/survey/survey.h"

/* Start with `tolerance`, a share of 1, and `channels` set. */
struct launch_groups {
    double tolerance;
    uint32_t channels;
    struct intern_table keys;
    ARRAY(struct launch_group) groups; /* by key */
    size_t transcript_count;
    uint64_t last_kin, launches;
    double cycles, error_cycles; /* of all launches so far, and the sum of the groups' bounds */

    /* While a group waits for a launch that is not doubtful, all launches are replayed, up to this one. */
    uint32_t waiting_group;
    uint64_t waiting_until;
    double doubtful_error_cycles; /* how far doubtful replays lay from their groups' means */
};

/* Where one launch belongs. */
struct membership {
    uint32_t twins, kin;
    uint32_t all_twins, all_kin; /* in any state of L2 */
    uint64_t place;              /* a hash of its addresses */
    bool is_doubtful;
};

/* False when memory runs out. */
bool launch_groups_find(struct launch_groups *groups, const struct kernel_record *kernel, const struct survey *survey,
                        struct cache_context context, struct membership *membership);

/* The transcript that stands for the launch from now on, or NULL if it must be replayed. */
const struct transcript *launch_groups_reuse(struct launch_groups *groups, struct membership membership,
                                             struct work_sum work);

void launch_groups_learn(struct launch_groups *groups, struct membership membership,
                         const struct transcript *transcript);

/* The bound on the error of all that has been reused. */
double launch_groups_error_cycles(const struct launch_groups *groups);

void launch_groups_free(struct launch_groups *groups);

#endif
