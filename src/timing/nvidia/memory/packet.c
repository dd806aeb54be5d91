/* Grows a queue of packets. */
#include "timing/nvidia/memory/packet.h"

#include <string.h>

enum { LEAST_PACKETS = 16 };

bool queue_make_room(struct packet_queue *queue, size_t count, atomic_bool *has_failed)
{
    const size_t length = queue_length(queue), capacity = (size_t)(queue->limit - queue->room);
    if (length)
        memmove(queue->room, queue->first, length * sizeof *queue->first);
    const size_t wanted = max_u64(2 * (length + count), LEAST_PACKETS);
    struct packet *room = wanted > capacity ? realloc(queue->room, wanted * sizeof *room) : queue->room;
    if (!room) {
        queue_clear(queue);
        *has_failed = true;
        return false;
    }
    *queue = (struct packet_queue){room, room + length, room, room + max_u64(wanted, capacity)};
    return true;
}
