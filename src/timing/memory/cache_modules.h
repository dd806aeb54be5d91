/* The modules of one cache, L1 or L2: its replacement policy and its prefetcher. */
#ifndef TIMING_MEMORY_CACHE_MODULES_H
#define TIMING_MEMORY_CACHE_MODULES_H

#include "timing/memory/cache.h"
#include "timing/memory/module_instance.h"

/* In the order of a cache's prefetch counters. */
enum prefetch_count { PREFETCHES, PREFETCHES_USEFUL, PREFETCHES_LATE, PREFETCHES_USELESS };

struct cache_modules {
    struct instance replacement, prefetcher;
    ww_request request; /* that the tags are serving: set it before anything that touches or replaces a line */
    ww_request victim;  /* of the last replacement, */
    bool has_victim;    /* if it evicted a line */
    ww_request *lines;  /* by slot */
    bool *awaits_use;   /* by slot: prefetched, and not loaded since */
    uint64_t *prefetch_counts;
};

/* What the tag array itself does under this choice. A module that names no victim leaves that to LRU. */
static inline enum replacement built_in_replacement(uint32_t choice)
{
    return is_module(choice) ? REPLACE_LRU : (enum replacement)choice;
}

/* From now on the tag array tells `cache->modules` of every use and replacement. False if memory runs out. */
bool cache_add_modules(struct cache *cache, const struct module_host *host, uint32_t replacement, uint32_t prefetcher,
                       enum counter prefetches);

/* Whether the request, which has missed, takes no line. */
bool cache_is_bypassed(const struct cache *cache, uint32_t set);

/* The request is a load. It found its line in `slot`, if that is not CACHE_MISS, perhaps still on its way. */
void cache_count_load(const struct cache *cache, uint32_t slot, bool is_pending);

/* Asks the prefetcher, if there is one, what should follow that load. */
uint32_t cache_predict(const struct cache *cache, const ww_request *load, bool hit, uint64_t lines[WW_MOST_PREFETCHES]);

/* The request is a prefetch, and has been given this slot. */
void cache_count_prefetch(const struct cache *cache, uint32_t slot);

#endif
