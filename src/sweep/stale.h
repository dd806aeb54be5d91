/* Keeping a sweep from comparing points that were made before and after one of its files changed. */
#ifndef SWEEP_STALE_H
#define SWEEP_STALE_H

#include "sweep/plan.h"

/* A JSON object with a hash for each file of the point, by its name. To be freed; or NULL. */
char *stale_describe_inputs(const ww_sweep *sweep, const struct point *point, const struct design *design,
                            const struct ww_model *model);

/* Within a transaction that has entered the sweep's points: takes those out of its plan that name one of their files
 * with another hash. The runs stay. */
bool stale_drop_points(ww_results *results, const ww_sweep *sweep, ww_error *error);

#endif
