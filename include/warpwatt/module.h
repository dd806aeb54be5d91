/* Modules: a new mechanism for the NVIDIA machine, in one file.
 *
 * A file defines WW_MODULE, and fills in one or more of the seven interfaces below. It is built in if it lies in
 * src/modules/, and otherwise loaded with --plugin. docs/modules.md goes from an empty file to a plot.
 *
 * Each SM, cache or channel that uses a module has an instance of its own, which one thread calls at a time, in order
 * of simulated time. Keep all state in the instance, and results are the same for any number of threads. */
#ifndef WARPWATT_MODULE_H
#define WARPWATT_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Rises with every change to this file's types. A plug-in that was built for another is refused. */
#define WW_MODULE_ABI 1

enum {
    WW_LINE_BYTES = 128,
    WW_MOST_KEYS = 8,     /* of one module */
    WW_MOST_COUNTERS = 8, /* of all the modules that one model chooses */
    WW_MOST_PREFETCHES = 16,
    WW_NO_SM = UINT16_MAX,
};

/* A model key. Its name is the module's, a dot and a word, such as "stride.degree". */
typedef struct ww_key {
    const char *name;
    double default_value, least, most;
    const char *meaning;
    bool is_real; /* otherwise it takes whole numbers only */
} ww_key;

typedef struct ww_counter {
    const char *name, *unit, *meaning;
    const char *energy_key; /* the key that gives the picojoules of each count; NULL if it costs nothing */
} ww_counter;

/* One use of a module. Both kinds of state start as zeros, and last from one kernel to the next. */
typedef struct ww_instance {
    void *state;               /* ww_module.state_bytes */
    void *items;               /* ww_module.item_bytes for each line, warp slot or SM, as its interface says */
    double keys[WW_MOST_KEYS]; /* their values, in the order of ww_module.keys */
    uint64_t *counters;        /* to add to, in the order of ww_module.counters */
    uint32_t index;            /* of its SM or channel */
    uint32_t sms, warps_per_sm, channels, banks_per_channel, lines_per_row;
} ww_instance;

/* Requests */

typedef enum ww_request_kind { WW_LOAD, WW_STORE, WW_ATOMIC, WW_PREFETCH } ww_request_kind;

/* An access to one line. A prefetch has the PC, SM and warp of the access that set it off. */
typedef struct ww_request {
    uint64_t line; /* the address over WW_LINE_BYTES */
    uint64_t cycle;
    uint32_t pc;
    uint16_t sm;     /* WW_NO_SM for a copy from the host */
    uint16_t warp;   /* its slot in the SM */
    uint8_t sectors; /* a bit for each 32 bytes */
    ww_request_kind kind;
} ww_request;

/* Replacement and bypass: l1.replacement, l2.replacement. An instance serves one L1, or one channel's part of L2. */

typedef struct ww_set {
    uint32_t index, ways;
    const ww_request *lines; /* for each way, the request that brought its line in */
    void *items;             /* for each way */
} ww_set;

typedef struct ww_replacement {
    /* The way to evict from a full set. Without this function, the least recently used. */
    uint32_t (*victim)(ww_instance *self, const ww_request *request, const ww_set *set);
    /* The request found its line in this way. */
    void (*hit)(ww_instance *self, const ww_request *request, const ww_set *set, uint32_t way);
    /* Its line takes this way. `victim` is the line that was there, or NULL. */
    void (*insert)(ww_instance *self, const ww_request *request, const ww_set *set, uint32_t way,
                   const ww_request *victim);
    /* Whether a load or store that missed should leave the set as it is. */
    bool (*bypass)(ww_instance *self, const ww_request *request, const ww_set *set);
} ww_replacement;

/* Prefetching: l1.prefetcher, l2.prefetcher. Instances are as for replacement, and have no items. */

typedef struct ww_prefetcher {
    /* Sees each load. Writes the lines to fetch, and returns how many. The cache drops those that it holds or has no
     * free MSHR for, and L2 also those of other channels. */
    uint32_t (*predict)(ww_instance *self, const ww_request *load, bool hit, uint64_t lines[WW_MOST_PREFETCHES]);
} ww_prefetcher;

/* Warp scheduling: sm.scheduler. An instance serves one SM. It has an item for each warp slot, zeroed for a new warp.
 */

typedef struct ww_warp {
    uint32_t slot;
    uint32_t pc;     /* of its next instruction */
    uint32_t block;  /* a number that the warps of one resident block share */
    bool is_waiting; /* for other warps, as at a barrier */

    /* The module's to set. Both start as 0 in every call. */
    int32_t priority;  /* of the ready warps the highest issues, and of equals the oldest */
    bool is_throttled; /* it issues nothing until the next call */
} ww_warp;

typedef enum ww_l1_event { WW_HIT, WW_MISS, WW_FILL, WW_EVICT } ww_l1_event;

typedef struct ww_scheduler {
    /* Called every sm.scheduler_period_cycles with the resident warps, oldest first. */
    void (*schedule)(ww_instance *self, uint64_t cycle, ww_warp *warps, uint32_t count);
    /* Told what happens in L1, once it has happened. For WW_EVICT the request is the one that brought the line in. */
    void (*observe)(ww_instance *self, ww_l1_event event, const ww_request *request);
    bool is_greedy; /* the warp that issued last goes on while it can, whatever its priority */
} ww_scheduler;

/* Block placement: gpu.placement. One instance serves the GPU, with an item for each SM. */

typedef struct ww_block {
    uint32_t id[3], grid[3];
    uint64_t cycle;
} ww_block;

typedef struct ww_placement {
    /* The SM for the kernel's next block. SM i can take `room[i]` more blocks now, and at least one has room. */
    uint32_t (*place)(ww_instance *self, const ww_block *block, const uint32_t *room);
} ww_placement;

/* DRAM scheduling: dram.scheduler. An instance serves one channel, with an item for each SM. */

typedef struct ww_dram_access {
    uint64_t arrival_cycle;
    uint32_t bank, row;
    uint16_t sm, warp; /* its source; WW_NO_SM for a write-back */
    bool is_write, is_row_hit;
} ww_dram_access;

typedef struct ww_dram_scheduler {
    /* Each bank serves its access of highest priority next, and of equals the oldest. So does the bus, among banks
     * that are ready at once. An access is asked about many times. */
    int64_t (*priority)(const ww_instance *self, const ww_dram_access *access);
    /* The access has started. */
    void (*served)(ww_instance *self, const ww_dram_access *access, uint64_t cycle);
} ww_dram_scheduler;

/* Address mapping: dram.mapping. All threads share one instance, so it has keys but no state and no counters. */

typedef struct ww_place {
    uint32_t unit;  /* the channel or bank, taken modulo their number */
    uint32_t index; /* the line's number within the channel, or the row within the bank */
} ww_place;

typedef struct ww_mapping {
    /* Of a physical line, which is below 2^31. Its number within the channel chooses its L2 slice and set. */
    ww_place (*channel_of)(const ww_instance *self, uint32_t line);
    /* Of a line, by its number within its channel. */
    ww_place (*bank_of)(const ww_instance *self, uint32_t channel_line);
} ww_mapping;

/* Translation: l1.translation. An instance serves one SM, and has no items. */

typedef struct ww_translation {
    /* The cycles that a request waits for its physical address before it leaves L1. Those behind it wait too. */
    uint32_t (*translate)(ww_instance *self, const ww_request *request);
} ww_translation;

/* A module is a choice of each key whose interface it has any function of. The others stay NULL. */
typedef struct ww_module {
    const char *name, *description;
    ww_key keys[WW_MOST_KEYS];
    ww_counter counters[WW_MOST_COUNTERS];
    size_t state_bytes, item_bytes;

    ww_replacement replacement;
    ww_prefetcher prefetcher;
    ww_scheduler scheduler;
    ww_placement placement;
    ww_dram_scheduler dram_scheduler;
    ww_mapping mapping;
    ww_translation translation;
} ww_module;

/* Write `WW_MODULE = {.name = ...};` once in the file. */
#ifdef WW_BUILT_IN_MODULE
#define WW_MODULE const ww_module WW_BUILT_IN_MODULE
#else
#ifdef __cplusplus
#define WW_PLUGIN_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define WW_PLUGIN_EXPORT __attribute__((visibility("default")))
#endif
#define WW_MODULE                                                  \
    WW_PLUGIN_EXPORT const uint32_t ww_plugin_abi = WW_MODULE_ABI; \
    WW_PLUGIN_EXPORT const ww_module ww_plugin_module
#endif

#endif
