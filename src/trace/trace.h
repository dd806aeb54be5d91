/* The one in-memory form that every trace format is read into.
 *
 * A trace is a list of copies and launches. A launch gives its blocks in turn, and a block a cursor for each warp.
 * What an instruction is, is decoded once into its kernel's code; each execution is only a step and some operands. */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "counters/machine.h"
#include "trace/detail.h"
#include <warpwatt/common.h>

enum {
    WARP_LANES = 32,
    MOST_REGISTERS_LISTED = 12,
    MOST_CODE_INSTRUCTIONS = 1 << 19,
    /* Registers are numbered in one range: R0 to R255, then UR0 to UR255, then predicates. */
    REGISTER_ZERO = 255,
    REGISTER_UNIFORM = 256,
    REGISTER_PREDICATE = 512,
    REGISTER_UNIFORM_PREDICATE = 520,
    REGISTER_NUMBERS = 528,
    /* A trace past one of these is refused. */
    MOST_BLOCK_WARPS = 1024,
    MOST_CLUSTER_BLOCKS = 32,
    MOST_WIDTH_BYTES = 256,    /* of one lane's access */
    MOST_BULK_BYTES = 1 << 20, /* of one transfer, and of a whole bulk copy */
    MOST_BULK_TRANSFERS = 1 << 18,
};

/* A static instruction. Two may share a PC, since each called function counts from 0. */
struct instruction {
    const char *opcode;                      /* with its modifiers */
    const char *function;                    /* NULL where the trace names none */
    const struct instruction_detail *detail; /* NULL in NVBit's traces */
    uint32_t pc;
    uint32_t source_line; /* 0 without line info */
    uint32_t width_bytes; /* as the trace gives it; 0 with addresses that NVBit would lack */
    uint32_t word;        /* the encoding, where the trace gives it */
    int64_t immediates[2];
    uint16_t registers[MOST_REGISTERS_LISTED]; /* destinations, then sources */
    uint8_t destination_count, source_count, immediate_count;
    bool closes_group; /* the commit flag of a warpgroup MMA */

    /* The operands that each step of it takes from the cursor, whatever its mask, in this order. */
    bool has_addresses; /* one per active lane, lowest first; for a bulk copy, one per transfer */
    bool has_bulk;      /* the values of `enum bulk_value` */
    bool has_value;     /* BAR's listed register, or the second source of SYNCS, one per lane or one for all */
    uint8_t operand_count;
};

/* The bytes are all that its mbarrier is credited with, those outside the tensor too. */
enum bulk_value { BULK_MBARRIER, BULK_BYTES, BULK_MULTICAST_RANKS, BULK_VALUE_COUNT };

/* The instructions that the launches of one kernel have shown so far. It lives as long as its trace. */
struct code;

/* Never moves. Safe while a reading thread adds to the code, for an index below a block's `instruction_count`. */
const struct instruction *code_instruction(const struct code *code, uint32_t index);

/* One execution of an instruction by a warp. */
struct step {
    uint32_t instruction; /* an index into the code */
    uint32_t mask;
};

/* Offsets from a base. Most accesses repeat a few patterns, so that work on one can be remembered by its id. */
struct pattern {
    uint32_t id;    /* never that of another pattern of the trace; 0 for one that is not shared */
    uint32_t count; /* for a warp's addresses, the number of active lanes */
    int64_t offsets[];
};

/* Value i is base + pattern->offsets[i], modulo 2^64. */
struct operand {
    uint64_t base;
    const struct pattern *pattern;
};

static inline uint64_t operand_value(const struct operand *operand, uint32_t position)
{
    return operand->base + (position < operand->pattern->count ? (uint64_t)operand->pattern->offsets[position] : 0);
}

/* A segment of one warp's steps, with their operands in order. */
struct warp_cursor {
    const struct step *step, *end;
    const struct operand *operand;
};

struct dimensions {
    uint32_t x, y, z;
};

struct block {
    struct dimensions id;
    bool in_cluster;
    struct dimensions cluster; /* a cluster's blocks are given one after another */
    uint32_t cluster_rank, cluster_blocks;
    uint32_t warp_count;
    uint32_t instruction_count; /* every step's instruction is below this */
    void *itinerary;            /* the replay's own, from malloc(); it is freed with the block */
};

/* Moves a warp's cursor to its next segment, which is empty once the warp has ended. The old segment may be gone.
 * Different blocks may be used from different threads at once. */
bool block_advance_warp(struct block *block, uint32_t warp, struct warp_cursor *cursor, ww_error *error);

/* Whether another segment follows the one that the warp was last given. */
bool block_warp_has_more(const struct block *block, uint32_t warp);

/* Shows `visit` each of a warp's segments, before its cursor has been moved and without moving it. Either may fail. */
typedef bool segment_visitor(void *context, struct warp_cursor segment, ww_error *error);
bool block_preview_warp(struct block *block, uint32_t warp, segment_visitor *visit, void *context, ww_error *error);

/* Every block is released before its launch is closed. */
void block_release(struct block *block);

struct launch {
    const char *file;     /* for errors */
    const char *name;     /* as written; lives as long as the trace */
    uint32_t traced_id;   /* the tracer's own number */
    uint32_t code_number; /* dense, from 0: the same for every launch of one code */
    const struct code *code;
    struct dimensions grid, block;
    uint64_t shared_bytes;
    uint32_t registers;
    uint32_t architecture;
    uint32_t warp_lanes;
    uint32_t gpu;          /* of the several that a program may use */
    bool lists_idle_lanes; /* the addresses of a step with some lanes off may be those of other lanes */
    uint64_t stream;
    uint64_t shared_base, local_base;
    const char *range;        /* the NVTX ranges around it, as "outer/inner", or NULL; lives as long as the trace */
    const char *traced_model; /* the model that answered the program's queries, or NULL; likewise */
    bool knows_waits;
    uint64_t waits_for; /* bit i: the launch i + 1 places earlier must have ended. So must all before those 64. */
    uint32_t socket_cores, cluster_cores; /* Vortex: how many cores share first-level caches, and an L2 */
};

enum command_kind { COMMAND_COPY, COMMAND_LAUNCH };

struct trace_command {
    enum command_kind kind;
    uint64_t address, bytes; /* of a copy from the host */
};

struct trace_summary {
    enum machine machine;
    uint32_t architecture;    /* of the first launch, in the terms of model.architecture */
    const char *traced_model; /* of the first launch, or NULL */
    size_t command_count, launch_count;
    char settings[64];      /* what a log shows of its machine, as "SECTION.KEY=VALUE", each followed by a space */
    uint64_t logged_cycles; /* the simulator's own total, where a log has it */
};

struct trace_options {
    bool read_ahead;  /* read and decompress on a thread of its own */
    uint32_t threads; /* that the job has; some of them may parse text side by side */
    const ww_listener *listener;
    bool may_be_cut;   /* where a list or tar file breaks off after a kernel, a launch follows that cannot be opened */
    bool is_selective; /* the same, because only some launches are wanted */
    bool drops_cut_kernels; /* reads all once, and ends the trace before the first launch that cannot be read */
    bool keeps_notes;       /* remember how each line was written, so as to write it again */
};

struct trace;

struct trace *trace_open(const char *path, const struct trace_options *options, ww_error *error);
void trace_close(struct trace *trace);

const struct trace_summary *trace_summary(const struct trace *trace);
struct trace_command trace_command_at(const struct trace *trace, size_t index);

enum { TRACE_IDENTITY_BYTES = 17 };

/* A hash of the commands and of the stored bytes of every file, as 16 hex digits. Files that a replay has read to their
 * end are not read again, so it is cheapest afterwards. */
bool trace_identity(struct trace *trace, char identity[TRACE_IDENTITY_BYTES], ww_error *error);

/* Opens the launch that is command `index`, having read no more than its header. Launches may be opened in any order,
 * again, and several at once, all from one thread. */
struct launch *launch_open(struct trace *trace, size_t index, ww_error *error);
void launch_close(struct launch *launch);

/* Sets `*block` to NULL after the last. */
bool launch_next_block(struct launch *launch, struct block **block, ww_error *error);

/* Whether it has been read to its end, and lacks blocks or the ends of warps. The listener has then been told. */
bool launch_is_incomplete(const struct launch *launch);

/* Whether any launch has been found so. */
bool trace_is_incomplete(const struct trace *trace);

/* The share of the launch that has been handed out, from 0 to 1. */
double launch_progress(const struct launch *launch);

#endif
