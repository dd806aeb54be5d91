/* A group reuses for as long as the bound on its error stays within the tolerance of its own cycles, or within what
 * the other groups leave of the tolerance of all. */
#include "timing/nvidia/reuse/launch_groups.h"

#include "base/numbers.h"
#include <math.h>

enum {
    KEPT_TRANSCRIPTS = 4,
    MOST_TRANSCRIPTS = (48 << 20) / sizeof(struct transcript),
    LEAST_KIN = 5,      /* of different patterns, before they may stand for another */
    COMMON_TWINS = 32,  /* so many deserve replays of their own */
    LONGEST_WAIT = 400, /* in launches, for a group's next */
};

/* How much launches scatter that are the same but for the phase of queues and banks. */
static const double USUAL_SHARE = 0.002, USUAL_CYCLES = 20;

/* And how much more if they keep DRAM busy at shifted addresses, which meet other banks and rows. */
static const double SHIFTED_SHARE = 0.012;

/* A group may err by this many tolerances, while the whole run stays within this part of one. */
static const double GROUP_TOLERANCES = 3, RUN_PART = 0.85;

struct launch_group {
    struct estimate estimate;
    double other_cycles; /* of the launch outside it that was most like its first; or 0 */
    uint64_t members, reuses, place, last_launch;
    bool has_shifted;
    double reused_cycles, unlike_cycles; /* the second bounds what the transcripts' own errors and other work add */
    struct transcript *transcripts[KEPT_TRANSCRIPTS];
};

static bool find_group(struct launch_groups *groups, uint64_t key, uint32_t *number)
{
    *number = intern(&groups->keys, &key, sizeof key);
    return *number != INTERN_NONE && array_extend(&groups->groups, (size_t)*number + 1);
}

/* Kin run the same instructions, so the profile has a row for each that a reused launch adds to. */
static uint64_t kin_key(const struct kernel_record *kernel, const struct survey *survey, double tolerance)
{
    const struct work_sum *work = &survey->work;
    const uint64_t values[] = {kernel->code_id,
                               kernel->grid[0],
                               kernel->grid[1],
                               kernel->grid[2],
                               kernel->block[0],
                               kernel->block[1],
                               kernel->block[2],
                               kernel->registers,
                               kernel->shared_bytes,
                               kernel->launch_cycles,
                               (uint64_t)(kernel->clock_mhz * 1e3),
                               bin_of(work->warp_insts, tolerance),
                               bin_of(work->sectors, 2 * tolerance),
                               bin_of(work->thread_insts, 4 * tolerance),
                               bin_of(work->longest_warp_insts, 4 * tolerance)};
    uint64_t key = 0;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        key = key_with(key, values[i]);
    for (size_t i = 0; i < survey->counts.count; i++)
        key += survey->counts.items[i].executions ? key_with(0, i) : 0;
    return key;
}

bool launch_groups_find(struct launch_groups *groups, const struct kernel_record *kernel, const struct survey *survey,
                        struct cache_context context, struct membership *membership)
{
    const uint64_t kin = kin_key(kernel, survey, groups->tolerance), pattern = key_with(kin, survey->pattern_hash);
    const uint64_t twins = key_with(key_with(pattern, context.key), context.follows_rough ? groups->last_kin : 0);
    groups->last_kin = kin;
    membership->is_doubtful = context.is_doubtful;
    membership->place = 0;
    for (uint32_t i = 0; i < survey->footprint.count; i++)
        membership->place = key_with(membership->place, survey->footprint.extents[i].first);
    return find_group(groups, pattern, &membership->all_twins) && find_group(groups, kin, &membership->all_kin) &&
           find_group(groups, twins, &membership->twins) &&
           find_group(groups, key_with(~kin, context.key), &membership->kin);
}

/* The mean's uncertainty counts for every reuse, and a single launch's scatter only as their root. */
static double error_cycles(const struct launch_group *group)
{
    if (!group->reuses)
        return 0;
    const double mean = group->estimate.mean[MEASURE_TIME], reuses = (double)group->reuses;
    const double dram_share = fmin(4 * (group->estimate.mean[MEASURE_ENERGY] / mean - 1), 1);
    const double usual = USUAL_SHARE + USUAL_CYCLES / mean + (group->has_shifted ? SHIFTED_SHARE * dram_share : 0);
    const double margin = estimate_margin(&group->estimate, usual, group->other_cycles);
    return margin * mean * sqrt(reuses * reuses / group->estimate.count + reuses) +
           fabs(group->reused_cycles - reuses * mean) + group->unlike_cycles;
}

/* The one that brings the reused launches' sum nearest to what the mean says, and so mends earlier choices too. */
static const struct transcript *best_transcript(const struct launch_group *group)
{
    const double wanted = (double)(group->reuses + 1) * group->estimate.mean[MEASURE_TIME] - group->reused_cycles;
    const struct transcript *best = group->transcripts[0];
    for (size_t i = 1; i < KEPT_TRANSCRIPTS && group->transcripts[i]; i++)
        if (fabs((double)group->transcripts[i]->whole.cycles - wanted) < fabs((double)best->whole.cycles - wanted))
            best = group->transcripts[i];
    return best;
}

static void note_place(struct launch_groups *groups, struct launch_group *group, uint64_t place)
{
    if (!group->has_shifted && group->estimate.count && place != group->place) {
        groups->error_cycles -= error_cycles(group);
        group->has_shifted = true;
        groups->error_cycles += error_cycles(group);
    }
    group->place = place;
}

/* n replays stand for at most 2 n^3 + 4 launches, so that a drift is found. */
static const struct transcript *try_group(struct launch_groups *groups, struct launch_group *group,
                                          struct work_sum work)
{
    const struct transcript *transcript = best_transcript(group);
    const double replays = group->estimate.count;
    if (!transcript || (double)group->reuses >= 2 * replays * replays * replays + 4)
        return NULL;
    const double cycles = (double)transcript->whole.cycles;
    const double more_work = (double)(work.warp_insts + 1) / (double)(transcript->work.warp_insts + 1) - 1;
    struct launch_group after = *group;
    after.reuses++;
    after.reused_cycles += cycles;
    after.unlike_cycles += transcript->error_cycles + fabs(more_work) * cycles;
    const double own_error = error_cycles(&after), all_error = groups->error_cycles + own_error - error_cycles(group);
    const double allowed = groups->tolerance * (after.reused_cycles + replays * group->estimate.mean[MEASURE_TIME]);
    const bool has_slack = all_error <= RUN_PART * groups->tolerance * (groups->cycles + cycles);
    if (own_error > (has_slack ? GROUP_TOLERANCES : 1) * allowed)
        return NULL;
    groups->cycles += cycles;
    groups->error_cycles = all_error;
    *group = after;
    return transcript;
}

const struct transcript *launch_groups_reuse(struct launch_groups *groups, struct membership membership,
                                             struct work_sum work)
{
    struct launch_group *twins = &groups->groups.items[membership.twins], *kin = &groups->groups.items[membership.kin];
    note_place(groups, twins, membership.place);
    note_place(groups, kin, membership.place);
    const uint64_t period = ++groups->launches - twins->last_launch;
    twins->last_launch = groups->launches;
    if (groups->launches <= groups->waiting_until)
        return NULL;
    const struct transcript *transcript = try_group(groups, twins, work);
    if (!transcript && ++twins->members < COMMON_TWINS && kin->estimate.count >= LEAST_KIN)
        transcript = try_group(groups, kin, work);
    if (!transcript && membership.is_doubtful && twins->estimate.count && period <= LONGEST_WAIT) {
        groups->waiting_group = membership.twins;
        groups->waiting_until = groups->launches + LONGEST_WAIT;
    }
    return transcript;
}

static void drop_transcripts(struct launch_groups *groups)
{
    for (struct launch_group *group = groups->groups.items; group < groups->groups.items + groups->groups.count;
         group++) {
        for (size_t i = 0; i < KEPT_TRANSCRIPTS; i++) {
            free(group->transcripts[i]);
            group->transcripts[i] = NULL;
        }
    }
    groups->transcript_count = 0;
}

/* The first few stay, and the last place is the newest's. A group that is left without any is only replayed again. */
static void keep_transcript(struct launch_groups *groups, struct launch_group *group,
                            const struct transcript *transcript)
{
    if (groups->transcript_count == MOST_TRANSCRIPTS)
        drop_transcripts(groups);
    struct transcript **place = group->transcripts;
    while (*place && place < group->transcripts + KEPT_TRANSCRIPTS - 1)
        place++;
    if (!*place && (*place = malloc(sizeof **place)))
        groups->transcript_count++;
    if (*place)
        **place = *transcript;
}

/* Work that is like none before may never come again, so its transcript is not kept. */
void launch_groups_learn(struct launch_groups *groups, struct membership membership,
                         const struct transcript *transcript)
{
    struct launch_group *twins = &groups->groups.items[membership.twins], *kin = &groups->groups.items[membership.kin];
    double *last_twin = &groups->groups.items[membership.all_twins].other_cycles;
    double *last_kin = &groups->groups.items[membership.all_kin].other_cycles;
    const double cycles = (double)transcript->whole.cycles;
    const double dram_cycles = (double)transcript->whole.counters.dram_busy_cycles / groups->channels;
    groups->cycles += cycles;
    if (membership.is_doubtful && twins->estimate.count && groups->launches <= groups->waiting_until) {
        groups->doubtful_error_cycles += cycles - twins->estimate.mean[MEASURE_TIME];
        return;
    }
    if (membership.twins == groups->waiting_group)
        groups->waiting_until = 0;
    groups->error_cycles -= error_cycles(twins) + error_cycles(kin);
    if (!twins->estimate.count) {
        twins->other_cycles = *last_twin > 0 ? *last_twin : *last_kin;
        estimate_add(&kin->estimate, cycles, dram_cycles);
        if (kin->estimate.count + 2 >= LEAST_KIN)
            keep_transcript(groups, kin, transcript);
    }
    estimate_add(&twins->estimate, cycles, dram_cycles);
    groups->error_cycles += error_cycles(twins) + error_cycles(kin);
    if (*last_twin > 0 || fabs(*last_kin / cycles - 1) < groups->tolerance)
        keep_transcript(groups, twins, transcript);
    *last_twin = *last_kin = cycles;
}

double launch_groups_error_cycles(const struct launch_groups *groups)
{
    return groups->error_cycles + fabs(groups->doubtful_error_cycles);
}

void launch_groups_free(struct launch_groups *groups)
{
    drop_transcripts(groups);
    array_free(&groups->groups);
    intern_free(&groups->keys);
}
