/* An op: a static instruction as one model executes it, decoded once. */
#ifndef TIMING_NVIDIA_SM_OP_H
#define TIMING_NVIDIA_SM_OP_H

#include "model/opcodes.h"
#include "timing/nvidia/sm/memory_traits.h"
#include "timing/nvidia/sm/scoreboard.h"

/* What an op must find free in order to issue. Each sub-core has its own, but for those that the SM shares. */
enum pipe {
    PIPE_NONE,
    PIPE_INT,
    PIPE_FMA,
    PIPE_MULTIPLY,
    PIPE_FP16,
    PIPE_FP64,
    PIPE_SFU,
    PIPE_TENSOR,
    PIPE_UNIFORM,
    PIPE_CONTROL,
    PIPE_TEXTURE,
    PIPE_MEMORY,
    PIPE_COUNT
};

enum { USUAL_WAITS = 5, MOST_WAITS = 41, USUAL_WRITES = 2, MOST_WRITES = 10 };

/* What an op asks of its sub-core. */
struct demand {
    uint16_t interval_cycles; /* how long it holds its pipe */
    uint8_t pipe;
    bool is_plain; /* beyond that, it only writes its results after a fixed latency */
};

/* What the issue of every op needs: one host cache line. */
struct op {
    _Alignas(64) wakeup result;    /* its latency, cause and index: add the issue cycle */
    uint16_t waits[USUAL_WAITS];   /* scoreboard entries, padded with ENTRY_NONE */
    uint16_t writes[USUAL_WRITES]; /* padded with ENTRY_DISCARD */
    uint16_t kind;
    /* Wakeups, like `result`: when the warp has the instruction after it, or one elsewhere. */
    uint32_t next_front, jump_front;
    uint32_t pc;
    uint32_t site;
    uint32_t code_line, code_tag; /* where it lies in the instruction cache */
    struct demand demand;
    uint8_t second_write_cycles; /* how much later the second entry is written */
    uint8_t action;
    uint8_t operand_count;
    uint8_t wait_count;
    const struct op_detail *detail;
};
_Static_assert(sizeof(struct op) == 64, "an op is one cache line of the host");

/* Where the load/store unit sends an op. One with no addresses, such as a shuffle, only passes through. */
enum route {
    ROUTE_THROUGH,
    ROUTE_SHARED,
    ROUTE_GLOBAL,
    ROUTE_LOCAL,
    ROUTE_GENERIC,
    ROUTE_CONSTANT,
    ROUTE_BULK,
    ROUTE_MBARRIER
};

enum mbarrier_effect {
    MBARRIER_NONE,
    MBARRIER_INITIALIZE,
    MBARRIER_ARRIVE_EXPECT,
    MBARRIER_ARRIVE,
    MBARRIER_ARRIVE_MANY,
    MBARRIER_EXPECT,
    MBARRIER_EXPECT_ONE,
    MBARRIER_COMPLETE,
    MBARRIER_WAIT,
    MBARRIER_TEST,  /* waits only in a loop */
    MBARRIER_STORE, /* STAS and REDAS, which deliver their bytes */
};

/* What an op can be in a polling loop. */
enum role {
    ROLE_IDLE, /* may stand in one */
    ROLE_WORK, /* may not */
    ROLE_BRANCH,
    ROLE_BARRIER,
    ROLE_MARKER,     /* the tracer's own */
    ROLE_LOOK,       /* a coherent load */
    ROLE_ATOMIC,     /* a global one with a result, which may poll or write */
    ROLE_STORE,      /* any other write of global memory */
    ROLE_PHASE_TEST, /* of an mbarrier */
    ROLE_SIGNAL,     /* changes an mbarrier */
};

enum { BANKED_OPERANDS = 3 };

/* What few ops need. */
struct op_detail {
    const struct instruction *instruction;
    const uint16_t *writes, *waits; /* all of them, the usual ones first; the waits end with ENTRY_NONE */
    uint32_t address_lanes;         /* a mask: LDSM and STSM take addresses from their first lanes only */
    struct memory_traits memory;
    uint16_t filter_cycles;            /* from L1 to the result of a texture or surface access */
    uint16_t sources[BANKED_OPERANDS]; /* by position, for the reuse cache; REGISTER_ZERO if none */
    uint16_t lanes_counter;
    uint8_t route;
    uint8_t width_bytes; /* of each lane's access */
    uint8_t write_count;
    uint8_t read_count; /* how many of its waits, the first, are for what it reads */
    uint8_t role;
    uint8_t bank_conflicts; /* extra cycles to read its registers, if none is reused */
    uint8_t reads_owed;     /* to the banks, by the run of ops that ends with it */
    uint8_t request_kind;
    uint8_t changes;          /* a bit for each change_kind that --change applies to it */
    uint8_t sources_not_kept; /* a mask of those that the compiler leaves out of the reuse cache */
    uint8_t mbarrier;         /* its effect */
    bool sets_predicate : 1;  /* perhaps beside a register */
    bool is_polling : 1;      /* some warp has been seen to wait with it */
    bool counts : 1;          /* an atomic that builds on the old value */
    bool skips_l1 : 1;
    bool lacks_addresses : 1; /* a texture or surface access that can only be taken to hit */
    bool is_local : 1;        /* no other sub-core can tell when it issued */
    bool arrives_only : 1;    /* BAR.ARV */
    bool fences_block : 1;    /* MEMBAR.CTA */
};

enum { LONGEST_INSTRUCTION_BYTES = 16 };

/* Whether they are neighbours in one basic block. */
static inline bool op_runs_into(const struct op *op, const struct op *next)
{
    return op->demand.pipe != PIPE_CONTROL && next->pc - op->pc - 1 < LONGEST_INSTRUCTION_BYTES;
}

static inline bool op_is_atomic(const struct op *op)
{
    return op->action == ACTION_ATOMIC || op->action == ACTION_REDUCE;
}

/* Ops of one kind add the same to the counters, so that an issue need only count its kind. */
struct op_kind {
    uint32_t lanes_counter, flops_counter, access_counter; /* each may be COUNTER_NONE */
    uint32_t flops_per_lane, tensor_work_per_lane;
    uint32_t register_reads, register_writes;
    uint32_t fetches;
    uint32_t guessed;
};

#endif
