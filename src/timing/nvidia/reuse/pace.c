/* While the spells disagree, the oldest is dropped as part of the launch's start, and the others are joined in pairs.
 */
#include "timing/nvidia/reuse/pace.h"

#include "base/numbers.h"
#include "timing/nvidia/reuse/upscale.h"
#include <math.h>

enum { LEAST_SPELL_SAMPLES = 6, CHECKING_SPELLS = 2 };

/* Neighbouring measurements share a spell, and so scatter less than their mean is uncertain. */
static const double OVERLAP_FACTOR = 1.3;

/* How much they usually scatter: queues fill and drain over thousands of cycles, which a short spell feels most. */
static const double USUAL_SHARE = 0.003, USUAL_CYCLES = 80;

void pace_add_block(struct steady_pace *pace, struct work_sum work)
{
    pace->spells[pace->ended_spells].blocks++;
    work_add(&pace->spells[pace->ended_spells].work, work);
}

static void mileage_add(struct mileage *sum, struct mileage more)
{
    sum->cycles += more.cycles;
    sum->dram_cycles += more.dram_cycles;
    sum->warp_insts += more.warp_insts;
}

void pace_add_sample(struct steady_pace *pace, uint64_t cycles, const union counters *counters, uint32_t channels)
{
    struct spell *spell = &pace->spells[pace->ended_spells];
    mileage_add(&pace->mileage, (struct mileage){(double)cycles, (double)counters->dram_busy_cycles / channels,
                                                 (double)counters->warp_insts});
    mileage_add(&spell->sum, pace->mileage);
    piece_add(&spell->piece, cycles, counters);
    spell->samples++;
}

static void spell_add(struct spell *sum, const struct spell *more)
{
    piece_add(&sum->piece, more->piece.cycles, &more->piece.counters);
    mileage_add(&sum->sum, more->sum);
    work_add(&sum->work, more->work);
    sum->samples += more->samples;
    sum->waves += more->waves;
    sum->blocks += more->blocks;
}

static void measure_between(struct estimate *estimate, const struct spell *first, const struct spell *second)
{
    const double a = (double)first->samples, b = (double)second->samples;
    const double warp_insts = fmax(second->sum.warp_insts / b - first->sum.warp_insts / a, 1);
    estimate_add(estimate, (second->sum.cycles / b - first->sum.cycles / a) / warp_insts,
                 (second->sum.dram_cycles / b - first->sum.dram_cycles / a) / warp_insts);
}

static void keep_spells(struct steady_pace *pace, uint32_t count)
{
    memset(pace->spells + count, 0, (LEARNING_SPELLS - count) * sizeof *pace->spells);
    pace->ended_spells = count;
}

static void lengthen_spells(struct steady_pace *pace)
{
    for (size_t i = 0; i < LEARNING_SPELLS / 2; i++) {
        pace->spells[i] = pace->spells[2 * i + 1];
        spell_add(&pace->spells[i], &pace->spells[2 * i + 2]);
    }
    keep_spells(pace, LEARNING_SPELLS / 2);
    pace->estimate = (struct estimate){0};
    pace->doublings++;
}

double pace_margin(const struct steady_pace *pace)
{
    return OVERLAP_FACTOR * estimate_margin(&pace->estimate, USUAL_SHARE + USUAL_CYCLES / pace->spell_cycles, 0) /
           sqrt(pace->estimate.count);
}

bool pace_end_wave(struct steady_pace *pace, double tolerance)
{
    struct spell *spell = &pace->spells[pace->ended_spells];
    const bool was_known = pace_is_known(pace);
    if (++spell->waves >> pace->doublings == 0 || spell->samples >> pace->doublings < LEAST_SPELL_SAMPLES ||
        ++pace->ended_spells < (was_known ? CHECKING_SPELLS : LEARNING_SPELLS))
        return false;
    for (uint32_t i = 1; i < pace->ended_spells; i++)
        measure_between(&pace->estimate, &pace->spells[i - 1], &pace->spells[i]);
    pace->spell_waves = spell->waves;
    pace->spell_cycles = (double)spell->piece.cycles;
    if (!was_known && pace_margin(pace) > tolerance)
        return lengthen_spells(pace), false;
    for (uint32_t i = 0; i < pace->ended_spells; i++)
        spell_add(&pace->measured, &pace->spells[i]);
    keep_spells(pace, 0);
    return true;
}

double pace_credit_insts(const struct steady_pace *pace)
{
    const uint32_t checks = pace->estimate.count - (LEARNING_SPELLS - 1);
    return (checks + 2.0) * (checks + 2.0) * (double)pace->measured.piece.counters.warp_insts - pace->skipped_insts;
}

static bool follows_time(enum counter counter)
{
    return strstr(counter_table[counter].unit, "cycles") || strcmp(counter_table[counter].unit, "slots") == 0;
}

void pace_stand_in(struct steady_pace *pace, struct work_sum work, uint64_t blocks, uint64_t schedulers,
                   struct piece *skipped)
{
    const struct piece *measured = &pace->measured.piece;
    skipped->cycles = max_u64(scale_count(work.warp_insts, pace->estimate.mean[MEASURE_TIME]), 1);
    const double by_time = (double)skipped->cycles / (double)measured->cycles;
    const double by_work = (double)work.warp_insts / (double)max_u64(measured->counters.warp_insts, 1);
    for (enum counter i = 0; i < COUNTER_COUNT; i++)
        skipped->counters.at[i] = scale_count(measured->counters.at[i], follows_time(i) ? by_time : by_work);
    skipped->counters.blocks = blocks;
    piece_set_instructions(skipped, work.warp_insts, work.thread_insts, skipped->cycles * schedulers);
    pace->skipped_insts += (double)work.warp_insts;
    pace->skipped_cycles += (double)skipped->cycles;
}

/* What the pace is now known to be also judges the skips that were made on less knowledge. */
double pace_error_cycles(const struct steady_pace *pace)
{
    if (pace->skipped_insts <= 0)
        return 0;
    return pace_margin(pace) * pace->skipped_cycles +
           fabs(pace->skipped_insts * pace->estimate.mean[MEASURE_TIME] - pace->skipped_cycles);
}
