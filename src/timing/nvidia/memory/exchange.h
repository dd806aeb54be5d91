/* Hands packets from one phase of a window to the other, and puts them in order of time.
 *
 * Each worker posts to queues of its own, so nothing is locked. The order in which packets are taken depends only on
 * their times and senders, so not on which worker posted them. */
#ifndef TIMING_NVIDIA_MEMORY_EXCHANGE_H
#define TIMING_NVIDIA_MEMORY_EXCHANGE_H

#include "base/arena.h"
#include "timing/nvidia/memory/packet.h"
#include <stdalign.h>

/* What a worker has posted to each receiver, and its room for sorting. */
struct outbox {
    alignas(64) struct packet_queue *posted;
    struct packet_queue due, sorted;
};

struct exchange {
    struct outbox *outboxes;
    atomic_bool *busy; /* a receiver has something to do */
    atomic_bool *has_failed;
    uint32_t workers, receivers;
};

bool exchange_init(struct exchange *exchange, struct arena *arena, uint32_t workers, uint32_t receivers,
                   atomic_bool *has_failed);
void exchange_free(struct exchange *exchange);

static inline bool exchange_is_busy(const struct exchange *exchange, uint32_t receiver)
{
    return atomic_load_explicit(&exchange->busy[receiver], memory_order_relaxed);
}

/* Writes only a change, since the flags of many workers' receivers share a cache line. */
static inline void exchange_set_busy(const struct exchange *exchange, uint32_t receiver, bool busy)
{
    if (exchange_is_busy(exchange, receiver) != busy)
        atomic_store_explicit(&exchange->busy[receiver], busy, memory_order_relaxed);
}

/* The queue on which a worker is about to post to a receiver. */
ALWAYS_INLINE struct packet_queue *exchange_outbox(const struct exchange *exchange, uint32_t worker, uint32_t receiver)
{
    exchange_set_busy(exchange, receiver, true);
    return &exchange->outboxes[worker].posted[receiver];
}

/* The receiver's packets for before cycle `until`, in order. They last until the worker next takes any. The others
 * wait in `later`. */
struct packet_queue exchange_take(const struct exchange *exchange, uint32_t worker, uint32_t receiver,
                                  struct packet_queue *later, uint64_t until);

#endif
