/* Cuts requests into bursts, and hands one a cycle, in order, to the shared model of a DRAM channel. */
#include "timing/vortex/controller.h"

#include "timing/memory/dram.h"
#include "timing/memory/interleave.h"
#include "timing/vortex/caches.h"

/* DRAM is addressed in columns of this size. */
enum { COLUMN_BYTES = 16 };

enum { MOST_PSEUDO_CHANNELS = 4 };

/* A burst that waits in a channel. */
struct burst {
    struct request *read; /* the one that it answers, or NULL */
    uint32_t column, instruction;
    uint32_t position; /* in its channel's `places` */
    uint8_t pseudo_channel;
    bool is_first; /* of its request */
};

/* Its pseudo-channels have a data bus each, but share its queues and its turns at writing. */
struct channel {
    struct dram *drams[MOST_PSEUDO_CHANNELS];
    const struct dram_status *statuses[MOST_PSEUDO_CHANNELS];
    struct burst *bursts; /* by `dram_access.owner` */
    /* Of `bursts`: first the writes', then the reads', then the free ones. */
    uint32_t *places, writes, count;
    uint32_t *held_reads, held_count; /* the places of those that wait for a turn at writing to end */
    uint64_t due;                     /* when it next has something to do */
    uint64_t busy_ticks, pending_ticks;
    uint32_t number;
    bool is_writing, is_listed;
};

struct location {
    struct channel *channel;
    uint32_t pseudo_channel, column;
};

/* The request that is being cut into bursts. */
struct cutting {
    struct request *read; /* until its first burst has gone */
    struct location next;
    uint32_t address, instruction, bursts_left;
    bool writes;
};

struct controller {
    struct event tick;
    bool ticking;
    struct queue waiting;
    struct cutting current;
    uint64_t reads; /* not yet answered */
    uint64_t last_arrival, forward_cycles;
    struct interleave channel_of_run, pseudo_channel_of_row;
    struct watermarks watermarks;
    uint32_t run_shift, row_shift;
    struct channel *channels, **working;
    uint32_t working_count;
};

static uint32_t column_of(const struct device *device, uint32_t address, uint32_t burst)
{
    return device->model->dram_line_bursts > 1 ? address / VORTEX_LINE_BYTES + burst : address / COLUMN_BYTES;
}

ALWAYS_INLINE struct location locate(const struct device *device, uint32_t address, uint32_t burst)
{
    const struct controller *controller = device->controller;
    const uint32_t run_shift = controller->run_shift, row_shift = controller->row_shift;
    const uint32_t column = column_of(device, address, burst);
    const struct interleaved run = interleave_place(&controller->channel_of_run, column >> run_shift);
    const uint32_t in_channel = run.round << run_shift | (column & ((1U << run_shift) - 1));
    const struct interleaved row = interleave_place(&controller->pseudo_channel_of_row, in_channel >> row_shift);
    return (struct location){&controller->channels[run.place], row.place,
                             row.round << row_shift | (in_channel & ((1U << row_shift) - 1))};
}

uint32_t vortex_channel_of(const struct device *device, uint32_t address)
{
    const struct controller *controller = device->controller;
    return interleave_place(&controller->channel_of_run, column_of(device, address, 0) >> controller->run_shift).place;
}

static void answer(struct device *device, const struct channel *channel, struct request *read, uint64_t at)
{
    device->replay->channels[channel->number].dram_latency_cycles +=
        at - (read->event.due - device->model->dram_entry_cycles);
    device->controller->reads--;
    vortex_reply(device, read, LEVEL_DRAM, at);
}

static bool is_being_written(struct location location)
{
    const struct channel *channel = location.channel;
    for (uint32_t i = 0; i < channel->writes; i++) {
        const struct burst *write = &channel->bursts[channel->places[i]];
        if (write->column == location.column && write->pseudo_channel == location.pseudo_channel)
            return true;
    }
    return false;
}

static bool has_room(const struct ww_model *model, const struct channel *channel, bool writes)
{
    if (!dram_write_queue_entries(model))
        return channel->count < model->dram_queue_entries;
    return writes ? channel->writes < model->dram_write_queue_entries
                  : channel->count - channel->writes < model->dram_queue_entries;
}

static void swap_places(struct channel *channel, uint32_t a, uint32_t b)
{
    const uint32_t place = channel->places[a];
    channel->places[a] = channel->places[b];
    channel->places[b] = place;
    channel->bursts[channel->places[a]].position = a;
    channel->bursts[place].position = b;
}

static void hand_over(const struct device *device, const struct channel *channel, uint32_t place, bool writes)
{
    const struct burst *burst = &channel->bursts[place];
    dram_enqueue(channel->drams[burst->pseudo_channel], &(struct dram_access){.arrival = now_of(device) * CYCLE_TICKS,
                                                                              .line = burst->column,
                                                                              .owner = place,
                                                                              .bytes = COLUMN_BYTES,
                                                                              .write = writes});
}

static void wake_channel(struct device *device, struct channel *channel)
{
    struct controller *controller = device->controller;
    if (!channel->is_listed)
        controller->working[controller->working_count++] = channel;
    channel->is_listed = true;
    channel->due = now_of(device);
}

static void enqueue(struct device *device, const struct cutting *current, bool is_first)
{
    struct channel *channel = current->next.channel;
    const uint32_t position = channel->count++, place = channel->places[position];
    channel->bursts[place] = (struct burst){.read = current->read,
                                            .column = current->next.column,
                                            .instruction = current->instruction,
                                            .position = position,
                                            .pseudo_channel = (uint8_t)current->next.pseudo_channel,
                                            .is_first = is_first};
    if (current->writes) {
        swap_places(channel, channel->writes++, position);
        hand_over(device, channel, place, true);
    } else {
        channel->held_reads[channel->held_count++] = place;
    }
    wake_channel(device, channel);
}

/* A shared queue can be full of writes while no pseudo-channel has enough to turn to them. */
static void drain(struct device *device, struct channel *channel)
{
    for (uint32_t i = 0; i < device->model->dram_pseudo_channels; i++)
        dram_drain(channel->drams[i], now_of(device) * CYCLE_TICKS);
    wake_channel(device, channel);
}

static bool take_request(struct device *device, struct controller *controller)
{
    if (!controller->waiting.first || controller->waiting.first->due > now_of(device))
        return false;
    struct request *request = queue_pop(&controller->waiting);
    __builtin_prefetch(controller->waiting.first);
    controller->current = (struct cutting){
        .read = request->writes ? NULL : request,
        .next = locate(device, request->address, 0),
        .address = request->address,
        .instruction = request->instruction,
        .bursts_left = device->model->dram_line_bursts,
        .writes = request->writes,
    };
    if (request->writes)
        spare_return(&device->requests, &request->event);
    return true;
}

/* A read of a column that is waiting to be written takes its data from there. */
static void admit_burst(struct device *device, struct cutting *current)
{
    const uint32_t bursts = device->model->dram_line_bursts;
    struct channel *channel = current->next.channel;
    if (!current->writes && is_being_written(current->next)) {
        if (current->read)
            answer(device, channel, current->read, now_of(device) + device->controller->forward_cycles);
    } else if (has_room(device->model, channel, current->writes)) {
        enqueue(device, current, current->bursts_left == bursts);
    } else {
        device->replay->channels[channel->number].dram_queue_stalls++;
        if (!device->model->dram_write_when_idle && current->writes)
            drain(device, channel);
        return;
    }
    current->read = NULL;
    if (--current->bursts_left)
        current->next = locate(device, current->address, bursts - current->bursts_left);
}

static void issue_burst(struct device *device, struct channel *channel, struct dram *dram)
{
    const struct dram_service service = dram_issue(dram);
    const struct burst *burst = &channel->bursts[service.access.owner];
    if (service.access.write)
        swap_places(channel, burst->position, --channel->writes);
    swap_places(channel, burst->position, --channel->count);

    const struct tally tally = {&device->replay->channels[channel->number],
                                &device->replay->instructions[burst->instruction]};
    if (service.activated) {
        tally_add(tally, COUNTER_dram_activates, 1);
        tally_add(tally, COUNTER_dram_precharges, service.precharged);
    } else {
        tally.unit->dram_row_hits += burst->is_first;
    }
    channel->busy_ticks += service.busy_ticks;
    channel->pending_ticks += service.pending_ticks;
    if (burst->read)
        answer(device, channel, burst->read, max_u64(cycle_after(service.done), now_of(device) + 1));
}

/* Only a channel that writes whenever it can is sure to end its turn, so no other holds reads back. */
static bool should_write(const struct device *device, const struct channel *channel)
{
    return device->model->dram_write_when_idle &&
           (writes_are_due(device->controller->watermarks, channel->writes, channel->is_writing) ||
            channel->writes == channel->count);
}

static void run_channel(struct device *device, struct channel *channel)
{
    const struct ww_model *model = device->model;
    channel->is_writing = should_write(device, channel);
    if (!channel->is_writing) {
        for (uint32_t i = 0; i < channel->held_count; i++)
            hand_over(device, channel, channel->held_reads[i], false);
        channel->held_count = 0;
    }
    const uint64_t next_cycle = now_of(device) + 1;
    channel->due = NEVER;
    for (uint32_t i = 0; i < model->dram_pseudo_channels; i++) {
        const struct dram_status *status = channel->statuses[i];
        while (status->next_issue < next_cycle * CYCLE_TICKS)
            issue_burst(device, channel, channel->drams[i]);
        if (status->next_issue != NEVER)
            channel->due = min_u64(channel->due, status->next_issue / CYCLE_TICKS);
    }
    if (should_write(device, channel) != channel->is_writing)
        channel->due = next_cycle;
}

static void tick(struct device *device, struct event *event)
{
    struct controller *controller = (struct controller *)event;
    if (controller->current.bursts_left || take_request(device, controller))
        admit_burst(device, &controller->current);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < controller->working_count; i++) {
        struct channel *channel = controller->working[i];
        if (channel->due <= now_of(device))
            run_channel(device, channel);
        if ((channel->is_listed = channel->due != NEVER))
            controller->working[kept++] = channel;
    }
    controller->working_count = kept;
    const bool is_busy = kept || controller->current.bursts_left;
    if ((controller->ticking = is_busy || controller->waiting.first))
        calendar_add(&device->calendar, event,
                     max_u64(is_busy ? 0 : controller->waiting.first->due, now_of(device) + 1), tick);
}

/* The mean of the pseudo-channels. What is less than a cycle is left for next time. */
static uint64_t take_channel_cycles(const struct device *device, uint64_t *ticks)
{
    const uint64_t whole = (uint64_t)CYCLE_TICKS * device->model->dram_pseudo_channels, cycles = *ticks / whole;
    *ticks %= whole;
    return cycles;
}

void vortex_count_dram_cycles(struct device *device)
{
    for (uint32_t number = 0; number < device->model->dram_channels; number++) {
        struct channel *channel = &device->controller->channels[number];
        device->replay->channels[number].dram_busy_cycles += take_channel_cycles(device, &channel->busy_ticks);
        device->replay->channels[number].dram_pending_cycles += take_channel_cycles(device, &channel->pending_ticks);
    }
}

void vortex_send_to_dram(struct device *device, struct request *request, uint64_t arrival)
{
    struct controller *controller = device->controller;
    const struct tally tally = {&device->replay->channels[vortex_channel_of(device, request->address)],
                                &device->replay->instructions[request->instruction]};
    tally_add(tally, request->writes ? COUNTER_dram_writes : COUNTER_dram_reads, 1);
    controller->reads += !request->writes;
    controller->last_arrival = max_u64(controller->last_arrival, arrival);
    request->event.due = arrival + device->model->dram_entry_cycles;
    queue_push(&controller->waiting, &request->event);
    if (!controller->ticking)
        calendar_add(&device->calendar, &controller->tick, request->event.due, tick);
    controller->ticking = true;
}

bool vortex_only_dram_writes_remain(const struct device *device)
{
    const struct controller *controller = device->controller;
    return device->calendar.count == controller->ticking && !controller->reads &&
           controller->last_arrival <= now_of(device);
}

void vortex_set_dram_clock(struct device *device)
{
    const struct ww_model *model = device->model;
    const double core_mhz = device->replay->clock_mhz;
    for (uint32_t number = 0; number < model->dram_channels; number++)
        for (uint32_t i = 0; i < model->dram_pseudo_channels; i++)
            dram_set_clock(device->controller->channels[number].drams[i], model, core_mhz);
    device->controller->forward_cycles =
        max_u64(cycle_after(ticks_of(model->dram_latency_cycles, model->clock_dram_mhz, core_mhz)), 1);
}

static bool create_channel(struct arena *arena, const struct ww_model *model, struct channel *channel)
{
    const uint32_t places = model->dram_queue_entries + model->dram_write_queue_entries;
    channel->bursts = arena_allocate(arena, places, sizeof *channel->bursts);
    channel->places = arena_allocate(arena, places, sizeof *channel->places);
    channel->held_reads = arena_allocate(arena, model->dram_queue_entries, sizeof *channel->held_reads);
    if (!channel->bursts || !channel->places || !channel->held_reads)
        return false;
    for (uint32_t place = 0; place < places; place++)
        channel->places[place] = place;
    for (uint32_t i = 0; i < model->dram_pseudo_channels; i++) {
        if (!(channel->drams[i] = dram_create(arena, model, COLUMN_BYTES)))
            return false;
        channel->statuses[i] = dram_status(channel->drams[i]);
    }
    return true;
}

bool vortex_create_controller(struct device *device)
{
    const struct ww_model *model = device->model;
    struct arena *arena = &device->replay->machine_arena;
    const uint32_t count = model->dram_channels;
    struct controller *controller = device->controller = arena_allocate(arena, 1, sizeof *controller);
    if (!controller)
        return false;
    *controller = (struct controller){
        .watermarks = dram_watermarks(model),
        .channel_of_run = interleave_over(model->dram_channels, model->dram_channel_indexing),
        .pseudo_channel_of_row = interleave_over(model->dram_pseudo_channels, INDEXING_LINEAR),
        .run_shift = lowest_bit(model->dram_interleave_bytes / COLUMN_BYTES),
        .row_shift = lowest_bit(model->dram_row_bytes / COLUMN_BYTES),
        .channels = arena_allocate(arena, count, sizeof *controller->channels),
        .working = arena_allocate(arena, count, sizeof(struct channel *)),
    };
    if (!controller->channels || !controller->working)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        controller->channels[i].number = i;
        if (!create_channel(arena, model, &controller->channels[i]))
            return false;
    }
    return true;
}
