/* The crossbar between the SMs' ports and the memory partitions.
 *
 * Every request takes the same time to cross and to pass through L2's pipeline. So a partition keeps the time at which
 * requests left their ports, and the whole delay is added once, to the answer. */
#ifndef TIMING_NVIDIA_MEMORY_CROSSBAR_H
#define TIMING_NVIDIA_MEMORY_CROSSBAR_H

#include "timing/nvidia/memory/address_map.h"
#include "timing/nvidia/memory/exchange.h"

struct crossbar {
    struct exchange to_partitions, to_reply_channels;
    struct address_map map;
    struct port *ports;
    struct reply_channel *reply_channels; /* for replies: one for each SM, or for each port */
    uint16_t *reply_channel_of_sm;
    struct packet_queue *sent;      /* by each SM */
    struct answer_list *answers;    /* for each worker */
    struct crossbar_tally *tallies; /* for each worker, one for each kernel slot */
    uint32_t port_count, sms_per_port, reply_channels_per_port, kernel_slots, queue_entries;
    uint64_t crossing_ticks, round_trip_ticks, request_flit_ticks, reply_flit_ticks;
    struct {
        uint8_t outbound, reply;
    } flits[REQUEST_REDUCE + 1][1 << LINE_SECTORS]; /* by kind and sectors */
    atomic_bool has_failed;
};

bool crossbar_init(struct crossbar *crossbar, struct arena *arena, const struct ww_model *model, uint32_t workers,
                   uint32_t kernel_slots);
void crossbar_free(struct crossbar *crossbar);
void crossbar_set_clock(struct crossbar *crossbar, const struct ww_model *model, double core_mhz);

/* These do the work of their namesakes in memory_system.h. */
void crossbar_depart(struct crossbar *crossbar, uint32_t worker, uint32_t index, uint64_t until);
struct memory_answers crossbar_receive(struct crossbar *crossbar, uint32_t worker, uint32_t port, uint64_t until);
void crossbar_collect(struct crossbar *crossbar, uint32_t kernel, union counters *sum);
void crossbar_collect_latencies(struct crossbar *crossbar, uint32_t kernel, struct kernel_end_record *end);

static inline uint32_t crossbar_request_flits(const struct crossbar *crossbar, const struct memory_request *request)
{
    return (uint32_t)crossbar->flits[request->kind][request->sectors].outbound +
           crossbar->flits[request->kind][request->sectors].reply;
}

/* The packet takes along all that its port needs, since the request will be cold in the host's cache by then. */
ALWAYS_INLINE uint32_t crossbar_send(struct crossbar *crossbar, struct memory_request *request)
{
    const struct location home = address_locate(&crossbar->map, physical_line(request->line));
    const uint8_t flits = crossbar->flits[request->kind][request->sectors].outbound, kernel = request->kernel;
    const uint64_t tick = request->cycle * CYCLE_TICKS;
    request->from_dram = false;
    request->dram_queue_cycles = 0;
    queue_push(&crossbar->sent[request->sm], &crossbar->has_failed, request, tick, home.line, (uint16_t)home.channel,
               kernel, flits);
    return crossbar_request_flits(crossbar, request);
}

static inline bool crossbar_port_is_busy(const struct crossbar *crossbar, uint32_t port)
{
    bool is_busy = false;
    for (uint32_t channel = 0; channel < crossbar->reply_channels_per_port; channel++)
        is_busy |= exchange_is_busy(&crossbar->to_reply_channels, port * crossbar->reply_channels_per_port + channel);
    return is_busy;
}

/* Returns a request that a partition finished at `tick`. */
ALWAYS_INLINE void crossbar_answer(struct crossbar *crossbar, uint32_t worker, uint32_t partition,
                                   struct memory_request *request, uint64_t tick)
{
    const uint64_t arrival = tick + crossbar->round_trip_ticks;
    queue_push(exchange_outbox(&crossbar->to_reply_channels, worker, crossbar->reply_channel_of_sm[request->sm]),
               &crossbar->has_failed, .request = request, .tick = arrival, .peer = (uint16_t)partition);
}

#endif
