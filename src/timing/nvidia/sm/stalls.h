/* Counting issues, and the stalls between them, from timestamps.
 *
 * Per PC, the cycles since the warp's last issue split exactly: its blocker, then its pipe, then other warps' turns.
 * Per scheduler, the slots since its last issue go to what the warp that ends them was waiting for. */
#ifndef TIMING_NVIDIA_SM_STALLS_H
#define TIMING_NVIDIA_SM_STALLS_H

#include "timing/nvidia/sm/sm.h"

/* Gives each deferred wait a place in its site's tally. */
void tally_deferred_waits(struct sm *sm);

/* What keeps a scheduler from issuing now: the wait that will end first, or if none has a known end, memory before a
 * barrier. */
enum counter scheduler_stall_cause(const struct sm *sm, uint32_t subcore);

/* Counts each scheduler's slots up to `cycle`, at a sample's edge. Until L2 has served the window's requests, a wait
 * for it may yet prove one for DRAM: such a scheduler is left for later, and the result is false. */
bool count_stalls_until(struct sm *sm, uint64_t cycle, bool has_l2_served);

void log_issue(struct sm *sm, const struct warp *warp, const struct op *op, uint64_t cycle);

static inline enum counter pipe_stall(const struct op *op)
{
    return op->demand.pipe == PIPE_MEMORY ? COUNTER_stall_memory_pipe : COUNTER_stall_pipe;
}

/* The slots up to `cycle` were lost to this warp's blocker until `ready`, then to its pipe. */
ALWAYS_INLINE void count_lost_slots(struct sm *sm, const struct subcore *subcore, const struct warp *warp,
                                    enum counter pipe_cause, uint64_t ready, uint64_t cycle)
{
    const uint64_t scheduler_free = subcore->next_cycle, blocked_until = max_u64(ready, scheduler_free);
    sm->counters.at[wakeup_cause(warp->blocker)] += blocked_until - scheduler_free;
    sm->counters.at[pipe_cause] += cycle - blocked_until;
}

/* The warp and the sub-core are as they were before the issue, and the op's pipe was busy until `pipe_free`. */
ALWAYS_INLINE void count_issue(struct sm *sm, const struct subcore *subcore, const struct warp *warp,
                               const struct op *op, uint32_t mask, uint64_t pipe_free, uint64_t cycle,
                               enum counter pipe_cause)
{
    INVARIANT(cycle >= sm->window_start && cycle < sm->window_end);
    INVARIANT(cycle >= subcore->next_cycle && cycle >= wakeup_cycle(warp->blocker) && cycle >= pipe_free);
    const uint32_t reason = wakeup_reason(warp->blocker);
    const uint64_t ready = wakeup_cycle(warp->blocker), pipe_ready = max_u64(ready, pipe_free);
    count_lost_slots(sm, subcore, warp, pipe_cause, ready, cycle);
    struct site_tally *site = &sm->sites[op->site];
    site->pipe_cycles += pipe_ready - ready;
    site->not_selected_cycles += cycle - pipe_ready;
    const uint32_t matches = way_bits((way_bytes)(site->reasons == reason));
    if (LIKELY(matches))
        site->reason_cycles[lowest_bit(matches) / sizeof reason] += ready - warp->next_cycle;
    else
        sm->worker->deferred[sm->worker->deferred_count++] =
            (struct deferred_wait){op->site, reason, ready - warp->next_cycle};

    const uint64_t lanes = count_bits(mask);
    site->executions++;
    site->lanes += lanes;
    sm->counters.at[counter_of_lanes((uint32_t)lanes)]++;
    sm->kinds.items[op->kind] += (kind_tally)1 << KIND_LANE_BITS | lanes;
    sm->issued++;
}

#endif
