/* Builds a Vortex GPU, and runs it from event to event. In a cycle, events act first, and then the cores that are
 * awake. */
#include "timing/vortex/vortex.h"

#include "timing/vortex/caches.h"
#include "timing/vortex/capture.h"
#include "timing/vortex/controller.h"
#include "timing/vortex/front_end.h"
#include "timing/vortex/issue.h"
#include "timing/vortex/local_memory.h"
#include "timing/vortex/lsu.h"
#include "timing/vortex/operations.h"
#include "timing/vortex/perf.h"
#include "timing/vortex/stalls.h"
#include "timing/vortex/units.h"
#include "timing/vortex/warps.h"
#include <string.h>

static struct chip_record describe(const struct ww_model *model, const struct launch *launch)
{
    const struct shape shape = vortex_shape(model, launch);
    return (struct chip_record){.sms = shape.cores,
                                .schedulers_per_sm = shape.slots,
                                .warps_per_sm = shape.warps,
                                .warp_lanes = shape.threads,
                                .channels = model->dram_channels,
                                .sector_bytes = VORTEX_LINE_BYTES};
}

static void *create(struct replay *replay)
{
    struct arena *arena = &replay->machine_arena;
    struct device *device = arena_allocate(arena, 1, sizeof *device);
    if (!device)
        return NULL;
    device->replay = replay;
    device->model = replay->model;
    device->shape = vortex_shape(replay->model, replay->launch);
    device->cores = arena_allocate(arena, device->shape.cores, sizeof *device->cores);
    device->awake = arena_allocate(arena, device->shape.cores, sizeof(struct core *));
    return device->cores && device->awake && vortex_create_caches(device) && vortex_create_controller(device) ? device
                                                                                                              : NULL;
}

static void build_slots(const struct device *device, struct core *core, struct unit *units)
{
    for (uint32_t number = 0; number < device->shape.slots; number++) {
        struct slot *slot = &core->slots[number];
        *slot = (struct slot){.number = number, .last_issued = &core->warps[number], .counted_until = now_of(device)};
        for (enum unit_kind kind = 0; kind < UNIT_KINDS; kind++) {
            slot->units[kind] = &units[(device->model->core_shared_units ? 0 : number) * UNIT_KINDS + kind];
            *slot->units[kind] = (struct unit){
                .stage.event.act = kind == UNIT_LSU ? vortex_run_lsu : vortex_run_unit, .core = core, .kind = kind};
        }
    }
}

static void build_warps(const struct device *device, struct core *core)
{
    for (uint32_t number = 0; number < device->shape.warps; number++) {
        struct warp *warp = &core->warps[number];
        warp->core = core;
        warp->slot = &core->slots[number % device->shape.slots];
        warp->stream = &device->replay->streams[core->id * device->shape.warps + number];
        warp->number = number;
        warp->bit = UINT64_C(1) << number;
        warp->counted_until = now_of(device);
        warp->slot->warps |= warp->bit;
        fall_asleep(warp, COUNTER_stall_idle);
    }
}

static bool start_core(struct device *device, uint32_t id)
{
    struct arena *arena = &device->replay->launch_arena;
    const struct shape *shape = &device->shape;
    struct core *core = &device->cores[id];
    struct core fresh = {
        .id = id,
        .warps = arena_allocate(arena, shape->warps, sizeof *core->warps),
        .slots = arena_allocate(arena, shape->slots, sizeof *core->slots),
        .counters = &device->replay->cores[id],
        .decode_blocked_since = NEVER,
        .coalescer = {.stage.event.act = vortex_run_coalescer, .core = core},
        .local = {.stage.event.act = vortex_run_local_memory, .core = core},
        .counted_until = now_of(device),
        .readings = vortex_create_readings(arena),
    };
    struct unit *units = arena_allocate(arena, (size_t)shape->slots * UNIT_KINDS, sizeof *units);
    if (!fresh.warps || !fresh.slots || !fresh.readings || !units)
        return false;
    memcpy(fresh.caches, core->caches, sizeof fresh.caches);
    *core = fresh;
    build_slots(device, core, units);
    build_warps(device, core);
    vortex_start_warps(device, core, device->spawns ? 1 : UINT64_MAX >> (64 - shape->warps) % 64);
    return true;
}

static bool start(void *machine)
{
    struct device *device = machine;
    struct replay *replay = device->replay;
    device->calendar.now = replay->now;
    device->flushed = LEVEL_ICACHE;
    device->spawns = false;
    device->operations = arena_allocate(&replay->launch_arena, replay->instruction_count, sizeof *device->operations);
    if (!device->operations)
        return false;
    for (uint32_t i = 0; i < replay->instruction_count; i++) {
        device->operations[i] = vortex_operation(device->model, replay->launch->code, i);
        device->spawns |= device->operations[i].kind == VORTEX_SPAWN;
    }
    vortex_set_dram_clock(device);
    for (uint32_t id = 0; id < device->shape.cores; id++)
        if (!start_core(device, id))
            return false;
    return true;
}

static void run_cores(struct device *device)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < device->awake_count; i++) {
        struct core *core = device->awake[i];
        if (core->ready)
            vortex_issue(device, core);
        if ((core->awake = vortex_run_front_end(device, core) || core->ready))
            device->awake[kept++] = core;
    }
    device->awake_count = kept;
}

/* Once the last warp has ended, the caches write their dirty lines back, a level at a time. */
static bool has_ended(struct device *device)
{
    while (!device->awake_count && vortex_only_dram_writes_remain(device)) {
        if (vortex_free_stuck_warps(device))
            return false;
        if (device->flushed == LEVEL_L3)
            return true;
        vortex_flush(device, ++device->flushed);
    }
    return false;
}

static bool run(void *machine)
{
    struct device *device = machine;
    struct replay *replay = device->replay;
    struct calendar *calendar = &device->calendar;
    bool ended = false;
    while (!ended) {
        const uint64_t next = device->awake_count ? calendar->now : calendar_next(calendar, calendar->now);
        if (next >= replay->until) {
            calendar->now = replay->until;
            break;
        }
        replay->now = calendar->now = next;
        calendar_run(calendar, device);
        run_cores(device);
        calendar->now++;
        ended = !device->flights.in_use && !replay->failed && has_ended(device);
    }
    replay->now = calendar->now;
    for (uint32_t id = 0; id < device->shape.cores; id++)
        vortex_count_sample(device, &device->cores[id], replay->now);
    vortex_count_dram_cycles(device);
    return ended;
}

static void finish(void *machine, bool partial)
{
    struct device *device = machine;
    for (uint32_t i = 0; i < device->replay->instruction_count; i++)
        vortex_report_wait(device->replay, &device->operations[i]);
    vortex_report_readings(device, partial);
}

bool vortex_replay(struct trace *trace, const struct ww_model *model, const struct timing_options *options,
                   const struct observer *observer, struct timing_result *result, ww_error *error)
{
    static const struct core_model vortex = {describe, create, start, run, finish};
    return vortex_check_model(model, error) && riscv_replay(&vortex, trace, model, options, observer, result, error) &&
           vortex_check_capture(&vortex, trace, model, result, options->listener, error);
}
