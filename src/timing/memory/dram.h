/* One DRAM channel: its queues, scheduler, banks and data bus. Times are ticks.
 *
 * Enqueue accesses in order of time, and before each, issue whatever `dram_next_issue` says is due by then. A simple
 * channel never reorders, so there each access can be issued as soon as it is enqueued. */
#ifndef TIMING_MEMORY_DRAM_H
#define TIMING_MEMORY_DRAM_H

#include "base/arena.h"
#include "model/model.h"
#include "timing/memory/module_instance.h"
#include "timing/memory/ticks.h"

struct dram_access {
    uint64_t arrival;
    uint32_t line;  /* which line of this channel: a dense number, such as the round of interleaving that put it here */
    uint32_t owner; /* this and `kernel` are the caller's own */
    uint16_t bytes;
    uint8_t kernel;
    bool write;
    uint16_t sm; /* its source, for a scheduler that is a module */
    uint8_t warp;
    uint8_t merged_sectors; /* of a write: how many it must read first; `bytes` has them twice */
};

struct dram_service {
    struct dram_access access;
    uint64_t start;         /* of its first column command */
    uint64_t done;          /* when a read's data is back; never before an earlier read's */
    uint64_t bus_free;      /* when the next may start */
    uint64_t busy_ticks;    /* its use of the data bus */
    uint64_t pending_ticks; /* the time with work waiting or under way that no earlier service has reported */
    bool activated, precharged;
};

enum { DRAM_READS_FULL = 1, DRAM_WRITES_FULL = 2 };

struct dram_status {
    uint64_t next_issue;
    uint32_t full;
};

/* Writes wait until they reach the high watermark, and then go until they are down to the low one. */
struct watermarks {
    uint32_t low, high;
};

struct watermarks dram_watermarks(const struct ww_model *model);

static inline bool writes_are_due(struct watermarks watermarks, uint32_t writes, bool is_writing)
{
    return writes >= (is_writing ? watermarks.low + 1 : watermarks.high);
}

/* 0 where writes wait among the reads. */
uint32_t dram_write_queue_entries(const struct ww_model *model);

struct dram;

/* A channel as the model's [dram] section describes it, or NULL if memory runs out. */
struct dram *dram_create(struct arena *arena, const struct ww_model *model, uint32_t line_bytes);

/* `mapping` is the instance of dram.mapping, or NULL. False if memory runs out. */
bool dram_add_modules(struct dram *dram, const struct module_host *host, const struct instance *mapping);

/* For when the core clock, and so the tick, is no longer the model's. */
void dram_set_clock(struct dram *dram, const struct ww_model *model, double core_mhz);

/* The next refresh is due tREFI after `tick`, less a share of it below 1. */
void dram_time_refresh(struct dram *dram, uint64_t tick, double lead);

/* Room for a read and room for a write, asked together, are room for both. */
bool dram_has_room(const struct dram *dram, bool write);
void dram_enqueue(struct dram *dram, const struct dram_access *access);

/* When the next access starts unless another arrives first, or NEVER. A few writes may be left waiting for more. */
uint64_t dram_next_issue(const struct dram *dram);
struct dram_service dram_issue(struct dram *dram);

/* What `dram_next_issue` and `dram_has_room` say, kept up to date, for a loop that asks often. */
const struct dram_status *dram_status(const struct dram *dram);

/* Stops those writes waiting, from tick `now` until none is left. */
void dram_drain(struct dram *dram, uint64_t now);

#endif
