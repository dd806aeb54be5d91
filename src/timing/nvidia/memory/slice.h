/* An L2 slice: what requests do to its tags, and what they ask of DRAM. */
#ifndef TIMING_NVIDIA_MEMORY_SLICE_H
#define TIMING_NVIDIA_MEMORY_SLICE_H

#include "timing/nvidia/memory/l2.h"

enum { HOST_PACKETS_AHEAD = 6 };

/* Queues packets, which are in order of time, at their slices. */
void slices_accept(struct partition *partition, struct packet_queue packets);

/* Queues a read at the slice of a set, ahead of those that come from the crossbar. */
void slice_forward(struct partition *partition, struct memory_request *request, uint32_t set, uint64_t tick);

/* Serves the requests that a slice can start before tick `until`, up to the first that needs DRAM. */
void slice_run(struct partition *partition, struct slice *slice, uint64_t until);

/* Takes one request through the tags. */
void slice_look_up(struct partition *partition, struct slice *slice, const struct packet *packet, uint64_t tick);

/* The line's valid mask at `tick`, by when its fills may have ended, and their registers have gone to other lines. */
uint32_t slice_valid_at(const struct partition *partition, uint32_t slot, uint32_t line, uint64_t tick);

/* Answers a request whose data is there at `tick`, by way of `fill` if there is one. */
void slice_answer(struct partition *partition, struct memory_request *request, uint64_t tick, uint16_t fill);

/* Answers a request that was looked up at its `lookup_tick`, for a fill that DRAM started at `start`. */
void slice_answer_with_fill(struct partition *partition, struct memory_request *request, uint16_t index,
                            uint64_t start);

/* Answers a request as soon as the end of its fill is known. */
void slice_wait_for_fill(struct partition *partition, struct memory_request *request, uint16_t index);

/* Finds the line a slot if it needs one, and chooses what to write back: the line that it evicts, or else, if it is
 * about to make the set too dirty, the oldest dirty one. */
void slice_make_room(struct partition *partition, struct miss *miss, uint32_t set, bool will_dirty);

/* Moves a line's dirty sectors, if it has any, to `write`. */
void slice_clean_line(struct partition *partition, uint32_t slot, struct write_back *write);

#endif
