/* Drives a memory system with no SMs, window by window. */
#ifndef TESTS_TIMING_MEMORY_RIG_H
#define TESTS_TIMING_MEMORY_RIG_H

#include "timing/nvidia/memory/memory_system.h"

enum { RIG_REQUESTS = 4096, RIG_SITES = 8, RIG_WORKERS = 3, RIG_KERNELS = 2, RIG_CHANNELS = 8 };

struct rig {
    struct ww_model model;
    struct memory_system *memory;
    uint32_t workers, window_cycles; /* 0 is the longest window */
    uint64_t now;
    struct memory_request requests[RIG_REQUESTS];
    uint32_t sent, answered, flits;
    struct memory_site sites[RIG_SITES];
    union counters kernels[RIG_KERNELS], channels[RIG_CHANNELS];
};

/* Applies settings that are separated by spaces. */
void rig_set(struct ww_model *model, const char *settings);

/* A machine of round numbers, changed by `settings`. All clocks are the core's. Four SMs have a port each, which passes
 * a 32-byte flit a cycle. Crossing takes 10 cycles and L2 20, so a hit on one sector takes 40. One slice has 4 sets of
 * 2 ways, and one simple channel moves a sector a cycle and adds 100 cycles. There is one rig, opened anew each time.
 */
struct rig *rig_open(const char *settings);
void rig_close(void);

/* Sends a request; one with no `sectors` gets the first. Once it is answered, its `cycle` says when. */
const struct memory_request *rig_send(struct rig *rig, struct memory_request request);
#define SEND(rig, ...) rig_send(rig, (struct memory_request){__VA_ARGS__})

/* Runs until all is answered, ends the kernel and collects its counters. */
void rig_run(struct rig *rig);

/* The latency of a request that is sent once all is quiet. */
uint64_t rig_latency(struct rig *rig, struct memory_request request);
#define LATENCY(rig, ...) rig_latency(rig, (struct memory_request){__VA_ARGS__})

/* Puts lines 0 to 7 into L2. */
struct rig *rig_warm(struct rig *rig);

#endif
