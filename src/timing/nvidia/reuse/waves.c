/* Whole waves are skipped, so that the launch's last wave is as full as it would have been. */
#include "timing/nvidia/reuse/waves.h"

#include <math.h>

enum { LEAST_WAVES = 10, SETTLING_WAVES = 2 };

/* A wave is unlike those measured if its work differs by the first share, or its DRAM traffic by the second. */
static const double WORK_CHANGE = 0.03, TRAFFIC_CHANGE = 0.1;
static const double SLIGHT_TRAFFIC = 0.05; /* sectors for each warp instruction */

/* Any skip changes how all later requests meet in queues and banks, and so the time of the rest by about this share. */
static const double DISTURBANCE = 0.002;

bool waves_open(struct waves *waves, struct chip *chip, struct kernel *kernel, double tolerance)
{
    const struct launch *launch = kernel->queued.launch;
    const uint64_t wave_blocks = (uint64_t)chip->model->gpu_sms * kernel->record.blocks_per_sm;
    const uint64_t blocks = (uint64_t)launch->grid.x * launch->grid.y * launch->grid.z;
    if (blocks < LEAST_WAVES * wave_blocks)
        return true;
    *waves = (struct waves){.chip = chip,
                            .kernel = kernel,
                            .tolerance = tolerance - DISTURBANCE,
                            .wave_blocks = wave_blocks,
                            .blocks_left = blocks,
                            .looker = walker_open(launch, NULL, NULL),
                            .skipper = walker_open(launch, touch_l2, &waves->toucher),
                            .toucher = {.memory = chip->memory},
                            .next_mark = (1 + SETTLING_WAVES) * wave_blocks};
    return waves->looker && waves->skipper;
}

void waves_close(struct waves *waves)
{
    if (!waves->chip)
        return;
    block_release(waves->unlike);
    walker_close(waves->looker);
    walker_close(waves->skipper);
    intern_free(&waves->kinds);
    *waves = (struct waves){0};
}

/* Blocks that may wait for each other have no kind, which is 0. */
static bool look_at(struct waves *waves, struct block *block, struct work_sum *work, uint64_t *kind, ww_error *error)
{
    if (!walker_add_block(waves->looker, block, error))
        return false;
    *work = walker_take_work(waves->looker);
    *kind = key_with(key_with(bin_of(work->warp_insts, WORK_CHANGE), bin_of(work->longest_warp_insts, WORK_CHANGE)),
                     bin_of(work->sectors, WORK_CHANGE));
    if (work->communicates || (block->in_cluster && block->cluster_blocks > 1))
        *kind = 0;
    return true;
}

static bool read_block(struct waves *waves, struct block **block, ww_error *error)
{
    waves->blocks_left -= waves->blocks_left > 0;
    return intake_next_block(&waves->kernel->intake, block, error);
}

bool waves_next_block(struct waves *waves, struct block **block, ww_error *error)
{
    *block = waves->unlike;
    waves->unlike = NULL;
    if (!*block && !read_block(waves, block, error))
        return false;
    waves->handed_out++;
    if (!*block || !waves->is_measuring)
        return true;
    struct work_sum work;
    uint64_t kind;
    if (!look_at(waves, *block, &work, &kind, error) ||
        (kind && intern(&waves->kinds, &kind, sizeof kind) == INTERN_NONE && !fail_memory(error)))
        return block_release(*block), false;
    pace_add_block(&waves->pace, work);
    return true;
}

double waves_error_cycles(const struct waves *waves, uint64_t launch_cycles)
{
    return waves->settled_error_cycles + pace_error_cycles(&waves->pace) +
           (waves->skipped_blocks ? DISTURBANCE * (double)launch_cycles : 0);
}

/* How far the blocks skipped so far in a spell are from as many measured ones, as a share of the whole spell's. L2
 * evicts in bursts, so a single wave would often look unlike. 0 if they are alike. */
static double unlikeness(const struct waves *waves, uint64_t blocks, struct work_sum work)
{
    const struct spell *measured = &waves->pace.measured;
    const union counters *counters = &measured->piece.counters;
    const double so_far = (double)blocks / (double)measured->blocks;
    const double spell = (double)(waves->pace.spell_waves * waves->wave_blocks) / (double)measured->blocks;
    const double insts = (double)measured->work.warp_insts + 1, sectors = (double)measured->work.sectors + 1;
    const double other_work =
        fmax(fabs((double)work.warp_insts / insts - so_far), fabs((double)work.sectors / sectors - so_far)) / spell;
    const double traffic = (double)(counters->dram_reads + counters->dram_writes);
    const double other_traffic =
        fabs((double)waves->toucher.dram_sectors - so_far * traffic) / (spell * fmax(traffic, insts * SLIGHT_TRAFFIC));
    return other_work > WORK_CHANGE || other_traffic > TRAFFIC_CHANGE ? fmax(other_work, other_traffic) : 0;
}

/* The last is replayed, so that the launch ends as it would. */
static bool has_waves_to_spare(const struct waves *waves)
{
    return waves->blocks_left >= 2 * waves->wave_blocks;
}

/* Skips to the end of a wave, or to a block of a new kind. */
static bool skip_wave(struct waves *waves, ww_error *error)
{
    do {
        struct block *block;
        struct work_sum work;
        uint64_t kind;
        if (!read_block(waves, &block, error))
            return false;
        if (!block)
            return waves->blocks_left = 0, true;
        waves->unlike = block;
        if (!look_at(waves, block, &work, &kind, error))
            return false;
        if (intern_find(&waves->kinds, &kind, sizeof kind) == INTERN_NONE)
            return true;
        if (!walker_add_block(waves->skipper, block, error))
            return false;
        waves->unlike = NULL;
        block_release(block);
    } while (++waves->skipped_blocks % waves->wave_blocks);
    return true;
}

/* A wave that is cut short leaves the last one fuller or emptier than it should be, which may cost half of its time. */
static bool skip_spell(struct waves *waves, struct work_sum *sum, bool *has_changed, ww_error *error)
{
    const struct steady_pace *pace = &waves->pace;
    const uint64_t before = waves->skipped_blocks;
    struct work_sum work = {0};
    double unlike = 0;
    waves->toucher.dram_sectors = 0;
    for (uint64_t left = pace->spell_waves; left && unlike == 0 && !waves->unlike && has_waves_to_spare(waves);
         left--) {
        if (!skip_wave(waves, error))
            return false;
        work_add(&work, walker_take_work(waves->skipper));
        unlike = unlikeness(waves, waves->skipped_blocks - before, work);
    }
    work_add(sum, work);
    waves->settled_error_cycles += unlike * pace->spell_cycles;
    if (waves->skipped_blocks > before && waves->skipped_blocks % waves->wave_blocks)
        waves->settled_error_cycles += pace->spell_cycles / (double)pace->spell_waves / 2;
    *has_changed = unlike > 0 || waves->unlike;
    return true;
}

static bool skip(struct waves *waves, struct piece *skipped, executed_array *counts, ww_error *error)
{
    const struct ww_model *model = waves->chip->model;
    const uint64_t before = waves->skipped_blocks;
    struct work_sum work = {0};
    bool has_changed = pace_margin(&waves->pace) > waves->tolerance || waves->unlike || !waves->pace.measured.blocks;
    while (!has_changed && has_waves_to_spare(waves) && (double)work.warp_insts < pace_credit_insts(&waves->pace))
        if (!skip_spell(waves, &work, &has_changed, error))
            return false;
    if (waves->skipped_blocks > before) {
        pace_stand_in(&waves->pace, work, waves->skipped_blocks - before,
                      (uint64_t)model->gpu_sms * model->sm_schedulers, skipped);
        waves->is_measuring = false;
        waves->next_mark += (SETTLING_WAVES - 1) * waves->wave_blocks;
    }
    if (has_changed) {
        waves->settled_error_cycles += pace_error_cycles(&waves->pace);
        waves->pace = (struct steady_pace){0};
        intern_free(&waves->kinds);
    }
    return waves->skipped_blocks == before || walker_take_counts(waves->skipper, counts) || fail_memory(error);
}

bool waves_after_sample(struct waves *waves, uint64_t cycles, const union counters *counters, struct piece *skipped,
                        executed_array *counts, ww_error *error)
{
    const bool was_measuring = waves->is_measuring;
    skipped->cycles = 0;
    if (was_measuring)
        pace_add_sample(&waves->pace, cycles, counters, waves->chip->channel_count);
    if (waves->handed_out < waves->next_mark || !waves->blocks_left || waves->kernel->intake.flags.list.count)
        return true;
    waves->next_mark = (waves->handed_out / waves->wave_blocks + 1) * waves->wave_blocks;
    waves->is_measuring = true;
    return !was_measuring || !pace_end_wave(&waves->pace, waves->tolerance) || skip(waves, skipped, counts, error);
}
