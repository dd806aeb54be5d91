/* An itinerary: the points at which a block's warps wait for a flag, write one, or pass over steps of their trace.
 * A warp's cursor is cut short at each, so that no other instruction pays for them. */
#ifndef TIMING_NVIDIA_POLLING_ITINERARY_H
#define TIMING_NVIDIA_POLLING_ITINERARY_H

#include "timing/nvidia/sm/warp.h"

struct sm;

enum stop_kind {
    STOP_NONE,
    STOP_SKIP,   /* passes over a replay marker, or the repeats of a polling loop */
    STOP_WRITE,  /* of a flag */
    STOP_WAIT,   /* for the writes that end a polling loop */
    STOP_LOCK,   /* the same until no other warp holds the lock, which its own next write gives back */
    STOP_GLANCE, /* a single read of a flag, which may or may not have been a wait */
};

/* Which a warp does first to a flag. */
enum habit { HABIT_ONLY_WAITS, HABIT_WRITES_FIRST, HABIT_WAITS_FIRST };

enum { NO_FLAG = UINT32_MAX };

struct stop {
    uint64_t position;      /* the number of the warp's steps before it */
    uint64_t resume;        /* of a skip: the position at which the warp goes on */
    uint32_t flag;          /* a skip with a flag is made only if another warp writes that */
    uint32_t writer;        /* of a write: the warp's place among the flag's writers */
    uint32_t round, rounds; /* of a wait: which it is, from 1, of how many */
    uint8_t kind, habit;
    bool is_atomic; /* of a skip: the poll is */
};

/* One warp's part. */
struct leg {
    struct stop *next, *end;
    uint64_t position; /* of the end of its cursor */
    uint64_t skip_until;
    const struct step *segment_end;
};

/* One allocation. The stops follow the legs. */
struct itinerary {
    struct flags *flags;
    uint64_t first_serial; /* a kernel's warps are numbered in the order of their blocks */
    struct leg legs[];
};

/* A write, or the waits that one poll makes, on their way from an SM to the kernel's flags. */
struct flag_event {
    struct flags *flags;
    const struct stop *stop, *end;
    uint64_t serial, cycle;
    struct sm *sm;
    struct warp *warp;
};

/* `sm_next_segment` for a warp whose block has an itinerary. */
bool itinerary_next_segment(struct sm *sm, struct warp *warp);

#endif
