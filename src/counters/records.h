/* What a replay hands to the stages after it. */
#ifndef COUNTERS_RECORDS_H
#define COUNTERS_RECORDS_H

#include "counters/counters.h"
#include <warpwatt/common.h>

/* The machine as it was replayed; a Vortex or PULP log chooses its own numbers. */
struct chip_record {
    uint32_t sms, schedulers_per_sm, warps_per_sm, warp_lanes, channels, sector_bytes;
};

struct kernel_record {
    uint32_t kernel_id; /* from 1, in order of launch */
    uint32_t code_id;   /* from 1 */
    uint32_t traced_id;
    const char *name; /* as the trace has it */
    uint64_t stream;
    uint32_t grid[3], block[3];
    uint32_t registers;
    uint64_t shared_bytes;
    uint32_t carveout_bytes;
    uint32_t blocks_per_sm, warps_per_sm; /* the most that fit */
    const char *occupancy_limit;          /* "warps", "blocks", "registers", "shared memory", or NULL */
    double clock_mhz;
    double voltage; /* as measured on hardware, or 0 for the model's */
    uint64_t start_cycle, launch_cycles;
    const char *range;    /* the NVTX ranges around it, or NULL */
    uint64_t position;    /* among the trace's launches, from 1; 0 if that is its kernel_id */
    uint32_t reused_from; /* the kernel whose records stand for its own, or 0 */
};

/* The counters of one SM or channel. Those that did nothing are left out of a list of these. */
struct unit_record {
    uint32_t index;
    const union counters *counters;
    const uint32_t *pcs; /* of an SM, in a sample: where each resident warp stands at its end */
    uint32_t pc_count;
};

struct unit_records {
    const struct unit_record *sms, *channels;
    size_t sm_count, channel_count;
};

struct sample_share {
    uint32_t kernel_id;
    union counters counters;
};

/* One sample period, with a share for each kernel that was running. Samples tile the run. The period starts afresh
 * with a kernel that overlaps no earlier one, so the sample before such a kernel may be short. */
struct sample_record {
    uint64_t start_cycle, cycles;
    double clock_mhz;
    struct sample_share *shares; /* the observer may fill in the counters of counters/power.def */
    size_t share_count;
    struct unit_records units; /* empty unless asked for */
    bool is_derived;           /* it sums earlier samples, and so has the counters of counters/power.def already */
};

/* Bucket b counts the requests that took from 2^(b/2) cycles, for even b, or 1.5 times that, for odd b. */
enum { LATENCY_BUCKETS = 40 };

static inline uint32_t latency_bucket(uint64_t cycles)
{
    const uint32_t power = 63U - (uint32_t)__builtin_clzll(cycles | 2);
    const uint32_t bucket = 2 * power + (uint32_t)(cycles >> (power - 1) & 1);
    return bucket < LATENCY_BUCKETS ? bucket : LATENCY_BUCKETS - 1;
}

struct kernel_end_record {
    uint32_t kernel_id;
    uint64_t cycles;        /* with launch_cycles */
    bool partial;           /* a limit stopped it */
    uint64_t reused_blocks; /* counted like others, without a replay */
    struct unit_records units;
    uint64_t load_latencies[LATENCY_BUCKETS], store_latencies[LATENCY_BUCKETS];
};

/* One static instruction, summed over every launch of its code. Only counters of PC scope are set. */
struct instruction_record {
    uint32_t code_id, index; /* together, its key */
    uint32_t pc, source_line;
    const char *opcode, *function;
    const union counters *counters;
    /* Where the trace has them from the compiler; otherwise NULL */
    const char *file, *file_text, *disassembly, *inlined;
};

enum wait_kind { WAIT_RESULT, WAIT_BANK };

/* Cycles that one instruction waited for another's result, or for a bank that the other held. */
struct wait_record {
    uint32_t code_id, index, waited_index;
    enum wait_kind kind;
    uint64_t cycles;
};

struct issue_record {
    uint64_t cycle;
    uint32_t kernel_id, sm, scheduler, warp_slot, pc, mask;
    const char *opcode;
    uint64_t stall_cycles;    /* since the warp's last issue */
    enum counter stall_cause; /* of most of them, or COUNTER_NONE */
};

#define REGION_WHOLE_CHIP UINT32_MAX /* as a region's `sm`: all that the chip did meanwhile */

/* One core's counters over a stretch that the program itself measured, as its platform's report would print them. */
struct region_record {
    uint32_t region, sm;
    uint64_t start_cycle, cycles;
    const union counters *counters;
};

/* Called from the replay's calling thread: `chip` once; for each kernel its start, its samples and its end; then the
 * instructions and their waits. Issues and regions come at any time. A record lives only for its call, and false ends
 * the replay with the observer's error. Any function may be NULL. */
struct observer {
    void *context;
    bool (*chip)(void *context, const struct chip_record *record, ww_error *error);
    bool (*kernel_start)(void *context, const struct kernel_record *record, ww_error *error);
    bool (*sample)(void *context, const struct sample_record *record, ww_error *error);
    bool (*kernel_end)(void *context, const struct kernel_end_record *record, ww_error *error);
    bool (*instruction)(void *context, const struct instruction_record *record, ww_error *error);
    bool (*wait)(void *context, const struct wait_record *record, ww_error *error);
    bool (*issue)(void *context, const struct issue_record *record, ww_error *error);
    bool (*region)(void *context, const struct region_record *record, ww_error *error);
};

#define OBSERVE(observer, event, record, error) \
    (!(observer)->event || (observer)->event((observer)->context, record, error))

#endif
