/* The tag array of a set-associative, sectored cache. It knows nothing of time.
 *
 * A line is an address over the line size. Each place for one is a slot, numbered below `cache_slot_count`, so that
 * the owner can keep more about each line in an array of its own. */
#ifndef TIMING_MEMORY_CACHE_H
#define TIMING_MEMORY_CACHE_H

#include "base/arena.h"
#include "base/numbers.h"
#include "timing/memory/interleave.h"
#include <stdalign.h>
#include <stdbool.h>

#define CACHE_MISS UINT32_MAX

IMPLEMENTS(REPLACEMENTS, 3);

enum { GROUP_WAYS = 16, TAG_BYTES = 4 };

typedef uint8_t way_bytes __attribute__((vector_size(GROUP_WAYS)));

/* Sixteen ways of a set, in two cache lines of the host. Every field is a byte per way, so one vector covers it. */
struct way_group {
    alignas(64) way_bytes tag[TAG_BYTES]; /* of an empty way: 0 */
    way_bytes age;                        /* a set's ways count from 0, the youngest; empty ones are the oldest */
    way_bytes valid, dirty;
    uint64_t epoch; /* a set that is behind its cache's epoch is empty */
};

struct cache {
    struct way_group *groups;
    struct interleave sets;
    uint64_t epoch;
    uint32_t ways, groups_per_set, most_sets;
    uint32_t random;
    enum replacement replacement;
    enum indexing indexing;
    struct cache_modules *modules; /* NULL without any */
};

/* An empty cache of up to 256 ways. False if memory runs out. */
bool cache_init(struct cache *cache, struct arena *arena, uint32_t sets, uint32_t ways, enum indexing indexing,
                enum replacement replacement);

/* Empties the cache and gives it this many sets: at least one, and at most as many as it began with. */
void cache_resize(struct cache *cache, uint32_t sets);

/* Forgets one line. */
void cache_invalidate(struct cache *cache, uint32_t slot);

/* For `cache_open_set`. */
void cache_empty_set(const struct cache *cache, uint32_t set);

/* What a cache with modules tells and asks them. `built_in` is the slot that it would take without. */
void cache_modules_touch(const struct cache *cache, uint32_t set, uint32_t slot);
uint32_t cache_modules_victim(const struct cache *cache, uint32_t set, uint32_t built_in);
void cache_modules_replace(const struct cache *cache, uint32_t set, uint32_t slot);

static inline void cache_invalidate_all(struct cache *cache)
{
    cache->epoch++;
}

/* The slot of no set, for a line that bypasses the cache. It is the last. */
static inline uint32_t cache_bypass_slot(const struct cache *cache)
{
    return cache->most_sets * cache->groups_per_set * GROUP_WAYS;
}

static inline uint32_t cache_slot_count(const struct cache *cache)
{
    return cache_bypass_slot(cache) + 1;
}

/* The masks of a slot's sectors. They are 0 in a new line; what their bits mean is up to the owner. */
static inline uint8_t *cache_valid(const struct cache *cache, uint32_t slot)
{
    return (uint8_t *)&cache->groups[slot / GROUP_WAYS].valid + slot % GROUP_WAYS;
}

static inline uint8_t *cache_dirty(const struct cache *cache, uint32_t slot)
{
    return (uint8_t *)&cache->groups[slot / GROUP_WAYS].dirty + slot % GROUP_WAYS;
}

static inline uint32_t cache_tag(uint64_t line)
{
    return physical_line(line) | 1U << 31;
}

/* The `physical_line` of what a slot holds (the line itself, if below 2^31), or CACHE_MISS if it is empty. */
static inline uint32_t cache_line_in(const struct cache *cache, uint32_t slot)
{
    const struct way_group *group = &cache->groups[slot / GROUP_WAYS];
    uint32_t tag = 0;
    for (uint32_t byte = 0; byte < TAG_BYTES; byte++)
        tag |= (uint32_t)group->tag[byte][slot % GROUP_WAYS] << 8 * byte;
    return tag && group->epoch == cache->epoch ? tag & INT32_MAX : CACHE_MISS;
}

/* One bit for each way in which a comparison held. */
ALWAYS_INLINE uint32_t way_bits(way_bytes matches)
{
#ifdef __SSE2__
    return (uint32_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(GROUP_WAYS))))matches);
#else
    uint32_t bits = 0;
    for (uint32_t way = 0; way < GROUP_WAYS; way++)
        bits |= (matches[way] & 1U) << way;
    return bits;
#endif
}

/* A set as the functions below take it: the index of its first group. Its way w is slot `set * GROUP_WAYS + w`. */
ALWAYS_INLINE uint32_t cache_open_set(const struct cache *cache, uint32_t number)
{
    const uint32_t set = number * cache->groups_per_set;
    if (UNLIKELY(cache->groups[set].epoch != cache->epoch))
        cache_empty_set(cache, set);
    return set;
}

ALWAYS_INLINE uint32_t cache_set_of(const struct cache *cache, uint64_t line)
{
    return cache_open_set(cache, interleave_place(&cache->sets, physical_line(line)).place);
}

ALWAYS_INLINE void host_prefetch_tags_set(const struct cache *cache, uint32_t number)
{
    const struct way_group *group = &cache->groups[(size_t)number * cache->groups_per_set];
    __builtin_prefetch(&group->tag);
    __builtin_prefetch(&group->age);
}

ALWAYS_INLINE void host_prefetch_tags(const struct cache *cache, uint64_t line)
{
    host_prefetch_tags_set(cache, interleave_place(&cache->sets, physical_line(line)).place);
}

/* The line's slot, or CACHE_MISS. It does not count as a use. */
ALWAYS_INLINE uint32_t cache_find(const struct cache *cache, uint32_t set, uint64_t line)
{
    const uint32_t tag = cache_tag(line);
    uint32_t group = set;
    do {
        const way_bytes *bytes = cache->groups[group].tag;
        const uint32_t found =
            way_bits((way_bytes)((bytes[0] == (uint8_t)tag) & (bytes[1] == (uint8_t)(tag >> 8)) &
                                 (bytes[2] == (uint8_t)(tag >> 16)) & (bytes[3] == (uint8_t)(tag >> 24))));
        if (found)
            return group * GROUP_WAYS + lowest_bit(found);
    } while (++group < set + cache->groups_per_set);
    return CACHE_MISS;
}

ALWAYS_INLINE void cache_make_youngest(const struct cache *cache, uint32_t set, uint32_t slot)
{
    const uint8_t age = cache->groups[slot / GROUP_WAYS].age[slot % GROUP_WAYS];
    struct way_group *group = &cache->groups[set], *end = group + cache->groups_per_set;
    do
        group->age = (group->age - (way_bytes)(group->age < age)) & (way_bytes)(group->age != age);
    while (++group < end);
}

/* Notes a use of the line in a slot. */
ALWAYS_INLINE void cache_touch(const struct cache *cache, uint32_t set, uint32_t slot)
{
    if (cache->replacement == REPLACE_LRU)
        cache_make_youngest(cache, set, slot);
    if (UNLIKELY(cache->modules))
        cache_modules_touch(cache, set, slot);
}

ALWAYS_INLINE uint32_t cache_slot_aged(const struct cache *cache, uint32_t set, uint8_t age)
{
    uint32_t group = set, found;
    while (!(found = way_bits((way_bytes)(cache->groups[group].age == age))))
        group++;
    return group * GROUP_WAYS + lowest_bit(found);
}

/* The slot that the set's next new line should take: an empty one, while there is any. */
ALWAYS_INLINE uint32_t cache_victim(const struct cache *cache, uint32_t set)
{
    const uint32_t slot = cache_slot_aged(cache, set, (uint8_t)(cache->ways - 1));
    if (cache->replacement == REPLACE_RANDOM && cache_line_in(cache, slot) != CACHE_MISS)
        return set * GROUP_WAYS + (uint32_t)((uint64_t)cache->random * cache->ways >> 32);
    return UNLIKELY(cache->modules) ? cache_modules_victim(cache, set, slot) : slot;
}

ALWAYS_INLINE uint32_t cache_dirty_ways(const struct cache *cache, uint32_t set)
{
    uint32_t count = 0, group = set;
    do
        count += count_bits(way_bits((way_bytes)(cache->groups[group].dirty != 0)));
    while (++group < set + cache->groups_per_set);
    return count;
}

/* The slot of the oldest of a set's dirty lines, of which there must be one. */
ALWAYS_INLINE uint32_t cache_oldest_dirty(const struct cache *cache, uint32_t set)
{
    uint8_t age = 0;
    for (uint32_t group = set; group < set + cache->groups_per_set; group++) {
        const way_bytes ages = cache->groups[group].age & (way_bytes)(cache->groups[group].dirty != 0);
        for (uint32_t way = 0; way < GROUP_WAYS; way++)
            age = ages[way] > age ? ages[way] : age;
    }
    return cache_slot_aged(cache, set, age);
}

/* Gives a slot to a new line, with no sector valid and the slot's age unchanged. Write back what it held first. */
ALWAYS_INLINE void cache_install(const struct cache *cache, uint32_t slot, uint64_t line)
{
    struct way_group *group = &cache->groups[slot / GROUP_WAYS];
    const uint32_t tag = cache_tag(line), way = slot % GROUP_WAYS;
    for (uint32_t byte = 0; byte < TAG_BYTES; byte++)
        ((uint8_t *)&group->tag[byte])[way] = (uint8_t)(tag >> 8 * byte);
    *cache_valid(cache, slot) = *cache_dirty(cache, slot) = 0;
}

/* The same, as the set's youngest line. */
ALWAYS_INLINE void cache_replace(struct cache *cache, uint32_t set, uint32_t slot, uint64_t line)
{
    if (UNLIKELY(cache->modules))
        cache_modules_replace(cache, set, slot);
    cache->random = cache->random * 1664525 + 1013904223;
    cache_make_youngest(cache, set, slot);
    cache_install(cache, slot, line);
}

/* The whole of an access, for a cache with nothing to write back: finds the line or makes room for it, and returns
 * its slot. */
ALWAYS_INLINE uint32_t cache_access_set(struct cache *cache, uint32_t set, uint64_t line, bool *hit)
{
    uint32_t slot = cache_find(cache, set, line);
    *hit = slot != CACHE_MISS;
    if (*hit) {
        cache_touch(cache, set, slot);
    } else {
        slot = cache_victim(cache, set);
        cache_replace(cache, set, slot, line);
    }
    return slot;
}

ALWAYS_INLINE uint32_t cache_access(struct cache *cache, uint64_t line, bool *hit)
{
    return cache_access_set(cache, cache_set_of(cache, line), line, hit);
}

#endif
