/* Walks over a log's launches, running each on a core model one sample period at a time. */
#include "timing/riscv/replay.h"

#include "base/error.h"
#include "model/reliefs.h"
#include "timing/riscv/sampler.h"
#include "trace/selection.h"
#include <string.h>

struct code_profile {
    const struct code *code;
    ARRAY(union counters) instructions;
};

struct walk {
    struct replay replay;
    const struct core_model *kind;
    struct trace *trace;
    struct selection *selection;
    void *machine;
    ARRAY(struct code_profile) profiles; /* by code number */
    ARRAY(struct block *) blocks;        /* of the current launch: one for each core that runs */
    uint64_t blocks_started;
    bool blocks_left_out;
    double done;
};

static bool take_blocks(struct walk *walk, struct launch *launch, ww_error *error)
{
    const uint64_t most_blocks = walk->replay.options->most_blocks;
    for (;;) {
        struct block *block;
        if (!array_reserve(&walk->blocks, walk->blocks.count + 1))
            return fail_memory(error);
        if (!launch_next_block(launch, &block, error))
            return false;
        if (!block)
            return true;
        if (most_blocks && walk->blocks_started == most_blocks) {
            walk->blocks_left_out = true;
            block_release(block);
            return true;
        }
        walk->blocks.items[walk->blocks.count++] = block;
        walk->blocks_started++;
    }
}

static bool open_streams(struct walk *walk, ww_error *error)
{
    struct replay *replay = &walk->replay;
    const size_t warps = replay->chip.warps_per_sm;
    replay->instruction_count = 0;
    replay->streams = arena_allocate(&replay->launch_arena, replay->chip.sms * warps, sizeof *replay->streams);
    if (!replay->streams)
        return fail_memory(error);
    for (size_t i = 0; i < walk->blocks.count; i++) {
        struct block *block = walk->blocks.items[i];
        replay->instruction_count = max_u32(replay->instruction_count, block->instruction_count);
        for (uint32_t warp = 0; warp < block->warp_count; warp++) {
            struct stream *stream = &replay->streams[block->id.x * warps + warp];
            *stream = (struct stream){.block = block, .warp = warp};
            if (!block_advance_warp(block, warp, &stream->cursor, error))
                return false;
        }
    }
    return true;
}

static bool open_profile(struct walk *walk)
{
    struct replay *replay = &walk->replay;
    if (!array_extend(&walk->profiles, (size_t)replay->launch->code_number + 1))
        return false;
    struct code_profile *profile = &walk->profiles.items[replay->launch->code_number];
    if (!array_extend(&profile->instructions, replay->instruction_count))
        return false;
    profile->code = replay->launch->code;
    replay->code_id = replay->launch->code_number + 1;
    replay->instructions = profile->instructions.items;
    return true;
}

/* The simulators start each launch with empty caches. The later passes of a repeated run keep them. */
static bool start_machine(struct walk *walk)
{
    if (!walk->replay.repeated) {
        arena_free(&walk->replay.machine_arena);
        walk->machine = walk->kind->create(&walk->replay);
    }
    return walk->machine && walk->kind->start(walk->machine);
}

static bool report_start(const struct replay *replay, ww_error *error)
{
    const struct launch *launch = replay->launch;
    const struct kernel_record kernel = {
        .kernel_id = replay->kernel_id,
        .code_id = replay->code_id,
        .traced_id = launch->traced_id,
        .name = launch->name,
        .grid = {launch->grid.x, launch->grid.y, launch->grid.z},
        .block = {launch->block.x, launch->block.y, launch->block.z},
        .blocks_per_sm = 1,
        .warps_per_sm = replay->chip.warps_per_sm,
        .clock_mhz = replay->clock_mhz,
        .start_cycle = replay->start_cycle,
    };
    return (replay->kernel_id > 1 || OBSERVE(replay->observer, chip, &replay->chip, error)) &&
           OBSERVE(replay->observer, kernel_start, &kernel, error);
}

static bool run_samples(struct walk *walk, struct sampler *sampler, ww_error *error)
{
    struct replay *replay = &walk->replay;
    const uint64_t last_cycle = replay->options->most_cycles ? replay->options->most_cycles : UINT64_MAX;
    bool finished = false;
    while (!finished && !replay->stopped) {
        replay->until = min_u64(replay->now + replay->model->clock_sample_cycles, last_cycle);
        finished = walk->kind->run(walk->machine);
        if (replay->failed || !sampler_report(sampler, error))
            return false;
        replay->stopped |= replay->now >= last_cycle || !notify_progress(replay->options->listener, walk->done);
    }
    const bool partial = !finished || walk->blocks_left_out;
    if (walk->kind->finish)
        walk->kind->finish(walk->machine, partial);
    replay->stopped |= walk->blocks_left_out;
    return !replay->failed && sampler_report_end(sampler, partial, error);
}

static bool run_launch(struct walk *walk, struct launch *launch, ww_error *error)
{
    struct replay *replay = &walk->replay;
    const struct timing_options *options = replay->options;
    if (!take_blocks(walk, launch, error))
        return false;
    if (!walk->blocks.count) {
        replay->stopped = walk->blocks_left_out;
        return true;
    }
    replay->launch = launch;
    replay->chip = walk->kind->describe(replay->model, launch);
    replay->clock_mhz = options->choose_mhz ? options->choose_mhz(options->clock_context, replay->kernel_id)
                                            : replay->model->clock_core_mhz;
    replay->kernel_id++;
    replay->start_cycle = replay->now;
    memset(replay->load_latencies, 0, sizeof replay->load_latencies);

    struct sampler sampler;
    if (!open_streams(walk, error))
        return false;
    if (!open_profile(walk) || !sampler_init(&sampler, replay) || !start_machine(walk))
        return fail_memory(error);
    return report_start(replay, error) && run_samples(walk, &sampler, error);
}

/* A log has no commands but launches. */
static bool run_command(struct walk *walk, size_t index, ww_error *error)
{
    struct launch *launch = launch_open(walk->trace, index, error);
    if (!launch)
        return false;
    const bool ran = !selection_matches(walk->selection, index + 1, launch) || run_launch(walk, launch, error);
    while (walk->blocks.count)
        block_release(walk->blocks.items[--walk->blocks.count]);
    launch_close(launch);
    arena_free(&walk->replay.launch_arena);
    return ran;
}

static bool run_passes(struct walk *walk, ww_error *error)
{
    struct replay *replay = &walk->replay;
    const size_t commands = trace_summary(walk->trace)->command_count;
    const uint64_t turns = commands * max_u32(replay->options->repeat, 1);
    for (uint64_t turn = 0; turn < turns && !replay->stopped; turn++) {
        replay->repeated = turn >= commands;
        walk->done = (double)turn / (double)turns;
        if (!run_command(walk, turn % commands, error))
            return false;
    }
    return replay->kernel_id || fail(error, "no launch of the log matches the selection of kernels");
}

static bool report_profiles(struct walk *walk, ww_error *error)
{
    const struct observer *observer = walk->replay.observer;
    for (uint32_t number = 0; number < walk->profiles.count; number++) {
        const struct code_profile *profile = &walk->profiles.items[number];
        for (uint32_t i = 0; i < profile->instructions.count; i++)
            if (!profile_report_instruction(observer, number + 1, profile->code, i, &profile->instructions.items[i],
                                            error))
                return false;
    }
    return wait_table_report(&walk->replay.waits, observer, error);
}

bool riscv_replay(const struct core_model *kind, struct trace *trace, const struct ww_model *model,
                  const struct timing_options *options, const struct observer *observer, struct timing_result *result,
                  ww_error *error)
{
    for (size_t i = 0; i < options->change_count; i++)
        if (!relief_named(options->changes[i]))
            return fail(error, "--change %.100s: a RISC-V log takes only changes to the machine, such as l2-latency",
                        options->changes[i]);
    struct walk walk = {
        .replay = {.model = model, .options = options, .observer = observer, .error = error},
        .kind = kind,
        .trace = trace,
        .selection = selection_parse(options->kernels, error),
    };
    const bool replayed = walk.selection && run_passes(&walk, error) && report_profiles(&walk, error);
    *result = (struct timing_result){
        .cycles = walk.replay.now,
        .reported_cycles = walk.replay.reported_cycles ? walk.replay.reported_cycles : walk.replay.now,
        .partial = walk.replay.stopped,
    };
    for (size_t i = 0; i < walk.profiles.count; i++)
        array_free(&walk.profiles.items[i].instructions);
    array_free(&walk.profiles);
    array_free(&walk.blocks);
    arena_free(&walk.replay.machine_arena);
    wait_table_free(&walk.replay.waits);
    selection_free(walk.selection);
    return replayed;
}
