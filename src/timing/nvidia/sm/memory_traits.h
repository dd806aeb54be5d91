/* What the load/store unit needs to know of an op, beyond its route. */
#ifndef TIMING_NVIDIA_SM_MEMORY_TRAITS_H
#define TIMING_NVIDIA_SM_MEMORY_TRAITS_H

#include "model/model.h"

enum { MOST_HELD_ENTRIES = 4 };

struct memory_traits {
    uint16_t held_entries[MOST_HELD_ENTRIES]; /* of its sources, those that the code goes on to overwrite */
    uint16_t queue_cycles;                    /* until the next can leave its sub-core */
    uint8_t held_count;
    bool is_coherent; /* with the whole GPU */
    bool takes_turns; /* an atomic whose lanes on one address go one after another */
};

struct op;

/* For `ops[index]`, which has just been decoded. It also adds to the traits of the ops before it. */
void decode_memory_traits(const struct ww_model *model, const struct op *ops, uint32_t index);

#endif
