/* The spread: how far a run's cycles move with what its trace does not record. */
#ifndef RUN_SPREAD_H
#define RUN_SPREAD_H

#include "timing/timing.h"

/* Replays the trace with each of the spread.replays seeds after the model's, and stores nothing. `percent` is the most
 * cycles less the fewest, among those and the model's own, as a share of the latter; 0 if it was not measured. */
bool spread_measure(struct trace *trace, const struct ww_model *model, struct timing_options options, double *percent,
                    ww_error *error);

#endif
