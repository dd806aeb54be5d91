/* Learning the steady pace of a long launch, in cycles for each warp instruction.
 *
 * Warps issue in bursts, so counts between two instants are noisy. The replay is cut into spells of whole waves, and
 * the pace is measured from the centre of one spell to that of the next, where the bursts have been averaged out. */
#ifndef TIMING_NVIDIA_REUSE_PACE_H
#define TIMING_NVIDIA_REUSE_PACE_H

#include "timing/nvidia/reuse/estimate.h"
#include "timing/nvidia/reuse/transcript.h"

enum { LEARNING_SPELLS = 5 };

/* Running totals. */
struct mileage {
    double cycles, dram_cycles, warp_insts;
};

struct spell {
    struct piece piece;
    uint64_t samples, waves;
    struct mileage sum; /* of the mileage at the end of each sample */
    uint64_t blocks;    /* that were handed out */
    struct work_sum work;
};

/* A zeroed one knows nothing. */
struct steady_pace {
    struct mileage mileage;
    struct spell spells[LEARNING_SPELLS];
    uint32_t ended_spells, doublings; /* of a spell's length */

    /* Once it is known */
    struct estimate estimate;
    struct spell measured;
    uint64_t spell_waves;
    double spell_cycles, skipped_insts, skipped_cycles;
};

void pace_add_block(struct steady_pace *pace, struct work_sum work);
void pace_add_sample(struct steady_pace *pace, uint64_t cycles, const union counters *counters, uint32_t channels);

/* Says if a measurement has ended with this wave. The first must be within the tolerance to count. */
bool pace_end_wave(struct steady_pace *pace, double tolerance);

static inline bool pace_is_known(const struct steady_pace *pace)
{
    return pace->estimate.count;
}

/* The rest are for a pace that is known. This is its 95% margin, as a share. */
double pace_margin(const struct steady_pace *pace);

/* How many more warp instructions it may stand for before it is measured again. */
double pace_credit_insts(const struct steady_pace *pace);

/* What skipped blocks would have counted on a chip with so many schedulers. */
void pace_stand_in(struct steady_pace *pace, struct work_sum work, uint64_t blocks, uint64_t schedulers,
                   struct piece *skipped);

/* The bound on the error of all that it has stood for. */
double pace_error_cycles(const struct steady_pace *pace);

#endif
