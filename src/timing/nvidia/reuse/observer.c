/* Stands between the chip and its observer: keeps transcripts, inserts skipped waves, and scales up what was replayed.
 */
#include "timing/nvidia/reuse/state.h"

#define PASS_ON(event, type)                                                            \
    static bool pass_##event(void *context, const struct type *record, ww_error *error) \
    {                                                                                   \
        return OBSERVE(((const struct reuse *)context)->outer, event, record, error);   \
    }

PASS_ON(chip, chip_record)
PASS_ON(kernel_start, kernel_record)
PASS_ON(issue, issue_record)

void reuse_pass_over(struct reuse *reuse, uint32_t code_id, const struct piece *piece)
{
    reuse->chip->hidden_cycles -= piece->cycles;
    reuse->chip->warp_insts += piece->counters.warp_insts;
    counters_add(&reuse->codes.items[code_id].upscale.reused, &piece->counters);
}

static bool skip_waves(struct reuse *reuse, const struct sample_record *sample, ww_error *error)
{
    const struct kernel_record *kernel = &reuse->watched->record;
    struct piece skipped;
    if (!waves_after_sample(&reuse->waves, sample->cycles, &sample->shares->counters, &skipped,
                            &reuse->codes.items[kernel->code_id].upscale.reused_counts, error))
        return false;
    if (!skipped.cycles)
        return true;
    reuse_pass_over(reuse, kernel->code_id, &skipped);
    piece_add(&reuse->inserted, skipped.cycles, &skipped.counters);
    transcript_add(&reuse->transcript, skipped.cycles, &skipped.counters);
    return piece_tell(&skipped, kernel, sample->start_cycle + sample->cycles, reuse->outer, error);
}

/* The observer goes first, since it fills in the counters of power.def. */
static bool watch_sample(void *context, const struct sample_record *sample, ww_error *error)
{
    struct reuse *reuse = context;
    if (!OBSERVE(reuse->outer, sample, sample, error))
        return false;
    for (size_t i = 0; i < sample->share_count; i++)
        counters_add(&reuse->codes.items[reuse->chip->running[i]->record.code_id].upscale.replayed,
                     &sample->shares[i].counters);
    if (!reuse->watched)
        return true;
    transcript_add(&reuse->transcript, sample->cycles, &sample->shares->counters);
    return !reuse->waves.chip || reuse->chip->is_stopping || skip_waves(reuse, sample, error);
}

static double growth_of(const struct reuse *reuse, enum counter counter)
{
    const uint64_t whole = reuse->transcript.whole.counters.at[counter],
                   replayed = whole - reuse->inserted.counters.at[counter];
    return replayed ? (double)whole / (double)replayed : 1;
}

/* Each SM and channel gets its share of the skipped waves. */
static bool add_inserted(struct reuse *reuse, struct kernel_end_record *end)
{
    const struct unit_records own = end->units;
    const size_t count = own.sm_count + own.channel_count;
    if (!array_reserve(&reuse->units, count) || !array_reserve(&reuse->unit_counters, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct unit_record *unit = i < own.sm_count ? &own.sms[i] : &own.channels[i - own.sm_count];
        for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
            reuse->unit_counters.items[i].at[counter] =
                scale_count(unit->counters->at[counter], growth_of(reuse, counter));
        reuse->units.items[i] = (struct unit_record){.index = unit->index, .counters = &reuse->unit_counters.items[i]};
    }
    end->units.sms = reuse->units.items;
    end->units.channels = reuse->units.items + own.sm_count;
    for (uint32_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
        end->load_latencies[bucket] = scale_count(end->load_latencies[bucket], growth_of(reuse, COUNTER_load_requests));
        end->store_latencies[bucket] =
            scale_count(end->store_latencies[bucket], growth_of(reuse, COUNTER_store_requests));
    }
    end->cycles += reuse->inserted.cycles;
    end->reused_blocks = reuse->inserted.counters.blocks;
    return true;
}

static bool watch_kernel_end(void *context, const struct kernel_end_record *record, ww_error *error)
{
    struct reuse *reuse = context;
    struct kernel_end_record end = *record;
    if (reuse->watched) {
        if (reuse->inserted.cycles && !add_inserted(reuse, &end))
            return fail_memory(error);
        transcript_end(&reuse->transcript, &end, waves_error_cycles(&reuse->waves, end.cycles));
        reuse->wave_error_cycles += reuse->transcript.error_cycles;
        reuse->reused_wave_blocks += end.reused_blocks;
        if (reuse->is_grouped && !end.partial)
            launch_groups_learn(&reuse->groups, reuse->membership, &reuse->transcript);
        waves_close(&reuse->waves);
        reuse->watched = NULL;
    }
    return OBSERVE(reuse->outer, kernel_end, &end, error);
}

static bool scale_instruction(void *context, const struct instruction_record *record, ww_error *error)
{
    const struct reuse *reuse = context;
    union counters counters;
    struct instruction_record scaled = *record;
    scaled.counters = &counters;
    return (upscale_instruction(&reuse->codes.items[record->code_id].upscale, record, &counters) ||
            fail_memory(error)) &&
           OBSERVE(reuse->outer, instruction, &scaled, error);
}

static bool scale_wait(void *context, const struct wait_record *record, ww_error *error)
{
    const struct reuse *reuse = context;
    struct wait_record scaled = *record;
    scaled.cycles = upscale_wait(&reuse->codes.items[record->code_id].upscale, record);
    return OBSERVE(reuse->outer, wait, &scaled, error);
}

struct observer reuse_observer(struct reuse *reuse)
{
    return (struct observer){.context = reuse,
                             .chip = pass_chip,
                             .kernel_start = pass_kernel_start,
                             .sample = watch_sample,
                             .kernel_end = watch_kernel_end,
                             .instruction = reuse->outer->instruction ? scale_instruction : NULL,
                             .wait = reuse->outer->wait ? scale_wait : NULL,
                             .issue = pass_issue};
}
