/* Picks, fetches and decodes. A warp is held from its pick until decode, so it has one fetch under way at most. */
#include "timing/vortex/front_end.h"

#include "timing/vortex/caches.h"
#include "timing/vortex/perf.h"
#include "timing/vortex/warps.h"

enum { HOST_PREFETCH_AHEAD = 8 };

static void fetch_answered(struct device *device, struct event *event)
{
    struct request *request = (struct request *)event;
    struct core *core = request->core;
    core->counters->fetch_latency_cycles +=
        now_of(device) - ICACHE_TO_DECODE - request->flight->since - device->model->core_fetch_cycles;
    queue_push(&core->fetched, &request->flight->event);
    spare_return(&device->requests, event);
    wake_core(device, core);
}

static void fetch(struct device *device, struct core *core, struct flight *flight)
{
    struct request *request = vortex_new_request(device, core, flight->operation->index);
    if (!request)
        return;
    request->answered = fetch_answered;
    request->flight = flight;
    request->address = flight->operation->pc;
    request->return_cycles = ICACHE_TO_DECODE;
    request->is_code = true;
    vortex_send(device, request, LEVEL_ICACHE, now_of(device) + PICK_TO_ICACHE);
}

/* A step's operands last only until the stream moves on. */
static void copy_operands(struct device *device, struct flight *flight, const struct operand *operand)
{
    const struct operation *operation = flight->operation;
    if (operation->instruction->has_value) {
        for (uint32_t i = 0; i < VORTEX_VALUES; i++)
            flight->values[i] = (uint32_t)operand_value(operand, i);
        return;
    }
    struct access *access = flight->access = spare_take(device, &device->accesses, sizeof *access);
    if (!access)
        return;
    access->load = operation->kind == VORTEX_LOAD ? flight : NULL;
    access->instruction = operation->index;
    access->mask = flight->mask;
    access->passes = 0;
    uint32_t next = 0;
    FOR_EACH_BIT (lane, flight->mask)
        access->addresses[lane] = (uint32_t)operand_value(operand, next++);
}

static void pick(struct device *device, struct core *core, struct warp *warp)
{
    struct flight *flight = spare_take(device, &device->flights, sizeof *flight);
    if (!flight)
        return;
    const struct warp_cursor *cursor = &warp->stream->cursor;
    /* More warps are read side by side than the host's own prefetcher follows. */
    __builtin_prefetch(cursor->step + HOST_PREFETCH_AHEAD);
    __builtin_prefetch(cursor->operand + HOST_PREFETCH_AHEAD);
    struct operation *operation = &device->operations[cursor->step->instruction];
    flight->warp = warp;
    flight->operation = operation;
    flight->since = now_of(device);
    flight->mask = cursor->step->mask;
    flight->lanes = flight->mask == device->shape.all_threads ? device->shape.threads : count_bits(flight->mask);
    if (operation->operand_count)
        copy_operands(device, flight, cursor->operand);
    stream_advance(device->replay, warp->stream, operation->operand_count);
    if (operation->kind == VORTEX_CSR)
        vortex_read_counter(device, core, operation->csr);
    if (stream_ended(warp->stream) || (vortex_ends_warp(flight) && device->spawns && warp->number))
        vortex_set_active(device, core, core->active & ~warp->bit);

    core->held |= warp->bit;
    core->in_flight++;
    core->picks++;
    core->uncounted_picks++;
    warp->in_flight++;
    if (++warp->unissued == device->model->core_ibuffer_entries && device->model->core_reserves_ibuffer)
        core->unbuffered |= warp->bit;
    fetch(device, core, flight);
}

/* False if a full buffer blocks it. */
static bool decode(struct device *device, struct core *core)
{
    const uint64_t now = now_of(device);
    struct flight *flight = (struct flight *)core->fetched.first;
    struct warp *warp = flight->warp;
    if (warp->buffered == device->model->core_ibuffer_entries) {
        core->decode_blocked_since = min_u64(core->decode_blocked_since, now);
        return false;
    }
    core->counters->ibuffer_stall_cycles += now - min_u64(core->decode_blocked_since, now);
    core->decode_blocked_since = NEVER;
    queue_push(&warp->buffer, queue_pop(&core->fetched));
    if (!warp->slot->buffered++)
        warp->slot->waiting_since = now + 1;
    if (!warp->buffered++) {
        warp->head_since = now + 1;
        check_ready(warp, now + 1);
    }
    if (!flight->operation->holds_warp)
        vortex_resume(device, warp, now + device->model->core_resume_cycles);
    return true;
}

static uint64_t pickable(const struct core *core)
{
    return core->active & ~core->held & ~core->unbuffered;
}

bool vortex_run_front_end(struct device *device, struct core *core)
{
    const bool decodes_on = core->fetched.first && decode(device, core) && core->fetched.first;
    if (UNLIKELY(core->spawner))
        vortex_try_spawn(device, core);
    if (pickable(core))
        pick(device, core, &core->warps[lowest_bit(pickable(core))]);
    return decodes_on || pickable(core) || (core->spawner && vortex_can_spawn(core));
}
