/* A stack of extents in order of last use. An extent's depth in it, against the size of L2, says if it is still held.
 */
#include "timing/nvidia/reuse/recency.h"

#include "base/numbers.h"
#include "timing/nvidia/reuse/estimate.h"
#include <math.h>

/* Depths under a quarter of L2, a half, all of it and twice it. A split L2 holds as little as half of its size. */
enum { DEPTH_CLASSES = 4, MOST_ENTRIES = 4096, MOST_TOLD_APART = 16 };

/* A launch is doubtful if this share of its footprint is. */
static const double DOUBTFUL_SHARE = 0.1;

/* What the stack holds of a footprint, in sectors. */
struct findings {
    double held[MOST_EXTENTS][DEPTH_CLASSES], dirty[MOST_EXTENTS];
    double touched, all_dirty, evicted_dirty, doubtful;
    bool meets_rough;
};

static double density_of(const struct extent *extent)
{
    return (double)extent->touched / (double)extent->span;
}

static double sectors_of(const struct recent *entry)
{
    return (double)(entry->end - entry->first) * entry->density;
}

/* The first extent that ends after `sector`. */
static uint32_t extent_from(const struct extent_list *footprint, uint64_t sector)
{
    uint32_t low = 0;
    for (uint32_t high = footprint->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (footprint->extents[middle].first + footprint->extents[middle].span > sector)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool keep(struct recency *recency, struct recent entry, uint64_t first, uint64_t end)
{
    entry.first = first;
    entry.end = end;
    return first >= end || array_push(&recency->spare, entry);
}

/* Notes where an entry at `depth`, a share of L2, meets the footprint, and keeps the rest of it. */
static bool sift(struct recency *recency, const struct recent *entry, double depth, const struct extent_list *footprint,
                 struct findings *found)
{
    const int class = (depth >= 0.25) + (depth >= 0.5) + (depth >= 1);
    /* Warming knows neither the order of accesses, which matters near eviction, nor which half of a split L2 reads. */
    const bool is_doubtful =
        entry->is_guessed && depth < 1 && (depth >= 0.5 || (recency->is_split && !entry->is_dirty));
    uint64_t rest = entry->first;
    for (uint32_t i = extent_from(footprint, rest); i < footprint->count && footprint->extents[i].first < entry->end;
         i++) {
        const struct extent *extent = &footprint->extents[i];
        const uint64_t first = max_u64(entry->first, extent->first),
                       end = min_u64(entry->end, extent->first + extent->span);
        const double shared = (double)(end - first) * fmin(density_of(extent), entry->density);
        found->held[i][class] += shared;
        found->dirty[i] += entry->is_dirty && depth < 1 ? shared : 0;
        found->doubtful += is_doubtful ? shared : 0;
        found->meets_rough |= entry->command != NO_COMMAND;
        if (2 * density_of(extent) < entry->density)
            continue;
        if (!keep(recency, *entry, rest, first))
            return false;
        rest = end;
    }
    return keep(recency, *entry, rest, entry->end);
}

/* The oldest of the entries that lie within this many times the cache's size. */
static size_t oldest_within(const struct recency *recency, double sizes, double *depth)
{
    size_t oldest = recency->entries.count;
    while (oldest && *depth < sizes * recency->cache_sectors && recency->entries.count - oldest < MOST_ENTRIES)
        *depth += sectors_of(&recency->entries.items[--oldest]);
    return oldest;
}

/* Sets fill unevenly, so some lines outlast a cache's worth of others; but not where copies take a third of it. */
size_t recency_first_held(const struct recency *recency)
{
    return oldest_within(recency, recency->is_split ? 1 : 1.5, &(double){0});
}

/* Copies what stays of the stack to `spare`. */
static bool sift_all(struct recency *recency, const struct extent_list *footprint, struct findings *found)
{
    const double size = recency->cache_sectors;
    double depth = 0;
    const size_t oldest = oldest_within(recency, 2, &depth);
    recency->spare.count = 0;
    for (size_t i = oldest; i < recency->entries.count; i++) {
        const struct recent *entry = &recency->entries.items[i];
        const double sectors = sectors_of(entry);
        depth -= sectors;
        if (entry->is_dirty && depth < size) {
            const double bottom = fmin(depth + sectors, size);
            found->all_dirty += bottom - depth;
            found->evicted_dirty += fmax(bottom - fmax(depth, size - found->touched), 0);
        }
        if (!sift(recency, entry, (depth + sectors / 2) / size, footprint, found))
            return false;
    }
    return true;
}

static uint64_t steps_of(double part, double whole, double steps)
{
    return whole > 0 ? (uint64_t)lround(steps * fmin(part / whole, 1)) : 0;
}

/* A small extent may be what every warp waits for, so each of a few has its say, in whatever order they lie. */
static uint64_t key_of(const struct recency *recency, const struct extent_list *footprint, const struct findings *found)
{
    uint64_t key = 0;
    double held[DEPTH_CLASSES] = {0};
    for (uint32_t i = 0; i < footprint->count; i++) {
        const double touched = (double)footprint->extents[i].touched;
        uint64_t own = bin_of(footprint->extents[i].touched, 1);
        for (unsigned class = 0; class < DEPTH_CLASSES; class ++) {
            held[class] += found->held[i][class];
            own = key_with(own, steps_of(found->held[i][class], touched, 2));
        }
        key += footprint->count <= MOST_TOLD_APART && !footprint->is_rough ? own : 0;
    }
    for (unsigned class = 0; class < DEPTH_CLASSES; class ++)
        key = key_with(key, steps_of(held[class], found->touched, 16));
    key = key_with(key, bin_of((uint64_t)found->touched, 0.05));
    return key_with(key_with(key, steps_of(found->all_dirty, recency->cache_sectors, 2)),
                    steps_of(found->evicted_dirty, found->touched, 2));
}

bool recency_sift(struct recency *recency, const struct extent_list *footprint, struct cache_context *context)
{
    struct findings found = {0};
    for (uint32_t i = 0; i < footprint->count; i++)
        found.touched += (double)footprint->extents[i].touched;
    if (!sift_all(recency, footprint, &found))
        return false;
    *context = (struct cache_context){key_of(recency, footprint, &found), found.meets_rough,
                                      found.doubtful > DOUBTFUL_SHARE * found.touched};
    recency->is_large = 2 * found.touched > recency->cache_sectors;
    recency->dirty_extents = 0;
    for (uint32_t i = 0; i < footprint->count; i++)
        if (footprint->extents[i].is_written || 2 * found.dirty[i] > (double)footprint->extents[i].touched)
            recency->dirty_extents |= 1ULL << i;
    return true;
}

bool recency_push(struct recency *recency, const struct extent_list *footprint, uint32_t command, bool is_replayed)
{
    const bool is_launch = command != NO_COMMAND;
    for (size_t i = 0; is_replayed && i < recency->spare.count; i++)
        recency->spare.items[i].is_pending = false;
    for (uint32_t i = 0; i < footprint->count; i++) {
        const struct extent *extent = &footprint->extents[i];
        const struct recent entry = {.density = (float)density_of(extent),
                                     .command = footprint->is_rough || recency->is_large ? command : NO_COMMAND,
                                     .is_dirty = recency->dirty_extents >> i & 1,
                                     .is_pending = !is_replayed,
                                     .is_guessed = !is_replayed && is_launch};
        if (!keep(recency, entry, extent->first, extent->first + extent->span))
            return false;
    }
    const __typeof__(recency->entries) sifted = recency->spare;
    recency->spare = recency->entries;
    recency->entries = sifted;
    return true;
}

void recency_free(struct recency *recency)
{
    array_free(&recency->entries);
    array_free(&recency->spare);
}
