/* An NVIDIA GPU. */
#ifndef TIMING_NVIDIA_GPU_H
#define TIMING_NVIDIA_GPU_H

#include "timing/timing.h"

bool gpu_replay(struct trace *trace, const struct ww_model *described, const struct timing_options *options,
                const struct observer *observer, struct timing_result *result, ww_error *error);

#endif
