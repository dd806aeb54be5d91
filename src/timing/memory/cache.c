/* The tag array's seldom-used operations. */
#include "timing/memory/cache.h"

bool cache_init(struct cache *cache, struct arena *arena, uint32_t sets, uint32_t ways, enum indexing indexing,
                enum replacement replacement)
{
    *cache = (struct cache){
        .ways = ways,
        .groups_per_set = (uint32_t)divide_up(ways, GROUP_WAYS),
        .most_sets = max_u32(sets, 1),
        .replacement = replacement,
        .indexing = indexing,
    };
    cache_resize(cache, sets);
    cache->groups = arena_allocate(arena, divide_up(cache_slot_count(cache), GROUP_WAYS), sizeof *cache->groups);
    return cache->groups;
}

void cache_resize(struct cache *cache, uint32_t sets)
{
    sets = min_u32(max_u32(sets, 1), cache->most_sets);
    if (sets != cache->sets.places)
        cache->sets = interleave_over(sets, cache->indexing);
    cache_invalidate_all(cache);
}

/* The ways that pad a set's last group get an age that is never the oldest and never changes. */
void cache_empty_set(const struct cache *cache, uint32_t set)
{
    const way_bytes ways = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (uint32_t group = 0; group < cache->groups_per_set; group++) {
        const uint8_t oldest = (uint8_t)(cache->ways - 1 - group * GROUP_WAYS);
        cache->groups[set + group] =
            (struct way_group){.age = (oldest - ways) | (way_bytes)(ways > oldest), .epoch = cache->epoch};
    }
}

void cache_invalidate(struct cache *cache, uint32_t slot)
{
    const uint32_t index = slot / GROUP_WAYS, way = slot % GROUP_WAYS, set = index - index % cache->groups_per_set;
    const uint8_t age = cache->groups[index].age[way], oldest = (uint8_t)(cache->ways - 1);
    for (struct way_group *group = &cache->groups[set]; group < &cache->groups[set + cache->groups_per_set]; group++)
        group->age += (way_bytes)((group->age > age) & (group->age <= oldest));

    struct way_group *group = &cache->groups[index];
    group->age[way] = oldest;
    for (uint32_t byte = 0; byte < TAG_BYTES; byte++)
        group->tag[byte][way] = 0;
    group->valid[way] = group->dirty[way] = 0;
}
