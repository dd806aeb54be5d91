/* Turning what SMs and workers have tallied into counters. */
#ifndef TIMING_NVIDIA_SM_TALLY_H
#define TIMING_NVIDIA_SM_TALLY_H

#include "timing/nvidia/sm/ledger.h"
#include "timing/nvidia/sm/sm.h"

/* Brings the SM's own counters up to `cycle`, a sample's edge. It is cheapest just after the SM has run. */
void tally_until(struct sm *sm, uint64_t cycle, bool has_l2_served);

/* Adds all that the SM has counted since its kernel began, up to `cycle`, but for its idle slots. */
void tally_sm(struct sm *sm, uint64_t cycle, union counters *sum);

/* Sets `stall_idle` to the slots that nothing else accounts for, of `slots` in all. */
void tally_idle_slots(union counters *counters, uint64_t slots);

/* Reports every instruction and wait. This uses up the workers' tallies. */
bool tally_report_profile(const struct decoder *decoder, struct ledger *ledger, const struct observer *observer,
                          ww_error *error);

#endif
