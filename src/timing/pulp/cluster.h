/* The state of a PULP cluster, and how its parts call each other.
 *
 * A core is in order and does one instruction at a time. The instruction takes all its resources in the cycle in which
 * it begins, and its stalls follow; the core that is due first always goes next. */
#ifndef TIMING_PULP_CLUSTER_H
#define TIMING_PULP_CLUSTER_H

#include "timing/memory/ticks.h"
#include "timing/pulp/code_cache.h"
#include "trace/pulp/mnemonics.h"
#include "trace/pulp/reader.h"

enum { BARRIERS = 16, MUTEXES = 16, MOST_STALLS = 8 };

struct operation {
    const struct instruction *instruction;
    struct pulp_mnemonic mnemonic;
    uint32_t first_line, last_line;
};

/* One step of a core, with its operands. */
struct execution {
    const struct operation *operation;
    struct tally tally;
    uint32_t index;
    uint32_t address; /* as the SoC sees it, whichever alias the program used */
    struct pulp_value value;
};

struct register_state {
    uint64_t ready_at;
    uint32_t producer;
    enum counter cause;
};

struct stall {
    enum counter cause;
    uint64_t cycles;
};

enum region_state { REGION_NONE, REGION_ARMED, REGION_OPEN, REGION_CLOSING };

struct core {
    uint32_t id;
    struct stream *stream;
    uint32_t held_line;
    uint64_t fetch_cycles; /* that the latest fetch lost */
    struct register_state registers[PULP_REGISTERS];

    /* The latest instruction: when it began, when its stalls end, and those that are yet to be counted. */
    uint64_t began_at, busy_until;
    struct stall stalls[MOST_STALLS], longest_stall;
    uint32_t next_stall, stall_count;
    uint64_t counted_until;
    enum counter sleep_cause;
    bool woken; /* the sleep before the next instruction is over once the core is due */

    uint32_t messages; /* that were dispatched to it, and that it has yet to take */

    enum region_state region_state;
    uint32_t regions;
    uint64_t region_start;
    union counters measured; /* since it reset its counters; while a region is open, less the core's totals */
};

struct bank {
    uint64_t free_at;
    uint32_t holder; /* the instruction that took it last */
};

/* Here and below, a uint64_t of cores has a bit for each. */
struct barrier {
    uint64_t members, arrived, waiting;
};

struct mutex {
    bool locked;
    uint64_t waiting;
};

struct event_unit {
    struct barrier barriers[BARRIERS];
    struct mutex mutexes[MUTEXES];
    uint64_t team, awaiting_message;
    bool warned_of_recorded_wait;
};

struct timer {
    bool running;
    uint64_t cycles, since; /* it showed `cycles` at cycle `since` */
};

/* The whole cluster's region lasts while that of any core is open. */
struct cluster_region {
    uint32_t count, open_cores;
    uint64_t start_cycle;
    union counters before; /* the cluster's totals then */
};

struct cluster {
    struct replay *replay;
    const struct ww_model *model;
    struct code_caches code;
    struct operation *operations;
    struct core *cores;
    uint64_t due_at[MOST_PULP_CORES]; /* NEVER while a core waits for another, and after its last instruction */
    uint8_t order[MOST_PULP_CORES];   /* of the cores within a cycle: as in GVSOC, the one that woke last goes first */
    struct bank *tcdm_banks;
    uint64_t *l2_free_at, *fpu_free_at, *divider_free_at;
    struct event_unit events;
    struct timer timer;
    struct cluster_region region;
};

/* core.c */
struct execution pulp_next_execution(const struct cluster *cluster, const struct core *core);
void pulp_fetch(struct cluster *cluster, struct core *core, const struct execution *execution);
void pulp_execute(struct cluster *cluster, struct core *core, const struct execution *execution);
void pulp_stall(struct core *core, const struct execution *execution, enum counter cause, uint64_t cycles);
void pulp_count_slots(struct cluster *cluster, struct core *core, uint64_t until);

/* bus.c */
uint32_t pulp_global_address(uint32_t address);
void pulp_access(struct cluster *cluster, struct core *core, const struct execution *execution);

/* event_unit.c */
bool pulp_is_event_unit(uint32_t address);
void pulp_event_unit_store(struct cluster *cluster, const struct core *core, uint32_t address, uint32_t data);
/* For a p.elw, or an instruction that has a gap. False if the core need not sleep before it. */
bool pulp_sleep_before(struct cluster *cluster, struct core *core, const struct execution *execution);
/* For when no core is due. False if none is waiting either. */
bool pulp_break_deadlock(struct cluster *cluster);

/* regions.c */
void pulp_timer_store(struct cluster *cluster, struct core *core, uint32_t address, uint32_t data);
void pulp_csr_write(struct cluster *cluster, struct core *core, uint32_t data);

#endif
