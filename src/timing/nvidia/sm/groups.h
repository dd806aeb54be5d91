/* Groups of asynchronous work (copies, or warpgroup MMAs), which a warp closes in turn and later waits for. */
#ifndef TIMING_NVIDIA_SM_GROUPS_H
#define TIMING_NVIDIA_SM_GROUPS_H

#include "timing/nvidia/sm/scoreboard.h"

/* Groups that are this many apart share a place, so that the older seems to end with the newer. */
enum { GROUP_PLACES = 16 };

struct groups {
    uint32_t closed;  /* how many, which is also the number of the open one */
    uint32_t used;    /* a mask of the places that hold anything */
    uint32_t started; /* pieces of work; it wraps */
    struct {
        uint32_t unfinished;
        wakeup done;
    } places[GROUP_PLACES];
};

/* Adds work to the open group, and returns a ticket to finish it with. */
uint32_t groups_start_work(struct groups *groups);
void groups_finish_work(struct groups *groups, uint32_t ticket, wakeup done);

/* All the work that has been started, in whichever group, followed to its end. */
struct backlog {
    uint32_t next_ticket, unfinished;
    uint64_t done_cycle;
};

struct backlog groups_backlog(const struct groups *groups);

/* Takes note of finished work, unless it was started later. */
void backlog_finish_work(struct backlog *backlog, uint32_t ticket, uint64_t cycle);

/* When all but the newest `pending` closed groups are done; its cycle is UNKNOWN_CYCLE if that is not known yet. */
wakeup groups_done(const struct groups *groups, uint32_t pending);

#endif
