/* Reliefs: named changes to a machine, each of which eases one bandwidth, latency, cache or pipe. */
#ifndef MODEL_RELIEFS_H
#define MODEL_RELIEFS_H

#include "model/model.h"

struct relief {
    const char *name;
    const char *description;      /* of the usual factor, 2; NULL for the clock, which takes MHz instead */
    const char *raised, *lowered; /* patterns of the keys that the factor multiplies, and divides */
};

/* Ends with a row that has no name. */
extern const struct relief reliefs[];

/* The relief that "NAME" or "NAME=FACTOR" names, or NULL. */
const struct relief *relief_named(const char *change);

/* Applies such a text, keeping each key within its range. It fails if that changes no key. Any other text is left
 * alone. Call model_check afterwards. */
bool model_relieve(struct ww_model *model, const char *change, ww_error *error);

#endif
