/* A request as the crossbar and L2 queue it. Queues are arrays, so that what a request will touch can be prefetched. */
#ifndef TIMING_NVIDIA_MEMORY_PACKET_H
#define TIMING_NVIDIA_MEMORY_PACKET_H

#include "base/numbers.h"
#include "timing/nvidia/memory/memory_system.h"
#include <stdatomic.h>
#include <stdlib.h>

struct packet {
    struct memory_request *request;
    uint64_t tick;
    uint32_t set;   /* in its partition; on the way there, which line of its channel */
    uint16_t peer;  /* the port or partition that sent it; before it departs, the partition that it is for */
    uint8_t kernel; /* before it departs */
    uint8_t detail; /* before it departs, its flits; in L2, an enum reach */
};

/* First in, first out. A zeroed one is empty. */
struct packet_queue {
    struct packet *first, *end;  /* those that wait */
    struct packet *room, *limit; /* what is allocated */
};

/* For `queue_reserve`. */
bool queue_make_room(struct packet_queue *queue, size_t count, atomic_bool *has_failed);

static inline size_t queue_length(const struct packet_queue *queue)
{
    return (size_t)(queue->end - queue->first);
}

static inline bool queue_is_empty(const struct packet_queue *queue)
{
    return queue->first == queue->end;
}

/* Makes room for `count` more. If memory runs out it sets `has_failed`, and is false. */
ALWAYS_INLINE bool queue_reserve(struct packet_queue *queue, size_t count, atomic_bool *has_failed)
{
    return LIKELY((size_t)(queue->limit - queue->end) >= count) || queue_make_room(queue, count, has_failed);
}

/* Adds a packet with these fields. It is built in place: copying one just built would stall the host's pipeline. */
#define queue_push(queue, has_failed, ...)                                                           \
    do {                                                                                             \
        struct packet_queue *pushed_to = (queue);                                                    \
        if (LIKELY(pushed_to->end != pushed_to->limit) || queue_make_room(pushed_to, 1, has_failed)) \
            *pushed_to->end++ = (struct packet){__VA_ARGS__};                                        \
    } while (0)

static inline void queue_clear(struct packet_queue *queue)
{
    queue->first = queue->end = queue->room;
}

/* An empty queue starts again at the front of its memory, which is the likeliest to be in the host's cache. */
static inline void queue_rewind(struct packet_queue *queue)
{
    if (queue_is_empty(queue))
        queue_clear(queue);
}

static inline void queue_free(struct packet_queue *queue)
{
    free(queue->room);
}

#endif
