/* An NVIDIA GPU: starts kernels, runs windows, and cuts them into samples. */
#include "timing/nvidia/gpu.h"

#include "base/error.h"
#include "timing/nvidia/changes.h"
#include "timing/nvidia/chip.h"
#include "timing/nvidia/conditions.h"
#include "timing/nvidia/occupancy.h"
#include "timing/nvidia/reuse/reuse.h"
#include "timing/nvidia/sm/tally.h"

enum { PROGRESS_WARP_INSTS = 200000, PROGRESS_SAMPLES = 256 };

static bool create_workers(struct chip *chip)
{
    chip->workers = arena_allocate(&chip->arena, chip->worker_count, sizeof *chip->workers);
    for (uint32_t i = 0; chip->workers && i < chip->worker_count; i++) {
        chip->workers[i].memory.index = i;
        chip->workers[i].coalescer = arena_allocate(&chip->arena, 1, sizeof(struct coalescer));
        if (!chip->workers[i].coalescer)
            return false;
    }
    chip->ledger = (struct ledger){.workers = chip->workers, .worker_count = chip->worker_count};
    return chip->workers;
}

static bool chip_create(struct chip *chip, ww_error *error)
{
    const struct ww_model *model = chip->model;
    chip->worker_count = min_u32(max_u32(chip->options->threads, 1), model->gpu_sms);
    chip->memory = memory_create(model, chip->worker_count, model->gpu_concurrent_kernels, error);
    if (!chip->memory)
        return false;
    memory_move_pages(chip->memory, conditions_draw(model, CHANCE_PAGES, 0, MOST_MOVED_PAGES));
    chip->sms_per_port = memory_sms_per_port(chip->memory);
    chip->port_count = (uint32_t)divide_up(model->gpu_sms, chip->sms_per_port);
    chip->first_port = conditions_draw(model, CHANCE_FIRST_PORT, 0, chip->port_count);
    chip->channel_count = memory_partition_count(chip->memory);
    chip->free_sms = model->gpu_sms;

    const uint32_t most_tasks = max_u32(chip->port_count, chip->channel_count);
    if (chip->worker_count > 1 && !(chip->pool = pool_create(chip->worker_count, most_tasks, error)))
        return false;
    chip->tasks = arena_allocate(&chip->arena, most_tasks, sizeof *chip->tasks);
    chip->port_listed_until = arena_allocate(&chip->arena, chip->port_count, sizeof *chip->port_listed_until);
    chip->places = arena_allocate(&chip->arena, model->gpu_sms, sizeof *chip->places);
    chip->kernels = arena_allocate(&chip->arena, model->gpu_concurrent_kernels, sizeof *chip->kernels);
    return (chip->tasks && chip->port_listed_until && chip->places && chip->kernels && create_workers(chip) &&
            sampling_create(chip) && dispatch_create(chip) &&
            scheduling_policy_create(&chip->policy, model, &chip->arena)) ||
           fail_memory(error);
}

static void close_kernel(struct kernel *kernel)
{
    dispatch_drop_blocks(kernel);
    intake_close(&kernel->intake);
    launch_close(kernel->queued.launch);
    kernel->queued.launch = NULL;
}

static void chip_destroy(struct chip *chip)
{
    reuse_close(chip->reuse);
    pool_destroy(chip->pool);
    for (uint32_t i = 0; chip->places && i < chip->model->gpu_sms; i++)
        if (chip->places[i].sm)
            sm_destroy(chip->places[i].sm);
    for (uint32_t slot = 0; chip->kernels && slot < chip->model->gpu_concurrent_kernels; slot++) {
        if (chip->kernels[slot].queued.launch)
            close_kernel(&chip->kernels[slot]);
        array_free(&chip->kernels[slot].sms);
        array_free(&chip->kernels[slot].vacancies);
    }
    for (uint32_t i = 0; chip->workers && i < chip->worker_count; i++) {
        wait_table_free(&chip->workers[i].waits);
    }
    ledger_free(&chip->ledger);
    array_free(&chip->site_pcs);
    sampling_destroy(chip);
    launch_queue_close(&chip->queue);
    decoder_free(&chip->decoder);
    memory_destroy(chip->memory);
    arena_free(&chip->arena);
}

/* The clock changes only while nothing runs. A window is no longer than anything that crosses from SM to SM. */
static void set_clock(struct chip *chip)
{
    const struct ww_model *model = chip->model;
    const struct timing_options *options = chip->options;
    chip->clock_mhz = options->choose_mhz ? options->choose_mhz(options->clock_context, chip->kernels_observed)
                                          : model->clock_core_mhz;
    memory_start_kernel(chip->memory, chip->clock_mhz);
    chip->longest_window_cycles =
        min_u32(min_u32(memory_lookahead(chip->memory),
                        model->gpu_window_cycles ? model->gpu_window_cycles : LONGEST_WINDOW_CYCLES),
                min_u32(model->launch_block_latency_cycles, model->cluster_latency_cycles));
}

/* Refresh is timed from the first block, so that what a kernel meets does not depend on how long its launch took. */
static void time_refresh(struct chip *chip, const struct kernel *kernel)
{
    enum { PHASES = 1 << 16 };
    const uint32_t position = (uint32_t)kernel->queued.position;
    const double lead = (double)conditions_draw(chip->model, CHANCE_REFRESH, position, PHASES) / PHASES;
    memory_time_refresh(chip->memory, kernel->first_block_cycle, lead);
}

static bool start_kernel(struct chip *chip, const struct queued_launch *queued, ww_error *error)
{
    if (!chip->running_count)
        set_clock(chip);
    struct kernel *kernel = chip->kernels;
    while (kernel->queued.launch)
        kernel++;
    kernel->queued = *queued;
    chip->running[chip->running_count++] = kernel;

    const struct launch *launch = queued->launch;
    struct program *program = program_of(&chip->decoder, launch, queued->is_observed, error);
    if (!program)
        return false;
    kernel->record = (struct kernel_record){
        .kernel_id = queued->is_observed ? ++chip->kernels_observed : 0,
        .code_id = program->code_id,
        .traced_id = launch->traced_id,
        .position = queued->position,
        .name = launch->name,
        .range = launch->range,
        .stream = launch->stream,
        .grid = {launch->grid.x, launch->grid.y, launch->grid.z},
        .block = {launch->block.x, launch->block.y, launch->block.z},
        .registers = launch->registers,
        .shared_bytes = launch->shared_bytes,
        .clock_mhz = chip->clock_mhz,
        .start_cycle = chip->cycle - chip->hidden_cycles,
        .launch_cycles =
            queued->is_repeat ? chip->model->launch_repeat_latency_cycles : chip->model->launch_latency_cycles,
    };
    changes_edit_launch(chip->decoder.changes, queued->launch, &kernel->record);
    if (!occupancy_of(chip->model, launch, queued->position, &kernel->record, error))
        return false;
    bool is_reused = false;
    if (chip->reuse && !reuse_launch(chip->reuse, kernel, program, &is_reused, error))
        return false;
    if (is_reused)
        return close_kernel(chip->running[--chip->running_count]), true;
    kernel->on_sm = (struct sm_kernel){program, launch, kernel->record.kernel_id, (uint32_t)(kernel - chip->kernels),
                                       kernel->record.carveout_bytes};
    kernel->start_cycle = chip->cycle;
    kernel->first_block_cycle = kernel->last_activity = chip->cycle + kernel->record.launch_cycles;
    kernel->has_ended = kernel->is_partial = false;
    if (chip->running_count == 1)
        time_refresh(chip, kernel);
    if (!sampling_begin_kernel(chip, kernel))
        return fail_memory(error);
    return dispatch_begin_kernel(chip, kernel, error) &&
           (!queued->is_observed || OBSERVE(chip->observer, kernel_start, &kernel->record, error));
}

static bool has_reached_a_limit(const struct chip *chip, uint64_t cycle)
{
    const struct timing_options *options = chip->options;
    return (options->most_cycles && cycle - chip->hidden_cycles >= options->most_cycles) ||
           (options->most_warp_insts && chip->warp_insts >= options->most_warp_insts);
}

static bool start_kernels(struct chip *chip, ww_error *error)
{
    const struct timing_options *options = chip->options;
    while (chip->running_count < chip->model->gpu_concurrent_kernels) {
        const struct queued_launch *running[MOST_RUNNING_KERNELS];
        for (uint32_t k = 0; k < chip->running_count; k++)
            running[k] = &chip->running[k]->queued;
        struct queued_launch next;
        if (!launch_queue_take(&chip->queue, running, chip->running_count, chip->memory, &next, error))
            return false;
        if (!next.launch)
            return true;
        if (chip->is_stopping || (options->most_blocks && chip->blocks_started >= options->most_blocks)) {
            launch_close(next.launch);
            chip->is_partial = true;
            return true;
        }
        if (!start_kernel(chip, &next, error))
            return false;
    }
    return true;
}

static uint32_t ended_kernels(const struct chip *chip)
{
    uint32_t count = 0;
    for (uint32_t k = 0; k < chip->running_count; k++)
        count += chip->running[k]->has_ended;
    return count;
}

/* Runs equal windows to the end of the sample period, or of a kernel, and finds the cycle at which the sample ends. */
static bool run_sample(struct chip *chip, uint64_t *end, ww_error *error)
{
    const bool is_observed = chip->running[0]->queued.is_observed;
    uint64_t edge = chip->cycle + chip->model->clock_sample_cycles;
    const uint64_t window_cycles =
        divide_up(edge - chip->cycle, divide_up(edge - chip->cycle, chip->longest_window_cycles));
    if (is_observed && chip->options->most_cycles)
        edge = min_u64(edge, chip->hidden_cycles + chip->options->most_cycles);
    do {
        const uint64_t start = chip->cycle;
        chip->until = min_u64(start + window_cycles, edge);
        chip->ends_sample = chip->until == edge;
        if (!window_run(chip, error))
            return false;
        *end = chip->cycle = chip->until;
        if (ended_kernels(chip) == chip->running_count) {
            *end = start + 1;
            for (uint32_t k = 0; k < chip->running_count; k++)
                *end = max_u64(*end, chip->running[k]->last_activity);
        }
        chip->is_stopping |= is_observed && has_reached_a_limit(chip, *end);
    } while (chip->cycle < edge && !ended_kernels(chip) && !chip->is_stopping);
    return true;
}

/* A kernel that is stopped keeps its blocks until the chip is destroyed. */
static bool end_kernels(struct chip *chip, uint64_t end, ww_error *error)
{
    uint32_t kept = 0;
    for (uint32_t k = 0; k < chip->running_count; k++) {
        struct kernel *kernel = chip->running[k];
        if (!kernel->has_ended && !chip->is_stopping) {
            chip->running[kept++] = kernel;
            continue;
        }
        for (size_t i = 0; i < kernel->sms.count; i++)
            sampling_settle_sm(chip, kernel, kernel->sms.items[i], end);
        kernel->is_partial |= !kernel->has_ended;
        chip->is_partial |= kernel->is_partial;
        if (!sampling_report_kernel(chip, kernel, end, error))
            return false;
        if (kernel->has_ended)
            close_kernel(kernel);
    }
    chip->running_count = kept;
    return true;
}

static bool run_kernels(struct chip *chip, ww_error *error)
{
    for (uint64_t samples = 0, told_insts = 0; !chip->is_partial || chip->running_count; samples++) {
        if (!start_kernels(chip, error))
            return false;
        if (!chip->running_count)
            break;
        const uint64_t start = chip->cycle;
        const bool is_observed = chip->running[0]->queued.is_observed;
        uint64_t end;
        if (!run_sample(chip, &end, error) || !sampling_report(chip, start, end, error))
            return false;
        if (samples % PROGRESS_SAMPLES == 0 || chip->warp_insts - told_insts > PROGRESS_WARP_INSTS) {
            told_insts = chip->warp_insts;
            chip->is_stopping |= !notify_progress(chip->options->listener,
                                                  launch_queue_progress(&chip->queue, &chip->running[0]->queued));
        }
        if (!end_kernels(chip, end, error))
            return false;
        chip->hidden_cycles += chip->cycle - (is_observed ? end : start);
    }
    return true;
}

bool gpu_replay(struct trace *trace, const struct ww_model *described, const struct timing_options *options,
                const struct observer *observer, struct timing_result *result, ww_error *error)
{
    struct ww_model conditioned = *described;
    conditions_apply(&conditioned);
    const struct ww_model *model = &conditioned;
    struct changes changes = {0};
    struct chip chip = {.model = model,
                        .options = options,
                        .observer = observer,
                        .decoder = {.model = model, .listener = options->listener, .changes = &changes}};
    bool is_done = changes_parse(&changes, options, error) &&
                   launch_queue_open(&chip.queue, trace, model, options, error) && chip_create(&chip, error) &&
                   reuse_open(&chip, error);
    const struct chip_record record = {model->gpu_sms, model->sm_schedulers, model->sm_warps,
                                       WARP_LANES,     chip.channel_count,   SECTOR_BYTES};
    is_done = is_done && OBSERVE(observer, chip, &record, error) && run_kernels(&chip, error) &&
              changes_conclude(&changes, options->listener, error) &&
              tally_report_profile(&chip.decoder, &chip.ledger, chip.observer, error);
    result->cycles = result->reported_cycles = chip.cycle - chip.hidden_cycles;
    result->partial = chip.is_partial || chip.queue.is_cut_short || trace_is_incomplete(trace);
    reuse_finish(chip.reuse, result);
    chip_destroy(&chip);
    changes_free(&changes);
    return is_done;
}
