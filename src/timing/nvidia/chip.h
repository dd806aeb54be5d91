/* The state of an NVIDIA GPU, which the files of this folder share. */
#ifndef TIMING_NVIDIA_CHIP_H
#define TIMING_NVIDIA_CHIP_H

#include "base/pool.h"
#include "timing/memory/module_instance.h"
#include "timing/nvidia/intake.h"
#include "timing/nvidia/launch_queue.h"
#include "timing/nvidia/sm/ledger.h"
#include "timing/nvidia/sm/sm.h"

enum { MOST_RUNNING_KERNELS = 128 };

/* Room for one block on an SM, since a block ended there. */
struct vacancy {
    uint64_t cycle;
    uint32_t sm;
};

/* Counters of each SM or each channel. */
struct unit_counters {
    union counters *counters;
    ARRAY(struct unit_record) used;
};

struct kernel {
    struct queued_launch queued;
    struct sm_kernel on_sm;
    struct kernel_record record;
    uint64_t start_cycle, first_block_cycle, last_activity;
    bool has_ended, is_partial;

    /* Dispatch. It gives each of its SMs a block in turn until they are full, and then fills vacancies. */
    struct intake intake;
    struct block *next_blocks[MOST_CLUSTER_BLOCKS]; /* a whole cluster; none once all are handed out */
    uint32_t next_count;
    ARRAY(struct sm *) sms;
    uint32_t first_round_blocks; /* handed to SMs that were not full yet */
    uint32_t turn;
    ARRAY(struct vacancy) vacancies;
    size_t vacancies_filled;

    union counters settled;  /* by the memory system, and by SMs that it has given back */
    union counters reported; /* in its samples so far */
    struct unit_counters sm_totals, channel_totals;
};

struct sm_place {
    struct sm *sm; /* made when it is first needed */
    struct kernel *kernel;
    uint32_t first_round_blocks;
};

struct chip {
    const struct ww_model *model;
    const struct timing_options *options;
    const struct observer *observer;

    uint64_t cycle, until;  /* the window */
    uint64_t hidden_cycles; /* passed in warming up, or after a kernel's end in its last window */
    uint32_t longest_window_cycles;
    double clock_mhz;
    bool ends_sample; /* the window is the last of its sample period */
    bool is_stopping; /* a limit or the listener ends the run with this sample */
    bool is_partial;

    struct reuse *reuse; /* NULL in an exact replay */
    struct launch_queue queue;
    struct decoder decoder;
    struct kernel *kernels;                       /* by slot */
    struct kernel *running[MOST_RUNNING_KERNELS]; /* oldest first */
    uint32_t running_count, kernels_observed;

    struct scheduling_policy policy;
    struct instance placement;
    union counters placement_counters;
    uint32_t *room; /* by SM, for that module */
    ARRAY(uint32_t) site_pcs;
    struct sm_place *places; /* by SM */
    uint32_t free_sms, first_free_turn, first_port;
    double next_block_cycle;
    uint64_t blocks_started, clusters_started, warp_insts;

    struct memory_system *memory;
    uint32_t sms_per_port, port_count, channel_count;
    struct pool *pool;
    struct worker *workers;
    uint32_t worker_count;
    struct ledger ledger;
    uint32_t *tasks, task_count;
    uint64_t *port_listed_until;
    uint64_t last_issues, last_requests; /* the work of the last window */
    uint64_t last_host_bytes;            /* and what its SMs wanted of the host's cache */

    struct sample_share *shares;
    struct unit_counters sample_sms, sample_channels;
    union counters *sms_reported;
    uint32_t *pcs;
    struct arena arena;
};

/* dispatch.c */
bool dispatch_create(struct chip *chip);
bool dispatch_begin_kernel(struct chip *chip, struct kernel *kernel, ww_error *error);
bool dispatch_blocks(struct chip *chip, struct kernel *kernel, ww_error *error);
/* Takes back ended blocks and drained SMs, and sees whether the kernel has ended. */
bool dispatch_retire(struct chip *chip, struct kernel *kernel, ww_error *error);
/* Whether another of its blocks will start though no running one ends. */
bool dispatch_has_room(const struct chip *chip, const struct kernel *kernel);
void dispatch_drop_blocks(struct kernel *kernel);

/* window.c: runs from `chip->cycle` to `chip->until`. */
bool window_run(struct chip *chip, ww_error *error);

/* sampling.c */
bool sampling_create(struct chip *chip);
void sampling_destroy(struct chip *chip);
bool sampling_begin_kernel(struct chip *chip, struct kernel *kernel);
/* The SM has counted all that it will for its kernel. */
void sampling_settle_sm(struct chip *chip, struct kernel *kernel, struct sm *sm, uint64_t cycle);
bool sampling_report(struct chip *chip, uint64_t start, uint64_t end, ww_error *error);
bool sampling_report_kernel(struct chip *chip, struct kernel *kernel, uint64_t end, ww_error *error);

/* deadlock.c: if no resident warp can ever issue again, ends some waits or fails. Nothing may be in flight. */
bool deadlock_check(const struct chip *chip, ww_error *error);

#endif
