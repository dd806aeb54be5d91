/* Tells a cache's modules what its tag array does, and follows what becomes of each prefetched line. */
#include "timing/memory/cache_modules.h"

bool cache_add_modules(struct cache *cache, const struct module_host *host, uint32_t replacement, uint32_t prefetcher,
                       enum counter prefetches)
{
    const uint32_t slots = cache_slot_count(cache);
    struct cache_modules *modules = cache->modules = arena_allocate(host->arena, 1, sizeof *modules);
    if (!modules)
        return false;
    modules->lines = arena_allocate(host->arena, slots, sizeof *modules->lines);
    modules->awaits_use = arena_allocate(host->arena, slots, sizeof *modules->awaits_use);
    modules->prefetch_counts = &host->counters->at[prefetches];
    return modules->lines && modules->awaits_use && instance_create(&modules->replacement, host, replacement, slots) &&
           instance_create(&modules->prefetcher, host, prefetcher, 0);
}

static const ww_replacement *policy_of(const struct cache *cache)
{
    static const ww_replacement none;
    const ww_module *module = cache->modules->replacement.module;
    return module ? &module->replacement : &none;
}

static ww_set view_of(const struct cache *cache, uint32_t set)
{
    const struct cache_modules *modules = cache->modules;
    const size_t first = (size_t)set * GROUP_WAYS;
    return (ww_set){set / cache->groups_per_set, cache->ways, &modules->lines[first],
                    instance_item(&modules->replacement, first)};
}

void cache_modules_touch(const struct cache *cache, uint32_t set, uint32_t slot)
{
    struct cache_modules *modules = cache->modules;
    if (!policy_of(cache)->hit)
        return;
    const ww_set view = view_of(cache, set);
    policy_of(cache)->hit(&modules->replacement.self, &modules->request, &view, slot - set * GROUP_WAYS);
}

uint32_t cache_modules_victim(const struct cache *cache, uint32_t set, uint32_t built_in)
{
    struct cache_modules *modules = cache->modules;
    if (!policy_of(cache)->victim || cache_line_in(cache, built_in) == CACHE_MISS)
        return built_in;
    const ww_set view = view_of(cache, set);
    return set * GROUP_WAYS +
           policy_of(cache)->victim(&modules->replacement.self, &modules->request, &view) % view.ways;
}

void cache_modules_replace(const struct cache *cache, uint32_t set, uint32_t slot)
{
    struct cache_modules *modules = cache->modules;
    modules->has_victim = cache_line_in(cache, slot) != CACHE_MISS;
    modules->victim = modules->lines[slot];
    modules->prefetch_counts[PREFETCHES_USELESS] += modules->has_victim && modules->awaits_use[slot];
    modules->lines[slot] = modules->request;
    modules->awaits_use[slot] = false;
    if (!policy_of(cache)->insert)
        return;
    const ww_set view = view_of(cache, set);
    policy_of(cache)->insert(&modules->replacement.self, &modules->request, &view, slot - set * GROUP_WAYS,
                             modules->has_victim ? &modules->victim : NULL);
}

bool cache_is_bypassed(const struct cache *cache, uint32_t set)
{
    struct cache_modules *modules = cache->modules;
    if (!policy_of(cache)->bypass || (modules->request.kind != WW_LOAD && modules->request.kind != WW_STORE))
        return false;
    const ww_set view = view_of(cache, set);
    return policy_of(cache)->bypass(&modules->replacement.self, &modules->request, &view);
}

void cache_count_load(const struct cache *cache, uint32_t slot, bool is_pending)
{
    struct cache_modules *modules = cache->modules;
    if (slot == CACHE_MISS || !modules->awaits_use[slot])
        return;
    modules->awaits_use[slot] = false;
    modules->prefetch_counts[is_pending ? PREFETCHES_LATE : PREFETCHES_USEFUL]++;
}

uint32_t cache_predict(const struct cache *cache, const ww_request *load, bool hit, uint64_t lines[WW_MOST_PREFETCHES])
{
    struct instance *prefetcher = &cache->modules->prefetcher;
    if (!prefetcher->module)
        return 0;
    return min_u32(prefetcher->module->prefetcher.predict(&prefetcher->self, load, hit, lines), WW_MOST_PREFETCHES);
}

void cache_count_prefetch(const struct cache *cache, uint32_t slot)
{
    cache->modules->awaits_use[slot] = true;
    cache->modules->prefetch_counts[PREFETCHES]++;
}
