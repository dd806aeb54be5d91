/* A partition's L2 slices: what requests do to the tags, and what they ask of DRAM. */
#ifndef TIMING_NVIDIA_MEMORY_L2_H
#define TIMING_NVIDIA_MEMORY_L2_H

#include "timing/nvidia/memory/l2_modules.h"

/* In a split L2, odd ports are one half and even ones the other, and so are a partition's odd and even sets, either way
 * round. A read of a line whose home is in the far half first looks for a copy in the neighbouring set. */
enum reach { NEAR, FAR, SEEKING_COPY, FORWARDED };

bool l2_init(struct partition *partition, struct arena *arena, const struct ww_model *model);
void l2_free(struct partition *partition);

/* Queues packets, which are in order of time, at their slices. */
void l2_accept(struct partition *partition, struct packet_queue packets);

/* The near half keeps what a read brings from the far one, once `fill`, if there is one, has ended. */
void l2_keep_copy(struct partition *partition, const struct memory_request *request, uint16_t fill);
void l2_drop_copy(struct partition *partition, const struct memory_request *request);

/* Queues a read at the slice of a set, ahead of those that come from the crossbar. */
void l2_forward(struct partition *partition, struct memory_request *request, uint32_t set, uint64_t tick);

/* Puts a whole line into L2, in no time and with no traffic. */
void l2_warm(struct partition *partition, uint64_t line, uint32_t channel_line);

ALWAYS_INLINE bool l2_uses_copies(const struct partition *partition, const struct memory_request *request)
{
    return !request->is_coherent || !partition->coherent_far_ticks;
}

/* Answers a request whose data is there at `tick`, by way of `fill` if there is one. */
ALWAYS_INLINE void l2_answer(struct partition *partition, struct memory_request *request, uint64_t tick, uint16_t fill)
{
    if (UNLIKELY(request->is_far)) {
        if (request->prefetcher == PREFETCHER_L2) {
            l2_end_prefetch(partition, request);
            return;
        }
        const bool uses_copies = l2_uses_copies(partition, request);
        tick += uses_copies ? partition->far_ticks : partition->coherent_far_ticks;
        if (request->kind == REQUEST_READ && uses_copies)
            l2_keep_copy(partition, request, fill);
    }
    crossbar_answer(partition->crossbar, partition->worker.index, partition->index, request, tick);
}

/* DRAM must have room. */
ALWAYS_INLINE void l2_write_back(struct partition *partition, uint8_t kernel, const struct write_back *write)
{
    const uint32_t merged = partition->merges_partial_writes ? count_bits(write->partial) : 0;
    partition->tallies[kernel].queued_writes++;
    dram_enqueue_inline(partition->dram,
                        (struct dram_access){.arrival = partition->now,
                                             .line = address_locate(&partition->crossbar->map, write->line).line,
                                             .owner = write->site,
                                             .bytes = (uint16_t)((count_bits(write->sectors) + merged) * SECTOR_BYTES),
                                             .kernel = kernel,
                                             .sm = WW_NO_SM,
                                             .write = true,
                                             .merged_sectors = (uint8_t)merged});
}

#endif
