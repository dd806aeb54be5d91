/* The crossbar's ports: each passes one packet at a time in either direction, and accounts for its requests' latency.
 */
#include "timing/nvidia/memory/crossbar.h"

#include "base/array.h"

struct port {
    alignas(64) uint64_t free_tick;

    /* With crossbar.queue_entries, a request leaves on the credit that an earlier one's answer brought back. */
    uint64_t departures, answers, *credit_ticks;
};

struct reply_channel {
    alignas(64) uint64_t free_tick;
    struct packet_queue later;     /* answers that are still crossing */
    struct packet_queue delivered; /* those that have come, but reach L1 after this window */
};

struct answer_list {
    alignas(64) ARRAY(struct memory_request *) requests;
};

/* In the order of the load_* counters, and of the store_* ones. */
enum stage { REQUESTS, IN_L1, OUTBOUND, IN_L2, IN_DRAM_QUEUE, IN_DRAM, RETURNING, STAGE_COUNT };
_Static_assert(COUNTER_load_return_cycles == COUNTER_load_requests + RETURNING &&
                   COUNTER_store_return_cycles == COUNTER_store_requests + RETURNING,
               "the stages follow the counters");

enum { LOADS, STORES };

struct crossbar_tally {
    alignas(64) uint64_t stall_ticks;
    uint64_t stages[2][STAGE_COUNT], latencies[2][LATENCY_BUCKETS];
};

/* Only what writes carries data out, and only what has a result carries data back. */
static void count_flits(struct crossbar *crossbar, uint32_t flit_bytes)
{
    for (uint32_t kind = REQUEST_READ; kind <= REQUEST_REDUCE; kind++) {
        for (uint32_t sectors = 1; sectors < 1 << LINE_SECTORS; sectors++) {
            const uint8_t flits = (uint8_t)divide_up((uint64_t)count_bits(sectors) * SECTOR_BYTES, flit_bytes);
            crossbar->flits[kind][sectors].outbound = kind == REQUEST_READ ? 1 : flits;
            crossbar->flits[kind][sectors].reply = kind == REQUEST_READ || kind == REQUEST_ATOMIC ? flits : 1;
        }
        crossbar->flits[kind][0].outbound = crossbar->flits[kind][0].reply = 1;
    }
}

bool crossbar_init(struct crossbar *crossbar, struct arena *arena, const struct ww_model *model, uint32_t workers,
                   uint32_t kernel_slots)
{
    const uint32_t sms_per_port = model->crossbar_sms_per_port;
    const uint32_t reply_channels_per_port = model->crossbar_shared_replies ? 1 : sms_per_port;
    const uint32_t ports = (uint32_t)divide_up(model->gpu_sms, sms_per_port);
    *crossbar = (struct crossbar){
        .map = address_map_of(model),
        .ports = arena_allocate(arena, ports, sizeof *crossbar->ports),
        .reply_channels =
            arena_allocate(arena, (size_t)ports * reply_channels_per_port, sizeof *crossbar->reply_channels),
        .reply_channel_of_sm = arena_allocate(arena, model->gpu_sms, sizeof *crossbar->reply_channel_of_sm),
        .sent = arena_allocate(arena, (size_t)ports * sms_per_port, sizeof *crossbar->sent),
        .answers = arena_allocate(arena, workers, sizeof *crossbar->answers),
        .tallies = arena_allocate(arena, (size_t)workers * kernel_slots, sizeof *crossbar->tallies),
        .sms_per_port = sms_per_port,
        .reply_channels_per_port = reply_channels_per_port,
        .kernel_slots = kernel_slots,
        .queue_entries = model->crossbar_queue_entries,
    };
    if (!crossbar->ports || !crossbar->reply_channels || !crossbar->reply_channel_of_sm || !crossbar->sent ||
        !crossbar->answers || !crossbar->tallies)
        return false;
    crossbar->port_count = ports;
    count_flits(crossbar, model->crossbar_flit_bytes);
    for (uint32_t sm = 0; sm < model->gpu_sms; sm++)
        crossbar->reply_channel_of_sm[sm] = (uint16_t)(sm * reply_channels_per_port / sms_per_port);
    for (struct port *port = crossbar->ports; crossbar->queue_entries && port < crossbar->ports + ports; port++) {
        port->credit_ticks = arena_allocate(arena, crossbar->queue_entries, sizeof *port->credit_ticks);
        if (!port->credit_ticks)
            return false;
    }
    return exchange_init(&crossbar->to_partitions, arena, workers, model->dram_channels, &crossbar->has_failed) &&
           exchange_init(&crossbar->to_reply_channels, arena, workers, ports * reply_channels_per_port,
                         &crossbar->has_failed);
}

void crossbar_free(struct crossbar *crossbar)
{
    for (uint32_t sm = 0; sm < crossbar->port_count * crossbar->sms_per_port; sm++)
        queue_free(&crossbar->sent[sm]);
    for (uint32_t channel = 0; channel < crossbar->port_count * crossbar->reply_channels_per_port; channel++) {
        queue_free(&crossbar->reply_channels[channel].later);
        queue_free(&crossbar->reply_channels[channel].delivered);
    }
    for (uint32_t worker = 0; worker < crossbar->to_reply_channels.workers; worker++)
        array_free(&crossbar->answers[worker].requests);
    exchange_free(&crossbar->to_partitions);
    exchange_free(&crossbar->to_reply_channels);
}

void crossbar_set_clock(struct crossbar *crossbar, const struct ww_model *model, double core_mhz)
{
    const double mhz = model->clock_crossbar_mhz;
    const uint64_t in_l2 = ticks_of(model->l2_latency_cycles, model->clock_l2_mhz, core_mhz);
    crossbar->crossing_ticks = ticks_of(model->crossbar_latency_cycles, mhz, core_mhz);
    crossbar->round_trip_ticks = max_u64(2 * crossbar->crossing_ticks + in_l2, CYCLE_TICKS);
    crossbar->request_flit_ticks = max_u64(ticks_of(1 / model->crossbar_request_flits_per_cycle, mhz, core_mhz), 1);
    crossbar->reply_flit_ticks = ticks_of(1 / model->crossbar_reply_flits_per_cycle, mhz, core_mhz);
}

ALWAYS_INLINE bool is_store(const struct memory_request *request)
{
    return request->kind == REQUEST_WRITE || request->kind == REQUEST_REDUCE;
}

ALWAYS_INLINE uint64_t first_tick(const struct packet_queue *queue)
{
    return queue_is_empty(queue) ? NEVER : queue->first->tick;
}

/* The queue whose request has waited longest. */
ALWAYS_INLINE struct packet_queue *oldest_queue(struct packet_queue *queues, uint32_t count)
{
    uint64_t earliest = NEVER; /* above the queue's index */
    for (uint32_t i = 0; i < count; i++)
        earliest = min_u64(earliest, first_tick(&queues[i]) / CYCLE_TICKS * CYCLE_TICKS + i);
    return &queues[earliest % CYCLE_TICKS];
}

ALWAYS_INLINE uint64_t credit_tick(const struct crossbar *crossbar, const struct port *port)
{
    if (LIKELY(!crossbar->queue_entries))
        return 0;
    const bool full = port->departures - port->answers == crossbar->queue_entries;
    return full ? NEVER : port->credit_ticks[port->departures % crossbar->queue_entries];
}

/* The reply channels of a port bring their credits back in no common order. */
static void return_credit(const struct crossbar *crossbar, struct port *port, uint64_t tick)
{
    const uint64_t entries = crossbar->queue_entries, first_unused = max_u64(port->departures, entries) - entries;
    uint64_t at = port->answers++;
    for (; at > first_unused && port->credit_ticks[(at - 1) % entries] > tick; at--)
        port->credit_ticks[at % entries] = port->credit_ticks[(at - 1) % entries];
    port->credit_ticks[at % entries] = tick;
}

VECTORIZED void crossbar_depart(struct crossbar *crossbar, uint32_t worker, uint32_t index, uint64_t until)
{
    struct port *port = &crossbar->ports[index];
    struct crossbar_tally *tallies = &crossbar->tallies[(size_t)worker * crossbar->kernel_slots];
    struct packet_queue *queues = &crossbar->sent[(size_t)index * crossbar->sms_per_port], *queue;
    while (!queue_is_empty(queue = oldest_queue(queues, crossbar->sms_per_port))) {
        const struct packet *waiting = queue->first;
        const uint64_t tick = max_u64(max_u64(waiting->tick, port->free_tick), credit_tick(crossbar, port));
        if (tick >= until * CYCLE_TICKS) {
            exchange_set_busy(&crossbar->to_reply_channels, index * crossbar->reply_channels_per_port, true);
            break;
        }
        queue->first++;
        port->free_tick = tick + waiting->detail * crossbar->request_flit_ticks;
        port->departures++;
        tallies[waiting->kernel].stall_ticks += tick - waiting->tick;
        struct memory_request *request = waiting->request;
        const uint32_t line = waiting->set;
        queue_push(exchange_outbox(&crossbar->to_partitions, worker, waiting->peer), &crossbar->has_failed,
                   .request = request, .tick = tick, .set = line, .peer = (uint16_t)index);
    }
    for (uint32_t sm = 0; sm < crossbar->sms_per_port; sm++)
        queue_rewind(&queues[sm]);
}

/* The other stages are rounded down, and L2 takes the rest. */
ALWAYS_INLINE void count_latency(struct crossbar_tally *tally, const struct memory_request *request, uint64_t beyond_l1,
                                 uint64_t returning)
{
    uint64_t *stages = tally->stages[is_store(request)];
    stages[REQUESTS]++;
    stages[IN_L1] += request->l1_cycles;
    stages[OUTBOUND] += request->outbound_cycles;
    stages[IN_L2] +=
        beyond_l1 - request->outbound_cycles - request->dram_queue_cycles - request->dram_cycles - returning;
    stages[IN_DRAM_QUEUE] += request->dram_queue_cycles;
    stages[IN_DRAM] += request->dram_cycles;
    stages[RETURNING] += returning;
    tally->latencies[is_store(request)][latency_bucket(beyond_l1 + request->l1_cycles)]++;
}

/* An answer reaches L1 with its last flit. */
ALWAYS_INLINE void deliver(struct crossbar *crossbar, struct port *port, struct reply_channel *channel,
                           struct crossbar_tally *tallies, const struct packet *packet)
{
    struct memory_request *request = packet->request;
    struct crossbar_tally *tally = &tallies[request->kernel];
    const uint64_t arrival = packet->tick, start = max_u64(arrival, channel->free_tick);
    channel->free_tick = start + crossbar->flits[request->kind][request->sectors].reply * crossbar->reply_flit_ticks;
    const uint64_t last_flit = channel->free_tick - crossbar->reply_flit_ticks, cycle = cycle_after(last_flit);
    tally->stall_ticks += start - arrival;
    count_latency(tally, request, cycle - request->cycle,
                  (last_flit - arrival + crossbar->crossing_ticks) / CYCLE_TICKS);
    request->cycle = cycle;
    if (UNLIKELY(crossbar->queue_entries))
        return_credit(crossbar, port, last_flit);
    queue_push(&channel->delivered, &crossbar->has_failed, .request = request, .tick = cycle * CYCLE_TICKS);
}

/* Moves the answers that reach L1 before cycle `until` to the list. */
ALWAYS_INLINE void list_due(struct crossbar *crossbar, struct packet_queue *delivered, struct answer_list *list,
                            uint64_t until)
{
    if (!array_reserve(&list->requests, list->requests.count + queue_length(delivered))) {
        crossbar->has_failed = true;
        return;
    }
    for (; first_tick(delivered) < until * CYCLE_TICKS; delivered->first++)
        list->requests.items[list->requests.count++] = delivered->first->request;
    queue_rewind(delivered);
}

VECTORIZED struct memory_answers crossbar_receive(struct crossbar *crossbar, uint32_t worker, uint32_t port,
                                                  uint64_t until)
{
    struct crossbar_tally *tallies = &crossbar->tallies[(size_t)worker * crossbar->kernel_slots];
    struct answer_list *list = &crossbar->answers[worker];
    list->requests.count = 0;
    for (uint32_t index = port * crossbar->reply_channels_per_port;
         index < (port + 1) * crossbar->reply_channels_per_port; index++) {
        if (!exchange_is_busy(&crossbar->to_reply_channels, index))
            continue;
        struct reply_channel *channel = &crossbar->reply_channels[index];
        struct packet_queue come = exchange_take(&crossbar->to_reply_channels, worker, index, &channel->later, until);
        for (; !queue_is_empty(&come); come.first++)
            deliver(crossbar, &crossbar->ports[port], channel, tallies, come.first);
        list_due(crossbar, &channel->delivered, list, until);
        exchange_set_busy(&crossbar->to_reply_channels, index,
                          !queue_is_empty(&channel->delivered) || !queue_is_empty(&channel->later));
    }
    return (struct memory_answers){list->requests.items, list->requests.count};
}

void crossbar_collect(struct crossbar *crossbar, uint32_t kernel, union counters *sum)
{
    uint64_t stall_ticks = 0;
    for (size_t worker = 0; worker < crossbar->to_reply_channels.workers; worker++) {
        struct crossbar_tally *tally = &crossbar->tallies[worker * crossbar->kernel_slots + kernel];
        stall_ticks += tally->stall_ticks;
        tally->stall_ticks = 0;
        for (uint32_t stage = 0; stage < STAGE_COUNT; stage++) {
            sum->at[COUNTER_load_requests + stage] += tally->stages[LOADS][stage];
            sum->at[COUNTER_store_requests + stage] += tally->stages[STORES][stage];
            tally->stages[LOADS][stage] = tally->stages[STORES][stage] = 0;
        }
    }
    sum->crossbar_stalls += take_whole_cycles(&stall_ticks);
    crossbar->tallies[kernel].stall_ticks = stall_ticks;
}

void crossbar_collect_latencies(struct crossbar *crossbar, uint32_t kernel, struct kernel_end_record *end)
{
    for (size_t worker = 0; worker < crossbar->to_reply_channels.workers; worker++) {
        struct crossbar_tally *tally = &crossbar->tallies[worker * crossbar->kernel_slots + kernel];
        for (uint32_t bucket = 0; bucket < LATENCY_BUCKETS; bucket++) {
            end->load_latencies[bucket] += tally->latencies[LOADS][bucket];
            end->store_latencies[bucket] += tally->latencies[STORES][bucket];
            tally->latencies[LOADS][bucket] = tally->latencies[STORES][bucket] = 0;
        }
    }
}
