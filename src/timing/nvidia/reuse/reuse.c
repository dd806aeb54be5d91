/* Surveys each launch, and either tells a like one's transcript or gets the caches ready for its replay. */
#include "timing/nvidia/reuse/reuse.h"

#include "timing/nvidia/reuse/state.h"

/* A launch with reused waves may be reused in turn, so the waves get only a part of the tolerance. */
static const double WAVES_PART = 0.7;
enum { LAUNCHES_BETWEEN_PROGRESS = 64 };

bool reuse_open(struct chip *chip, ww_error *error)
{
    if (chip->options->tolerance <= 0)
        return true;
    struct reuse *reuse = chip->reuse = calloc(1, sizeof *reuse);
    if (!reuse)
        return fail_memory(error);
    reuse->chip = chip;
    reuse->outer = chip->observer;
    reuse->observer = reuse_observer(reuse);
    reuse->recency.cache_sectors = chip->model->l2_size_kib * (1024.0 / SECTOR_BYTES);
    reuse->recency.is_split = chip->model->l2_split;
    reuse->groups = (struct launch_groups){.tolerance = chip->options->tolerance, .channels = chip->channel_count};
    chip->observer = &reuse->observer;
    return true;
}

void reuse_close(struct reuse *reuse)
{
    if (!reuse)
        return;
    waves_close(&reuse->waves);
    for (size_t i = 0; i < reuse->surveys.count; i++)
        array_free(&reuse->surveys.items[i]);
    for (size_t i = 0; i < reuse->codes.count; i++)
        upscale_free(&reuse->codes.items[i].upscale);
    array_free(&reuse->survey.counts);
    array_free(&reuse->surveys);
    array_free(&reuse->codes);
    array_free(&reuse->cold_codes);
    array_free(&reuse->unit_counters);
    array_free(&reuse->units);
    recency_free(&reuse->recency);
    launch_groups_free(&reuse->groups);
    free(reuse);
}

/* Where the trace stores no survey, the launch is read through a handle of its own. */
static bool find_survey(struct reuse *reuse, const struct queued_launch *queued, ww_error *error)
{
    if (survey_decode(&reuse->survey, launch_stored_survey(queued->launch)))
        return true;
    const size_t place = reuse->chip->options->repeat > 1 ? queued->command : 0;
    if (!array_extend(&reuse->surveys, place + 1))
        return fail_memory(error);
    byte_array *bytes = &reuse->surveys.items[place];
    if (!queued->is_repeat) {
        struct launch *launch = launch_open(reuse->chip->queue.trace, queued->command, error);
        const bool surveyed = launch && survey_launch(launch, bytes, error);
        launch_close(launch);
        if (!surveyed)
            return false;
    }
    return survey_decode(&reuse->survey, bytes) || fail_memory(error);
}

static bool note_copies(struct reuse *reuse, size_t before_command)
{
    for (; reuse->next_command < before_command; reuse->next_command++) {
        const struct trace_command copy = trace_command_at(reuse->chip->queue.trace, reuse->next_command);
        if (copy.kind != COMMAND_COPY || !copy.bytes || !reuse->chip->model->l2_warmed_by_copies)
            continue;
        const uint64_t sectors = copy.bytes / SECTOR_BYTES + (copy.bytes % SECTOR_BYTES > 0);
        const struct extent_list footprint = {.extents = {{copy.address / SECTOR_BYTES, sectors, sectors, false}},
                                              .count = 1};
        struct cache_context ignored;
        if (!recency_sift(&reuse->recency, &footprint, &ignored) ||
            !recency_push(&reuse->recency, &footprint, NO_COMMAND, !reuse->cold_codes.count))
            return false;
    }
    return true;
}

/* A code's first launch finds the instruction caches empty, and so is like no other. */
static bool find_groups(struct reuse *reuse, const struct kernel *kernel, bool is_first_of_code, ww_error *error)
{
    struct cache_context context;
    if (!find_survey(reuse, &kernel->queued, error))
        return false;
    if (!note_copies(reuse, kernel->queued.command))
        return fail_memory(error);
    if (reuse->chip->model->l2_flush_between_kernels)
        reuse->recency.entries.count = 0;
    if (!recency_sift(&reuse->recency, &reuse->survey.footprint, &context))
        return fail_memory(error);
    context.key += is_first_of_code;
    return launch_groups_find(&reuse->groups, &kernel->record, &reuse->survey, context, &reuse->membership) ||
           fail_memory(error);
}

static bool note_cold_code(struct reuse *reuse, uint32_t code_id, const struct sm_set *sms)
{
    size_t kept = 0;
    for (size_t i = 0; i < reuse->cold_codes.count; i++)
        if (reuse->cold_codes.items[i] != code_id)
            reuse->cold_codes.items[kept++] = reuse->cold_codes.items[i];
    reuse->cold_codes.count = kept;
    for (size_t i = 0; i < COUNT_OF(sms->bits); i++)
        reuse->codes.items[code_id].sms.bits[i] |= sms->bits[i];
    return array_push(&reuse->cold_codes, code_id);
}

static bool tell_again(struct reuse *reuse, const struct kernel *kernel, const struct transcript *transcript,
                       ww_error *error)
{
    struct chip *chip = reuse->chip;
    const uint32_t code_id = kernel->record.code_id;
    if (!upscale_add_counts(&reuse->codes.items[code_id].upscale, &reuse->survey.counts) ||
        !note_cold_code(reuse, code_id, &transcript->sms))
        return fail_memory(error);
    reuse_pass_over(reuse, code_id, &transcript->whole);
    launch_stop_reading_ahead(kernel->queued.launch);
    if (++reuse->reused_launches % LAUNCHES_BETWEEN_PROGRESS == 0)
        chip->is_stopping |=
            !notify_progress(chip->options->listener, launch_queue_progress(&chip->queue, &kernel->queued));
    return transcript_tell(transcript, kernel->record, reuse->survey.work,
                           (uint64_t)chip->model->gpu_sms * chip->model->sm_schedulers, reuse->outer, error);
}

static bool warm_caches(struct reuse *reuse, ww_error *error)
{
    if (reuse->cold_codes.count && !warm_l2(reuse->chip, &reuse->recency, error))
        return false;
    for (size_t i = 0; i < reuse->cold_codes.count; i++) {
        struct reused_code *code = &reuse->codes.items[reuse->cold_codes.items[i]];
        warm_icaches(reuse->chip, code->program, &code->upscale.reused_counts, &code->sms);
        code->sms = (struct sm_set){0};
    }
    reuse->cold_codes.count = 0;
    return true;
}

static bool is_whole(const struct survey *survey, const struct launch *launch)
{
    return survey->blocks == (uint64_t)launch->grid.x * launch->grid.y * launch->grid.z;
}

bool reuse_launch(struct reuse *reuse, struct kernel *kernel, const struct program *program, bool *is_reused,
                  ww_error *error)
{
    struct chip *chip = reuse->chip;
    if (!array_extend(&reuse->codes, (size_t)program->code_id + 1))
        return fail_memory(error);
    const bool is_first_of_code = !reuse->codes.items[program->code_id].program;
    reuse->codes.items[program->code_id].program = program;

    const bool may_recur = trace_summary(chip->queue.trace)->launch_count > 1 || chip->options->repeat > 1;
    if (may_recur && !find_groups(reuse, kernel, is_first_of_code, error))
        return false;
    const bool is_alone = kernel->queued.is_observed && kernel->queued.is_alone;
    reuse->is_grouped = may_recur && is_alone && is_whole(&reuse->survey, kernel->queued.launch);
    const struct transcript *transcript =
        reuse->is_grouped ? launch_groups_reuse(&reuse->groups, reuse->membership, reuse->survey.work) : NULL;
    *is_reused = transcript;
    if (!(transcript ? tell_again(reuse, kernel, transcript, error) : warm_caches(reuse, error)))
        return false;
    if (may_recur &&
        !recency_push(&reuse->recency, &reuse->survey.footprint, (uint32_t)kernel->queued.command, !transcript))
        return fail_memory(error);
    if (transcript || !is_alone)
        return true;

    reuse->watched = kernel;
    reuse->inserted = (struct piece){0};
    transcript_begin(&reuse->transcript, reuse->survey.work);
    return waves_open(&reuse->waves, chip, kernel, (may_recur ? WAVES_PART : 1) * chip->options->tolerance) ||
           fail_memory(error);
}

bool reuse_next_block(struct reuse *reuse, struct kernel *kernel, struct block **block, ww_error *error)
{
    return reuse && kernel == reuse->waves.kernel ? waves_next_block(&reuse->waves, block, error)
                                                  : intake_next_block(&kernel->intake, block, error);
}

void reuse_finish(const struct reuse *reuse, struct timing_result *result)
{
    if (!reuse || !result->cycles)
        return;
    result->reused_launches = reuse->reused_launches;
    result->reused_wave_blocks = reuse->reused_wave_blocks;
    result->error_bound =
        (launch_groups_error_cycles(&reuse->groups) + reuse->wave_error_cycles) / (double)result->cycles;
}
