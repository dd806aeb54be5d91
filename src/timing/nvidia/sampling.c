/* Gathering the counters of each sample and each kernel for the observer.
 *
 * An SM counts on from its kernel's start, so a sample is the difference between two sums. */
#include "base/error.h"
#include "timing/nvidia/chip.h"
#include "timing/nvidia/sm/tally.h"
#include <string.h>

static bool create_units(struct chip *chip, struct unit_counters *units, uint32_t count)
{
    units->counters = units->counters ? units->counters : arena_allocate(&chip->arena, count, sizeof *units->counters);
    return units->counters && array_reserve(&units->used, count);
}

bool sampling_create(struct chip *chip)
{
    const uint32_t sms = chip->model->gpu_sms;
    chip->shares = arena_allocate(&chip->arena, chip->model->gpu_concurrent_kernels, sizeof *chip->shares);
    if (!chip->options->sample_units)
        return chip->shares;
    chip->sms_reported = arena_allocate(&chip->arena, sms, sizeof *chip->sms_reported);
    chip->pcs = arena_allocate(&chip->arena, (size_t)sms * chip->model->sm_warps, sizeof *chip->pcs);
    return chip->shares && chip->sms_reported && chip->pcs && create_units(chip, &chip->sample_sms, sms) &&
           create_units(chip, &chip->sample_channels, chip->channel_count);
}

void sampling_destroy(struct chip *chip)
{
    for (uint32_t slot = 0; chip->kernels && slot < chip->model->gpu_concurrent_kernels; slot++) {
        array_free(&chip->kernels[slot].sm_totals.used);
        array_free(&chip->kernels[slot].channel_totals.used);
    }
    array_free(&chip->sample_sms.used);
    array_free(&chip->sample_channels.used);
}

bool sampling_begin_kernel(struct chip *chip, struct kernel *kernel)
{
    kernel->settled = kernel->reported = (union counters){0};
    return create_units(chip, &kernel->sm_totals, chip->model->gpu_sms) &&
           create_units(chip, &kernel->channel_totals, chip->channel_count);
}

/* Sets `growth` to what `now` has gained on `before`, and brings that up to date. */
VECTORIZED static void catch_up(union counters *restrict before, const union counters *restrict now,
                                union counters *restrict growth)
{
    for (unsigned i = 0; i < COUNTER_COUNT; i++) {
        growth->at[i] = now->at[i] - before->at[i];
        before->at[i] = now->at[i];
    }
}

static void tally(struct chip *chip, struct sm *sm, uint64_t cycle, union counters *sum)
{
    if (!chip->options->sample_units) {
        tally_sm(sm, cycle, sum);
        return;
    }
    union counters now = {0}, growth;
    tally_sm(sm, cycle, &now);
    counters_add(sum, &now);
    catch_up(&chip->sms_reported[sm->index], &now, &growth);
    counters_add(&chip->sample_sms.counters[sm->index], &growth);
}

void sampling_settle_sm(struct chip *chip, struct kernel *kernel, struct sm *sm, uint64_t cycle)
{
    union counters *total = &kernel->sm_totals.counters[sm->index];
    tally(chip, sm, cycle, total);
    counters_add(&kernel->settled, total);
    if (chip->options->sample_units)
        chip->sms_reported[sm->index] = (union counters){0};
}

/* Lists the units that counted anything. An SM is idle in the rest of its `slots`. */
static void list_used(struct unit_counters *units, uint32_t count, uint64_t slots)
{
    static const union counters none;
    units->used.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        union counters *counters = &units->counters[i];
        if (slots ? !counters->active_sm_cycles && !counters->crossbar_flits && !counters->blocks
                  : memcmp(counters, &none, sizeof none) == 0)
            continue;
        if (slots)
            tally_idle_slots(counters, slots);
        units->used.items[units->used.count++] = (struct unit_record){.index = i, .counters = counters};
    }
}

static struct unit_records list_units(const struct chip *chip, struct unit_counters *sms,
                                      struct unit_counters *channels, uint64_t cycles)
{
    list_used(sms, chip->model->gpu_sms, cycles * chip->model->sm_schedulers);
    list_used(channels, chip->channel_count, 0);
    return (struct unit_records){sms->used.items, channels->used.items, sms->used.count, channels->used.count};
}

static void clear_used(struct unit_counters *units)
{
    for (size_t i = 0; i < units->used.count; i++)
        units->counters[units->used.items[i].index] = (union counters){0};
}

static void note_pcs(struct chip *chip)
{
    uint32_t *pcs = chip->pcs;
    for (struct unit_record *unit = chip->sample_sms.used.items;
         unit < chip->sample_sms.used.items + chip->sample_sms.used.count; unit++) {
        const struct sm *sm = chip->places[unit->index].sm;
        unit->pcs = pcs;
        for (const struct subcore *subcore = sm->subcores; subcore < sm->subcores + sm->subcore_count; subcore++) {
            FOR_EACH_BIT (slot, subcore->scheduler.occupied)
                *pcs++ = sm_op(sm, subcore->warps[slot].cursor.step->instruction)->pc;
        }
        unit->pc_count = (uint32_t)(pcs - unit->pcs);
    }
}

static void collect_memory(struct chip *chip, struct kernel *kernel, uint32_t slot)
{
    if (!chip->options->sample_units) {
        memory_collect(chip->memory, slot, &kernel->settled, kernel->channel_totals.counters);
        return;
    }
    /* The sample's channels gain what the kernel's do. */
    for (uint32_t c = 0; c < chip->channel_count; c++)
        for (unsigned i = 0; i < COUNTER_COUNT; i++)
            chip->sample_channels.counters[c].at[i] -= kernel->channel_totals.counters[c].at[i];
    memory_collect(chip->memory, slot, &kernel->settled, kernel->channel_totals.counters);
    for (uint32_t c = 0; c < chip->channel_count; c++)
        counters_add(&chip->sample_channels.counters[c], &kernel->channel_totals.counters[c]);
}

bool sampling_report(struct chip *chip, uint64_t start, uint64_t end, ww_error *error)
{
    /* The oldest kernel takes the idle slots, and the write-backs of kernels that have ended. */
    for (uint32_t slot = 0; slot < chip->model->gpu_concurrent_kernels; slot++)
        collect_memory(chip, chip->kernels[slot].queued.launch ? &chip->kernels[slot] : chip->running[0], slot);
    uint64_t slots = (end - start) * chip->model->gpu_sms * chip->model->sm_schedulers;
    for (uint32_t k = chip->running_count; k--;) {
        struct kernel *kernel = chip->running[k];
        union counters total = kernel->settled, *share = &chip->shares[k].counters;
        for (size_t i = 0; i < kernel->sms.count; i++)
            tally(chip, kernel->sms.items[i], end, &total);
        catch_up(&kernel->reported, &total, share);
        chip->shares[k].kernel_id = kernel->record.kernel_id;
        tally_idle_slots(share, slots);
        slots = share->stall_idle;
        share->stall_idle = k ? 0 : slots;
    }

    struct sample_record record = {
        .start_cycle = start - chip->hidden_cycles,
        .cycles = end - start,
        .clock_mhz = chip->clock_mhz,
        .shares = chip->shares,
        .share_count = chip->running_count,
    };
    if (chip->options->sample_units) {
        record.units = list_units(chip, &chip->sample_sms, &chip->sample_channels, record.cycles);
        note_pcs(chip);
    }
    const bool reported = !chip->running[0]->queued.is_observed || OBSERVE(chip->observer, sample, &record, error);
    clear_used(&chip->sample_sms);
    clear_used(&chip->sample_channels);
    return reported;
}

bool sampling_report_kernel(struct chip *chip, struct kernel *kernel, uint64_t end, ww_error *error)
{
    struct kernel_end_record record = {
        .kernel_id = kernel->record.kernel_id,
        .cycles = end - kernel->start_cycle,
        .partial = kernel->is_partial || launch_is_incomplete(kernel->queued.launch),
        .units = list_units(chip, &kernel->sm_totals, &kernel->channel_totals, end - kernel->start_cycle),
    };
    memory_collect_latencies(chip->memory, kernel->on_sm.slot, &record);
    const bool reported = !kernel->queued.is_observed || OBSERVE(chip->observer, kernel_end, &record, error);
    clear_used(&kernel->sm_totals);
    clear_used(&kernel->channel_totals);
    return reported;
}
