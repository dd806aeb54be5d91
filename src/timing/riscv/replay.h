/* What the RISC-V machines share: the walk over a log's launches, and the state that a core model works on. */
#ifndef TIMING_RISCV_REPLAY_H
#define TIMING_RISCV_REPLAY_H

#include "base/numbers.h"
#include "timing/profile.h"
#include "timing/timing.h"

/* One warp's steps. `cursor.step` is the next, until the stream has ended. */
struct stream {
    struct warp_cursor cursor;
    struct block *block;
    uint32_t warp;
};

struct replay {
    const struct ww_model *model;
    const struct timing_options *options;
    const struct observer *observer;
    struct chip_record chip;

    uint64_t now;
    uint64_t until; /* a core model runs while `now` is below this; `replay_stop` lowers it */
    uint64_t warp_insts;
    uint64_t reported_cycles; /* 0 until a core model sets it */
    bool stopped, failed;
    ww_error *error;
    struct wait_table waits;
    struct arena machine_arena; /* lasts as long as the caches keep their contents */

    /* The current launch. */
    const struct launch *launch;
    uint32_t kernel_id, code_id, instruction_count;
    uint64_t start_cycle;
    double clock_mhz;
    bool repeated;
    struct stream *streams;           /* by core, then by warp */
    union counters *cores, *channels; /* since the launch began */
    union counters *instructions;     /* since the replay began */
    uint64_t load_latencies[LATENCY_BUCKETS];
    struct arena launch_arena;
};

struct core_model {
    struct chip_record (*describe)(const struct ww_model *model, const struct launch *launch);
    /* A machine with empty caches, or NULL if memory runs out. */
    void *(*create)(struct replay *replay);
    /* Readies the cores for the current launch. False if memory runs out. */
    bool (*start)(void *machine);
    /* Moves `now` on to `until`, or to the launch's end, which it returns true for. Every slot up to then is counted.
     */
    bool (*run)(void *machine);
    /* After a launch's last sample, even if it was stopped. May be NULL. */
    void (*finish)(void *machine, bool partial);
};

bool riscv_replay(const struct core_model *kind, struct trace *trace, const struct ww_model *model,
                  const struct timing_options *options, const struct observer *observer, struct timing_result *result,
                  ww_error *error);

/* Ends the replay, as partial, after the current cycle. */
static inline void replay_stop(struct replay *replay)
{
    replay->stopped = true;
    replay->until = min_u64(replay->until, replay->now + 1);
}

/* Ends the replay with the error that has been set, unless `succeeded`. Core models need not unwind. */
static inline void replay_require(struct replay *replay, bool succeeded)
{
    if (UNLIKELY(!succeeded)) {
        replay->failed = true;
        replay_stop(replay);
    }
}

static inline bool stream_ended(const struct stream *stream)
{
    return stream->cursor.step == stream->cursor.end;
}

/* Leaves the next step, whose operands may then be gone. */
static inline void stream_advance(struct replay *replay, struct stream *stream, uint32_t operand_count)
{
    stream->cursor.operand += operand_count;
    if (++stream->cursor.step == stream->cursor.end)
        replay_require(replay, block_advance_warp(stream->block, stream->warp, &stream->cursor, replay->error));
}

#endif
