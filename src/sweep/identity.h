/* What makes two points the same: the contents of their trace, model and energies, and the program. */
#ifndef SWEEP_IDENTITY_H
#define SWEEP_IDENTITY_H

#include "model/model.h"

/* Points with the same `timing` count the same events, and so can share a replay. */
struct identity {
    uint64_t timing, price;
};

/* Each of them as 16 hex digits. */
struct point_key {
    char text[33];
};

uint64_t hash_text(const char *text, uint64_t seed);

/* Of the version, and of all the source that a result depends on. */
uint64_t program_hash(void);

/* Files count by content and not by name, so the seeds are hashes of what the model only names. */
struct identity identity_of(const struct ww_model *model, uint64_t timing_seed, uint64_t price_seed);

struct point_key point_key_of(struct identity identity);

#endif
