/* Sorts a window's packets. */
#include "timing/nvidia/memory/exchange.h"

enum {
    MOST_RANKED = 512,
    KEY_LANES = 16,

    /* A sorting key is the time within the window, above the sender, above the order of posting. */
    SENDER_KEYS = MOST_RANKED,
    TIME_KEYS = 1024 * SENDER_KEYS,
    KEY_TICKS = CYCLE_TICKS / 8,
};
_Static_assert((int64_t)LONGEST_WINDOW_CYCLES *CYCLE_TICKS / KEY_TICKS * TIME_KEYS - 1 <= INT32_MAX, "a key fits");

bool exchange_init(struct exchange *exchange, struct arena *arena, uint32_t workers, uint32_t receivers,
                   atomic_bool *has_failed)
{
    *exchange = (struct exchange){
        .outboxes = arena_allocate(arena, workers, sizeof *exchange->outboxes),
        .busy = arena_allocate(arena, divide_up(receivers, 64), 64 * sizeof *exchange->busy),
        .has_failed = has_failed,
        .receivers = receivers,
    };
    if (!exchange->outboxes || !exchange->busy)
        return false;
    for (; exchange->workers < workers; exchange->workers++) {
        struct outbox *outbox = &exchange->outboxes[exchange->workers];
        outbox->posted = arena_allocate(arena, divide_up(receivers, 2), 2 * sizeof *outbox->posted);
        if (!outbox->posted)
            return false;
    }
    return true;
}

void exchange_free(struct exchange *exchange)
{
    for (uint32_t worker = 0; worker < exchange->workers; worker++) {
        struct outbox *outbox = &exchange->outboxes[worker];
        for (uint32_t receiver = 0; receiver < exchange->receivers; receiver++)
            queue_free(&outbox->posted[receiver]);
        queue_free(&outbox->due);
        queue_free(&outbox->sorted);
    }
}

/* Both queues must have room for all of `from`, which may be `later` itself. */
ALWAYS_INLINE void divide(struct packet_queue from, uint64_t end_tick, struct packet_queue *due,
                          struct packet_queue *later)
{
    struct packet *now = due->end, *then = later->end;
    for (; from.first != from.end; from.first++) {
        const bool is_due = from.first->tick < end_tick;
        host_prefetch_to_write(from.first->request);
        *(is_due ? now : then) = *from.first;
        now += is_due;
        then += !is_due;
    }
    due->end = now;
    later->end = then;
}

/* A packet's place is the number of keys below its own. For so few, that beats any sort that branches. */
ALWAYS_INLINE void sort_by_rank(const struct packet *packets, uint32_t count, uint64_t end_tick, struct packet *sorted)
{
    const uint64_t window_ticks = (uint64_t)LONGEST_WINDOW_CYCLES * CYCLE_TICKS;
    const uint32_t padded = (uint32_t)divide_up(count, KEY_LANES) * KEY_LANES;
    alignas(64) int32_t keys[MOST_RANKED];
    for (uint32_t lane = 0; lane < KEY_LANES; lane++)
        keys[padded - KEY_LANES + lane] = INT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t time = window_ticks - min_u64(end_tick - packets[i].tick, window_ticks);
        keys[i] = (int32_t)(time / KEY_TICKS * TIME_KEYS + (uint64_t)packets[i].peer * SENDER_KEYS + i);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < padded; other++)
            rank += keys[other] < keys[i];
        sorted[rank] = packets[i];
    }
}

static bool is_before(const struct packet *a, const struct packet *b)
{
    return a->tick / KEY_TICKS != b->tick / KEY_TICKS ? a->tick < b->tick : a->peer < b->peer;
}

/* Sorts runs by rank, and merges them back and forth between the two arrays. Returns the one that has the result. */
ALWAYS_INLINE struct packet *sort(struct packet *packets, size_t count, uint64_t end_tick, struct packet *spare)
{
    for (size_t start = 0; start < count; start += MOST_RANKED)
        sort_by_rank(packets + start, (uint32_t)min_u64(count - start, MOST_RANKED), end_tick, spare + start);
    struct packet *from = spare, *to = packets;
    for (size_t run = MOST_RANKED; run < count; run *= 2) {
        for (size_t out = 0; out < count;) {
            const size_t middle = min_u64(out + run, count), end = min_u64(middle + run, count);
            for (size_t left = out, right = middle; out < end; out++)
                to[out] =
                    from[left == middle || (right < end && is_before(&from[right], &from[left])) ? right++ : left++];
        }
        struct packet *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

VECTORIZED struct packet_queue exchange_take(const struct exchange *exchange, uint32_t worker, uint32_t receiver,
                                             struct packet_queue *later, uint64_t until)
{
    struct outbox *own = &exchange->outboxes[worker];
    size_t posted = 0;
    for (uint32_t poster = 0; poster < exchange->workers; poster++)
        posted += queue_length(&exchange->outboxes[poster].posted[receiver]);
    const size_t most = posted + queue_length(later);
    queue_clear(&own->due);
    if (!most || !queue_reserve(later, posted, exchange->has_failed) ||
        !queue_reserve(&own->due, most, exchange->has_failed) ||
        !queue_reserve(&own->sorted, most, exchange->has_failed))
        return (struct packet_queue){0};

    const uint64_t end_tick = until * CYCLE_TICKS;
    const struct packet_queue waiting = *later;
    queue_clear(later);
    divide(waiting, end_tick, &own->due, later);
    for (uint32_t poster = 0; poster < exchange->workers; poster++) {
        struct packet_queue *queue = &exchange->outboxes[poster].posted[receiver];
        if (!queue_is_empty(queue)) {
            divide(*queue, end_tick, &own->due, later);
            queue_clear(queue);
        }
    }
    const size_t count = queue_length(&own->due);
    struct packet *sorted = count > 1 ? sort(own->due.first, count, end_tick, own->sorted.first) : own->due.first;
    return (struct packet_queue){.first = sorted, .end = sorted + count};
}
