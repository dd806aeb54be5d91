/* Holding a replay against the cycles that simx itself printed in the log. */
#ifndef TIMING_VORTEX_CAPTURE_H
#define TIMING_VORTEX_CAPTURE_H

#include "timing/riscv/replay.h"

/* Warns if the log's cycles show that the captured machine had other caches than the model. */
bool vortex_check_capture(const struct core_model *vortex, struct trace *trace, const struct ww_model *model,
                          const struct timing_result *result, const ww_listener *listener, ww_error *error);

#endif
