/* One lasting copy of each path and each pattern that repeats, within a bound on memory. */
#include "trace/blocks/sharing.h"

#include "base/numbers.h"
#include <string.h>
#include <xxhash.h>

enum { PATH_SHELF_BYTES = 8 << 20, PATTERN_SHELF_BYTES = 4 << 20, OVERHEAD_BYTES = 64 };

/* So that a segment's patterns are bounded in size, whether or not its next reader shares them. */
enum { MOST_SHARED_OFFSETS = 1024 };

static uint32_t shelve(struct shelf *shelf, const void *bytes, size_t length, size_t most_bytes)
{
    const uint32_t number = intern_find(&shelf->table, bytes, length);
    if (number != INTERN_NONE || shelf->bytes + length > most_bytes)
        return number;
    const uint64_t hash = XXH3_64bits(bytes, length);
    uint32_t *seen = &shelf->seen_once[(hash >> 32) % COUNT_OF(shelf->seen_once)];
    if (*seen != (uint32_t)hash) {
        *seen = (uint32_t)hash;
        return INTERN_NONE;
    }
    shelf->bytes += length + OVERHEAD_BYTES;
    return intern(&shelf->table, bytes, length);
}

const struct step *share_path(struct sharing *sharing, const struct step *steps, uint32_t count)
{
    pthread_mutex_lock(&sharing->lock);
    const uint32_t number = shelve(&sharing->paths, steps, count * sizeof *steps, PATH_SHELF_BYTES);
    const void *copy = number == INTERN_NONE ? NULL : sharing->paths.table.keys.items[number].bytes;
    pthread_mutex_unlock(&sharing->lock);
    return copy;
}

static const struct pattern *shelve_pattern(struct sharing *sharing, const struct pattern *pattern)
{
    const size_t length = pattern->count * sizeof *pattern->offsets;
    const uint32_t number = shelve(&sharing->patterns, pattern->offsets, length, PATTERN_SHELF_BYTES);
    if (number == INTERN_NONE || !array_extend(&sharing->pattern_copies, (size_t)number + 1))
        return pattern;
    if (!sharing->pattern_copies.items[number]) {
        struct pattern *copy = arena_allocate(&sharing->patterns.table.arena, 1, pattern_bytes(pattern->count));
        if (!copy)
            return pattern;
        memcpy(copy, pattern, pattern_bytes(pattern->count));
        copy->id = number + 1;
        sharing->pattern_copies.items[number] = copy;
    }
    return sharing->pattern_copies.items[number];
}

const struct pattern *share_pattern(struct sharing *sharing, const struct pattern *pattern)
{
    if (pattern->count > MOST_SHARED_OFFSETS)
        return pattern;
    pthread_mutex_lock(&sharing->lock);
    pattern = shelve_pattern(sharing, pattern);
    pthread_mutex_unlock(&sharing->lock);
    return pattern;
}

void sharing_free(struct sharing *sharing)
{
    intern_free(&sharing->paths.table);
    intern_free(&sharing->patterns.table);
    array_free(&sharing->pattern_copies);
}

struct pattern *pattern_in(pattern_room *room, uint32_t count)
{
    if (!array_reserve(room, pattern_bytes(count) / sizeof *room->items))
        return NULL;
    struct pattern *pattern = (void *)room->items;
    pattern->id = 0;
    pattern->count = count;
    return pattern;
}

bool operand_of_values(struct sharing *sharing, pattern_room *room, const uint64_t *values, uint32_t count,
                       struct operand *operand)
{
    struct pattern *pattern = pattern_in(room, count);
    if (!pattern)
        return false;
    for (uint32_t i = 0; i < count; i++)
        pattern->offsets[i] = (int64_t)(values[i] - values[0]);
    *operand = (struct operand){count ? values[0] : 0, share_pattern(sharing, pattern)};
    return true;
}
