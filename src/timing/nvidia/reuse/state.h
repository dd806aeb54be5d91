/* What reuse.c and observer.c share. */
#ifndef TIMING_NVIDIA_REUSE_STATE_H
#define TIMING_NVIDIA_REUSE_STATE_H

#include "timing/nvidia/reuse/launch_groups.h"
#include "timing/nvidia/reuse/upscale.h"
#include "timing/nvidia/reuse/waves.h"

struct reused_code {
    struct upscale upscale;
    const struct program *program;
    struct sm_set sms; /* that its reused launches ran on, since the caches were last warmed */
};

struct reuse {
    struct chip *chip;
    const struct observer *outer;
    struct observer observer;

    struct survey survey;      /* of the latest launch */
    ARRAY(byte_array) surveys; /* by command, for another pass; otherwise only the first is used */
    size_t next_command;       /* the copies before it have been noted */
    struct recency recency;
    struct launch_groups groups;
    ARRAY(struct reused_code) codes; /* by code id */
    ARRAY(uint32_t) cold_codes;      /* reused since the caches were last warmed, the latest last */

    struct kernel *watched; /* the running kernel, if it runs alone */
    bool is_grouped;
    struct membership membership;
    struct transcript transcript;
    struct waves waves;
    struct piece inserted; /* for its skipped waves */
    ARRAY(union counters) unit_counters;
    ARRAY(struct unit_record) units;

    uint64_t reused_launches, reused_wave_blocks;
    double wave_error_cycles;
};

/* Passes all on to `reuse->outer`, learning from it and scaling it up. */
struct observer reuse_observer(struct reuse *reuse);

/* Moves the chip's clock and totals past something that was not replayed. */
void reuse_pass_over(struct reuse *reuse, uint32_t code_id, const struct piece *piece);

#endif
