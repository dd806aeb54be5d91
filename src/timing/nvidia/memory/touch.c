/* What an access does to L2's tags, for work that is counted but not replayed. */
#include "timing/nvidia/memory/touch.h"

#include "timing/nvidia/memory/slice.h"

/* Finds or makes the line's slot in a set, and returns the sectors that this writes back. */
ALWAYS_INLINE uint32_t place_line(struct partition *partition, struct miss *miss, uint32_t set, bool will_dirty)
{
    miss->slot = cache_find(&partition->tags, set, miss->line);
    miss->write.sectors = 0;
    slice_make_room(partition, miss, set, will_dirty);
    return count_bits(miss->write.sectors);
}

/* The SM is not known. In a split L2 half of all first reads come from the far side, and a line that is read again
 * is likely read from where it was before. */
ALWAYS_INLINE uint32_t touch_copy(struct partition *partition, uint32_t line, uint32_t home, uint32_t sectors,
                                  bool is_first, bool is_write)
{
    const uint32_t set = cache_open_set(&partition->tags, home ^ 1);
    struct miss miss = {.line = line, .slot = cache_find(&partition->tags, set, line)};
    if (is_write && miss.slot != CACHE_MISS)
        cache_invalidate(&partition->tags, miss.slot);
    if (is_write || (miss.slot == CACHE_MISS && (!is_first || line * 0x9e3779b9U >> 31)))
        return 0;
    const uint32_t moved = place_line(partition, &miss, set, false);
    *cache_valid(&partition->tags, miss.slot) |= (uint8_t)sectors;
    return moved;
}

VECTORIZED uint32_t l2_touch(struct partition *partition, uint32_t line, uint32_t channel_line, uint32_t sectors,
                             bool is_write)
{
    struct cache *tags = &partition->tags;
    const uint32_t home = interleave_place(&tags->sets, channel_line).place, set = cache_open_set(tags, home);
    const bool dirties = is_write && partition->write_policy == WRITE_BACK;
    if (partition->ideal)
        return 0;
    if (is_write && partition->write_allocate == ALLOCATE_NEVER && cache_find(tags, set, line) == CACHE_MISS)
        return count_bits(sectors);
    struct miss miss = {.line = line};
    uint32_t moved = place_line(partition, &miss, set, dirties) + (is_write && !dirties ? count_bits(sectors) : 0);
    const uint32_t held = *cache_valid(tags, miss.slot);
    const bool is_first = (sectors & ~held) || *cache_dirty(tags, miss.slot);
    const uint32_t fetched = is_write ? 0 : partition->fetched_with[sectors & ~held] & ~held;
    *cache_valid(tags, miss.slot) = (uint8_t)(held | sectors | fetched);
    if (dirties)
        *cache_dirty(tags, miss.slot) |= (uint8_t)sectors;
    if (partition->split)
        moved += touch_copy(partition, line, home, sectors, is_first, is_write);
    return moved + count_bits(fetched);
}
