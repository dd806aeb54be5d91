/* A DRAM channel's state, for the files that make it up. */
#ifndef TIMING_MEMORY_DRAM_STATE_H
#define TIMING_MEMORY_DRAM_STATE_H

#include "base/invariant.h"
#include "timing/memory/dram.h"
#include "timing/memory/interleave.h"

enum { NO_ENTRY = 0, READ = 0, WRITE = 1 };

#define NO_ROW UINT32_MAX

struct timings {
    uint64_t command, burst, ccd, ccdl, rrd, rcd, ras, rp, rc, refi, rfc, latency;
    uint64_t data_delay[2];    /* a read's or write's command to its data */
    uint64_t to_precharge[2];  /* its last command to a precharge */
    uint64_t to_other_kind[2]; /* its last command to one that moves data the other way */
};

struct entry {
    uint64_t arrival;
    uint32_t line, owner, row;
    uint16_t bytes, next;
    uint8_t kernel, bank;
    bool write;
    uint8_t merged_sectors;
    uint8_t warp;
    uint16_t sm;
};

/* Entries in order of arrival, but for the first to the open row, which is moved to the front. */
struct list {
    uint16_t first, last;
};

struct queue {
    struct list *lists; /* one for each bank; without FR-FCFS only the first is used */
    uint64_t waiting;   /* a bit for each list that is not empty */
    uint32_t count, capacity;
    uint32_t full; /* what the status says when it is */
};

struct bank {
    uint64_t precharge_ready, activate_ready;
    uint32_t row;
    uint8_t group;
    bool used;
};

/* The latest commands, for dram_check.c. A tick of 0 stands for none. */
struct command_record {
    uint64_t activate, column, bus_free;
    bool was_write;
    struct {
        uint64_t activate, column;
    } banks[64];
};

struct dram {
    struct dram_status status;
    struct queue *serving;
    uint32_t next_list, last_list;
    const struct instance *mapping; /* NULL unless a module chooses banks */

    struct queue queues[2];
    uint32_t write_queue; /* which of them takes writes */
    struct watermarks watermarks;
    bool draining, write_when_idle;
    uint16_t free_entry, fresh_entry;
    struct entry *entries;

    uint64_t now, column_ready[2], activate_ready, next_refresh, last_done, reported_until;
    uint64_t *group_ready;
    struct bank *banks;

    struct interleave bank_of_row;
    uint32_t row_shift, burst_bytes;
    struct interleave bursts;
    enum dram_scheduler scheduler;
    bool dual_command_bus;
    struct timings t;
    struct instance policy;          /* the scheduler, if it is a module */
    struct command_record *commands; /* only where invariants are checked */
};

/* dram_scheduler.c */

/* Chooses the next access, after any refresh that is due first. */
void dram_plan(struct dram *dram);

/* When an entry's first column command could go. */
uint64_t dram_column_time(const struct dram *dram, const struct entry *entry);

/* Moves the entry that follows `before` to the front of its list. */
void dram_promote_after(struct dram *dram, struct list *list, uint16_t before);

/* dram_check.c */
void dram_check_activate(struct dram *dram, uint32_t bank, uint64_t tick);
void dram_check_column(struct dram *dram, const struct entry *entry, uint64_t tick, uint64_t bursts);

/* dram_modules.c */
void dram_choose_by_module(struct dram *dram);
void dram_tell_module(struct dram *dram, const struct entry *entry);

#endif
