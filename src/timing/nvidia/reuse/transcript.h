/* What the replay of one launch told the observer, kept so that it can be told again for a like launch. */
#ifndef TIMING_NVIDIA_REUSE_TRANSCRIPT_H
#define TIMING_NVIDIA_REUSE_TRANSCRIPT_H

#include "counters/records.h"
#include "trace/survey/walker.h"

enum { MOST_PIECES = 8, MOST_NOTED_SMS = 1024 };

/* Some samples in a row. */
struct piece {
    uint64_t cycles;
    union counters counters;
};

struct sm_set {
    uint64_t bits[MOST_NOTED_SMS / 64];
};

struct transcript {
    struct work_sum work;
    double error_cycles;          /* the bound on its own error, if it reused waves */
    struct kernel_end_record end; /* without units */
    struct sm_set sms;
    struct piece whole, pieces[MOST_PIECES];
    uint32_t piece_count;
    uint64_t samples, samples_per_piece;
};

void piece_add(struct piece *sum, uint64_t cycles, const union counters *counters);

/* Sets the counts of instructions, and makes the scheduler slots add up to `slots` again. */
void piece_set_instructions(struct piece *piece, uint64_t warp_insts, uint64_t thread_insts, uint64_t slots);

/* Tells it as one sample of the kernel. */
bool piece_tell(const struct piece *piece, const struct kernel_record *kernel, uint64_t start_cycle,
                const struct observer *observer, ww_error *error);

void transcript_begin(struct transcript *transcript, struct work_sum work);
void transcript_add(struct transcript *transcript, uint64_t cycles, const union counters *counters);
void transcript_end(struct transcript *transcript, const struct kernel_end_record *end, double error_cycles);

/* Tells it as the whole of `kernel`, with the instruction counts of `work`. The chip has `schedulers` in all. */
bool transcript_tell(const struct transcript *transcript, struct kernel_record kernel, struct work_sum work,
                     uint64_t schedulers, const struct observer *observer, ww_error *error);

#endif
