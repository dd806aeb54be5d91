/* Sums samples into kernels and intervals. Least and most power come from the samples, whatever the interval. */
#include "store/record/state.h"

#include <math.h>
#include <string.h>

/* By default an interval is one period for this many periods, and then doubles in width whenever the run doubles. */
enum { FINE_PERIODS = 8192 };

/* Returns the watts of all the sample's kernels. */
static double consider(struct recorder *recorder, const struct sample_record *sample, bool is_whole_chip)
{
    const double seconds = (double)sample->cycles / recorder->clock.hertz;
    double chip_j = 0;
    for (const struct sample_share *share = sample->shares; share < sample->shares + sample->share_count; share++) {
        struct running_kernel *kernel = running_kernel(recorder, share->kernel_id);
        if (!kernel)
            continue;
        const double energy_j = price_counters(&kernel->prices->list, &share->counters, NULL).total_j;
        const double watts = energy_j / seconds;
        if (!kernel->least.cycles || watts < kernel->least.watts)
            kernel->least = (struct extreme){watts, energy_j, sample->start_cycle, sample->cycles, share->counters};
        if (!kernel->most.cycles || watts > kernel->most.watts)
            kernel->most = (struct extreme){watts, energy_j, sample->start_cycle, sample->cycles, share->counters};
        chip_j += energy_j;
    }
    if (is_whole_chip) {
        recorder->totals.min_w = fmin(recorder->totals.min_w, chip_j / seconds);
        recorder->totals.max_w = fmax(recorder->totals.max_w, chip_j / seconds);
    }
    return chip_j / seconds;
}

static void note_watts(struct recorder *recorder, double watts)
{
    recorder->interval.min_w = recorder->interval.samples ? fmin(recorder->interval.min_w, watts) : watts;
    recorder->interval.max_w = recorder->interval.samples ? fmax(recorder->interval.max_w, watts) : watts;
    recorder->interval.samples++;
}

void recorder_consider_period(struct recorder *recorder, const struct sample_record *period)
{
    const bool is_whole_chip = period->shares->counters.sm_cycles == period->cycles * recorder->chip.sms;
    const double watts = consider(recorder, period, is_whole_chip);
    if (is_whole_chip && period->start_cycle >= recorder->interval.start_cycle &&
        period->cycles < recorder->interval.cycles)
        note_watts(recorder, watts);
}

static bool add_units(struct unit_sums *sums, const struct unit_record *units, size_t count, ww_error *error)
{
    for (const struct unit_record *unit = units; count; unit++, count--) {
        if (!array_extend(&sums->units, (size_t)unit->index + 1))
            return fail_memory(error);
        sums->units.items[unit->index].used = true;
        counters_add(&sums->units.items[unit->index].counters, unit->counters);
    }
    return true;
}

static bool record_units(struct recorder *recorder, enum table_id table, struct unit_sums *sums, ww_error *error)
{
    for (uint32_t i = 0; i < sums->units.count; i++) {
        const struct unit_record unit = {.index = i, .counters = &sums->units.items[i].counters};
        if (sums->units.items[i].used &&
            !record_unit(recorder, table, recorder->interval.start_cycle, &unit, recorder->interval.prices, error))
            return false;
    }
    sums->units.count = 0;
    return true;
}

static bool record_pcs(struct recorder *recorder, const struct unit_record *sm, ww_error *error)
{
    for (uint32_t warp = 0; warp < sm->pc_count; warp++) {
        uint32_t earlier = 0, warps = 0;
        for (uint32_t other = 0; other < sm->pc_count; other++)
            *(other < warp ? &earlier : &warps) += sm->pcs[other] == sm->pcs[warp];
        if (!earlier &&
            !record_row(recorder,
                        ROW(TABLE_interval_pcs, NULL, INTEGER_FIELD(start_cycle, recorder->interval.start_cycle),
                            INTEGER_FIELD(sm, sm->index), INTEGER_FIELD(pc, sm->pcs[warp]),
                            INTEGER_FIELD(warps, warps)),
                        error))
            return false;
    }
    return true;
}

static bool record_share(struct recorder *recorder, const struct running_kernel *kernel, ww_error *error)
{
    double group_j[GROUP_COLUMNS] = {0};
    const struct price price = price_by_group(recorder, kernel->prices, &kernel->interval, group_j);
    for (uint32_t unused = recorder->group_count; unused < GROUP_COLUMNS; unused++)
        group_j[unused] = NAN;
    return record_row(
        recorder,
        ROW(TABLE_intervals, &kernel->interval, INTEGER_FIELD(start_cycle, recorder->interval.start_cycle),
            INTEGER_FIELD(kernel_id, kernel->record.kernel_id), INTEGER_FIELD(cycles, recorder->interval.cycles),
            REAL_FIELD(start_s, recorder->interval.start_s),
            REAL_FIELD(seconds, (double)recorder->interval.cycles / recorder->clock.hertz),
            REAL_FIELD(energy_j, price.total_j), REAL_FIELD(group1_j, group_j[0]), REAL_FIELD(group2_j, group_j[1]),
            REAL_FIELD(group3_j, group_j[2]), REAL_FIELD(group4_j, group_j[3]), REAL_FIELD(group5_j, group_j[4]),
            REAL_FIELD(group6_j, group_j[5]), REAL_FIELD(group7_j, group_j[6]), REAL_FIELD(group8_j, group_j[7]),
            INTEGER_FIELD(price_id, kernel->prices->price_id),
            REAL_FIELD(min_w, recorder->interval.samples > 1 ? recorder->interval.min_w : NAN),
            REAL_FIELD(max_w, recorder->interval.samples > 1 ? recorder->interval.max_w : NAN)),
        error);
}

bool close_interval(struct recorder *recorder, ww_error *error)
{
    for (size_t i = 0; i < recorder->running.count; i++) {
        struct running_kernel *kernel = &recorder->running.items[i];
        if (!kernel->in_interval)
            continue;
        if (!record_share(recorder, kernel, error))
            return false;
        counters_add(&kernel->total, &kernel->interval);
        memset(&kernel->interval, 0, sizeof kernel->interval);
        kernel->in_interval = false;
    }
    recorder->widest_interval_cycles = max_u64(recorder->widest_interval_cycles, recorder->interval.cycles);
    recorder->interval.cycles = 0;
    return record_units(recorder, TABLE_interval_sms, &recorder->interval.sms, error) &&
           record_units(recorder, TABLE_interval_channels, &recorder->interval.channels, error);
}

static void extend_interval(struct recorder *recorder, const struct sample_record *sample, double watts)
{
    if (!recorder->interval.cycles) {
        while (recorder->is_sparing && sample->start_cycle / recorder->run.interval_cycles >= FINE_PERIODS)
            recorder->run.interval_cycles *= 2;
        recorder->interval.start_cycle = sample->start_cycle;
        recorder->interval.start_s = seconds_at(recorder, sample->start_cycle);
        recorder->interval.samples = 0;
    }
    recorder->interval.cycles += sample->cycles;
    note_watts(recorder, watts);
}

/* By default a launch that copies another is one interval. */
static bool is_full(const struct recorder *recorder)
{
    if (recorder->is_sparing && recorder->running.items->record.reused_from)
        return false;
    return recorder->interval.cycles >= recorder->run.interval_cycles || recorder->is_played_back;
}

bool record_sample(void *context, const struct sample_record *sample, ww_error *error)
{
    struct recorder *recorder = context;
    if (!sample->cycles || !sample->share_count)
        return fail(error, "a sample period holds no cycle or no kernel");
    if (!recorder->run.samples_derived && !sample->is_derived)
        power_derive_sample(sample, &recorder->chip);
    extend_interval(recorder, sample, consider(recorder, sample, true));
    for (size_t i = 0; i < sample->share_count; i++) {
        struct running_kernel *kernel = running_kernel(recorder, sample->shares[i].kernel_id);
        if (!kernel)
            return fail(error, "kernel %u has a sample, but is not running", sample->shares[i].kernel_id);
        counters_add(&kernel->interval, &sample->shares[i].counters);
        kernel->in_interval = true;
        recorder->interval.prices = kernel->prices;
    }
    governor_observe(&recorder->governor, sample, recorder->interval.prices->list.point.clock_mhz);
    if (!add_units(&recorder->interval.sms, sample->units.sms, sample->units.sm_count, error) ||
        !add_units(&recorder->interval.channels, sample->units.channels, sample->units.channel_count, error))
        return false;

    if (!is_full(recorder))
        return true;
    for (size_t i = 0; i < sample->units.sm_count; i++)
        if (!record_pcs(recorder, &sample->units.sms[i], error))
            return false;
    return close_interval(recorder, error);
}
