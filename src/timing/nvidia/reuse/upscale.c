/* Executions and lanes are known exactly. What follows from them is scaled with them, and memory traffic so that it
 * sums to its code's. */
#include "timing/nvidia/reuse/upscale.h"

uint64_t scale_count(uint64_t count, double factor)
{
    return (uint64_t)((double)count * factor + 0.5);
}

bool upscale_add_counts(struct upscale *upscale, const executed_array *counts)
{
    if (!array_extend(&upscale->reused_counts, counts->count))
        return false;
    for (size_t i = 0; i < counts->count; i++) {
        upscale->reused_counts.items[i].executions += counts->items[i].executions;
        upscale->reused_counts.items[i].lanes += counts->items[i].lanes;
    }
    return true;
}

static double growth(uint64_t replayed, uint64_t reused)
{
    return replayed ? 1 + (double)reused / (double)replayed : 1;
}

static bool follows_lanes(enum counter counter)
{
    return counter != COUNTER_register_reads && counter != COUNTER_register_writes &&
           strcmp(counter_table[counter].unit, "lanes") == 0;
}

bool upscale_instruction(struct upscale *upscale, const struct instruction_record *record, union counters *scaled)
{
    if (!array_extend(&upscale->reused_counts, (size_t)record->index + 1) ||
        !array_extend(&upscale->factors, (size_t)record->index + 1))
        return false;
    const union counters *own = record->counters;
    const struct executed more = upscale->reused_counts.items[record->index];
    const double by_executions = growth(own->warp_insts, more.executions),
                 by_lanes = growth(own->thread_insts, more.lanes);
    upscale->factors.items[record->index] = by_executions;
    for (enum counter i = 0; i < COUNTER_COUNT; i++) {
        if (i > COUNTER_icache_hits && upscale->replayed.at[i])
            scaled->at[i] = scale_count(own->at[i], growth(upscale->replayed.at[i], upscale->reused.at[i]));
        else
            scaled->at[i] = scale_count(own->at[i], own->at[i] && follows_lanes(i) ? by_lanes : by_executions);
    }
    scaled->warp_insts = own->warp_insts + more.executions;
    scaled->thread_insts = own->thread_insts + more.lanes;
    return true;
}

uint64_t upscale_wait(const struct upscale *upscale, const struct wait_record *record)
{
    return scale_count(record->cycles,
                       record->index < upscale->factors.count ? upscale->factors.items[record->index] : 1);
}

void upscale_free(struct upscale *upscale)
{
    array_free(&upscale->reused_counts);
    array_free(&upscale->factors);
}
