/* Going through a launch's steps without a machine, to learn how much work they are and what memory they touch. */
#ifndef TRACE_SURVEY_WALKER_H
#define TRACE_SURVEY_WALKER_H

#include "trace/blocks/block.h"

enum { SURVEY_SECTOR_BYTES = 32 };

struct work_sum {
    uint64_t warp_insts, thread_insts, longest_warp_insts;
    uint64_t sectors;  /* that global accesses ask for, each as often as it is asked */
    bool communicates; /* it has fences or coherent accesses, so one block may wait for another */
};

static inline void work_add(struct work_sum *sum, struct work_sum more)
{
    sum->warp_insts += more.warp_insts;
    sum->thread_insts += more.thread_insts;
    sum->sectors += more.sectors;
}

/* How often one static instruction ran. */
struct executed {
    uint64_t executions, lanes;
};

typedef ARRAY(struct executed) executed_array; /* by instruction */

/* Hears of each global access, as runs of sectors. */
typedef void sector_visitor(void *context, uint64_t first, uint64_t count, bool is_write);

struct walker;

/* `visit` may be NULL. */
struct walker *walker_open(const struct launch *launch, sector_visitor *visit, void *context);
void walker_close(struct walker *walker);

/* Give it whole blocks, which are left as they were; or else each warp's segments in turn. */
bool walker_add_block(struct walker *walker, struct block *block, ww_error *error);
void walker_begin_warp(struct walker *walker);
bool walker_add_segment(struct walker *walker, const struct segment *segment);

/* Each of these gives what has been added since it was last called. False when memory runs out. */
struct work_sum walker_take_work(struct walker *walker);
bool walker_take_counts(struct walker *walker, executed_array *sum);

/* Of every step and address so far. It does not change if all of an instruction's addresses shift alike. */
uint64_t walker_pattern_hash(const struct walker *walker);

#endif
