/* The scoreboard: for each register of a warp, when it will be ready, and why not before. */
#ifndef TIMING_NVIDIA_SM_SCOREBOARD_H
#define TIMING_NVIDIA_SM_SCOREBOARD_H

#include "counters/counters.h"
#include "trace/trace.h"

/* A cycle, above the cause of waiting for it, above the index of the instruction waited for. So the greatest of some
 * wakeups is the wait that ends last, with its explanation. */
typedef uint64_t wakeup;

enum { WAKEUP_PRODUCER_BITS = 20, WAKEUP_REASON_BITS = WAKEUP_PRODUCER_BITS + 4 };

_Static_assert(MOST_CODE_INSTRUCTIONS <= 1 << WAKEUP_PRODUCER_BITS, "a wakeup holds an instruction's index");
_Static_assert(COUNTER_stall_dram - COUNTER_stall_idle < 16, "a wakeup holds a stall counter");

/* The cycle of a wait whose end is not known yet. A load's wakeup then holds its number in L1 in place of its index. */
#define UNKNOWN_CYCLE (UINT64_MAX >> WAKEUP_REASON_BITS)

/* A warp's scoreboard is an array of wakeups: these, then its registers in the order that the code first names them. */
enum {
    ENTRY_NONE,             /* read in place of a register, never written */
    ENTRY_FRONT,            /* when the warp may issue at all */
    ENTRY_DISCARD,          /* written in place of a register, never read */
    ENTRY_PREDICATE,        /* traces name no predicates, so one entry stands for the latest */
    ENTRY_BRANCH_PREDICATE, /* the same, once the branch unit can see it */
    ENTRY_FIRST_REGISTER,
};

static inline wakeup wakeup_delay(uint64_t cycles)
{
    return cycles << WAKEUP_REASON_BITS;
}

static inline wakeup wakeup_of(uint64_t cycle, enum counter cause, uint32_t producer)
{
    return wakeup_delay(cycle) | (wakeup)(cause - COUNTER_stall_idle) << WAKEUP_PRODUCER_BITS | producer;
}

static inline uint64_t wakeup_cycle(wakeup s)
{
    return s >> WAKEUP_REASON_BITS;
}

/* The cause and the producer together: a wakeup of cycle 0. */
static inline uint32_t wakeup_reason(wakeup s)
{
    return (uint32_t)s & ((1U << WAKEUP_REASON_BITS) - 1);
}

static inline enum counter wakeup_cause(wakeup s)
{
    return (enum counter)(COUNTER_stall_idle + (wakeup_reason(s) >> WAKEUP_PRODUCER_BITS));
}

static inline uint32_t wakeup_producer(wakeup s)
{
    return (uint32_t)s & ((1U << WAKEUP_PRODUCER_BITS) - 1);
}

#endif
