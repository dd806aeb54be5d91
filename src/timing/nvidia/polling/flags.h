/* Flags: the addresses that a kernel's warps poll, with the warps that write them and those that wait.
 * They change only between windows. */
#ifndef TIMING_NVIDIA_POLLING_FLAGS_H
#define TIMING_NVIDIA_POLLING_FLAGS_H

#include "base/intern.h"
#include "timing/nvidia/polling/itinerary.h"

struct worker;

enum { MOST_FLAGS = 1 << 18 };

struct flag_writer {
    uint64_t serial;
    uint64_t last_cycle; /* the one after its last write, as all these cycles are */
    struct dimensions block;
    uint32_t writes, done;
    uint8_t habit;
    bool counts; /* it adds to the flag, and so a wait may be for several of its writes */
};

struct flag_waiter {
    struct flag_event event; /* its `stop` is the wait that has not ended */
    size_t next_writer;      /* those before it have written enough */
    uint64_t write_cycle;    /* the latest of the writes that it needs; 0 if there is none */
};

/* What the warp that is being planned has done to a flag so far. */
struct flag_use {
    uint64_t serial; /* plus one */
    uint32_t waits, writes;
    size_t last_try; /* of a wait by an atomic: the place of its stop plus one, until a write follows it */
    uint8_t habit;
    bool counts;
};

struct flag {
    ARRAY(struct flag_writer) writers;
    size_t first_unfinished; /* of the writers */
    uint64_t finished_cycle; /* the last write of those before it */
    ARRAY(struct flag_waiter) waiters;
    uint64_t holder; /* of a lock: its serial plus one, or 0 */
    uint64_t unlock_cycle;
    bool is_barrier_count; /* the warp that arrives last releases the others, who poll another address */
    struct flag_use use;
};

/* A zeroed one is empty. */
struct flags {
    struct intern_table addresses;
    ARRAY(struct flag) list;
    uint64_t lowest, highest;
};

/* NO_FLAG if the address is none. */
uint32_t flags_find(const struct flags *flags, uint64_t address);

/* False if memory runs out. */
bool flags_add(struct flags *flags, uint64_t address);

void flags_free(struct flags *flags);

void flags_hear(const struct flag_event *event, struct worker *worker);

/* Ends every wait at this flag at `cycle`, though its writes have not come. */
void flags_let_go(struct flags *flags, uint32_t flag, struct worker *worker, uint64_t cycle);

#endif
