/* What an op does, beyond writing a result after a fixed latency. */
#ifndef TIMING_NVIDIA_SM_EXECUTE_H
#define TIMING_NVIDIA_SM_EXECUTE_H

#include "timing/nvidia/sm/sm.h"

void execute(struct sm *sm, const struct execution *execution);

/* One of the warp's asynchronous copies is done. */
void execute_finish_copy(struct sm *sm, struct warp *warp, uint32_t ticket, wakeup done);

#endif
