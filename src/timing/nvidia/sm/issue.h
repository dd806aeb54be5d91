/* The issue stage, and the ways in which the SM's other parts hold and wake warps. */
#ifndef TIMING_NVIDIA_SM_ISSUE_H
#define TIMING_NVIDIA_SM_ISSUE_H

#include "timing/nvidia/sm/sm.h"

/* Issues every instruction that can issue before cycle `until`. */
void issue_until(struct sm *sm, uint64_t until);

/* A warp that is new, or whose wait had no known end, looks again at what its next op waits for. */
void warp_wake(struct sm *sm, struct warp *warp);

/* Keeps the warp from issuing after this execution, until it is released. */
void warp_hold(const struct execution *execution, enum hold hold, uint32_t held_for);
void warp_release(struct sm *sm, struct warp *warp, uint64_t cycle, enum counter cause);

/* Makes the warp's next issue wait, for a time that is known. */
static inline void warp_delay(struct warp *warp, wakeup until)
{
    warp->scoreboard[ENTRY_FRONT] = max_u64(warp->scoreboard[ENTRY_FRONT], until);
}

static inline void warp_write_results(struct warp *warp, const struct op *op, wakeup ready)
{
    warp->scoreboard[op->writes[0]] = ready;
    for (uint32_t i = 1; i < op->detail->write_count; i++)
        warp->scoreboard[op->detail->writes[i]] = ready + wakeup_delay(op->second_write_cycles);
}

/* Keeps every sub-core's pipe busy until at least this cycle. */
void issue_close_pipe(struct sm *sm, enum pipe pipe, uint64_t until);

/* Tells every scheduler that a pipe is free sooner, after a change to their `pipe_free`. */
void issue_open_pipe(struct sm *sm, enum pipe pipe);

/* After a change to the ranks of its warps. */
void issue_repick(struct sm *sm, uint32_t subcore);

/* Counts picks from `cycle`. */
void issue_move_epoch(struct sm *sm, uint64_t cycle);

#endif
