/* Builds a PULP cluster, and runs its cores in order of time. */
#include "timing/pulp/pulp.h"

#include "timing/pulp/cluster.h"

enum { FETCH_BYTES = 4, NO_LINE = -1 };

static struct chip_record describe(const struct ww_model *model, const struct launch *launch)
{
    return (struct chip_record){.sms = launch->grid.x,
                                .schedulers_per_sm = 1,
                                .warps_per_sm = 1,
                                .warp_lanes = 1,
                                .channels = 1,
                                .sector_bytes = model->code_line_bytes};
}

static void *create(struct replay *replay)
{
    const struct ww_model *model = replay->model;
    struct arena *arena = &replay->machine_arena;
    struct cluster *cluster = arena_allocate(arena, 1, sizeof *cluster);
    if (!cluster)
        return NULL;
    *cluster = (struct cluster){
        .replay = replay,
        .model = model,
        .cores = arena_allocate(arena, replay->chip.sms, sizeof *cluster->cores),
        .tcdm_banks = arena_allocate(arena, model->tcdm_banks, sizeof *cluster->tcdm_banks),
        .l2_free_at = arena_allocate(arena, model->bus_l2_banks, sizeof *cluster->l2_free_at),
        .fpu_free_at = arena_allocate(arena, model->fpu_units, sizeof *cluster->fpu_free_at),
        .divider_free_at = arena_allocate(arena, model->fpu_dividers, sizeof *cluster->divider_free_at),
    };
    const bool allocated = cluster->cores && cluster->tcdm_banks && cluster->l2_free_at && cluster->fpu_free_at &&
                           cluster->divider_free_at && code_caches_init(&cluster->code, replay);
    return allocated ? cluster : NULL;
}

static bool start(void *machine)
{
    struct cluster *cluster = machine;
    struct replay *replay = cluster->replay;
    const uint64_t line_bytes = cluster->model->code_line_bytes;
    cluster->operations = arena_allocate(&replay->launch_arena, replay->instruction_count, sizeof *cluster->operations);
    if (!cluster->operations)
        return false;
    for (uint32_t i = 0; i < replay->instruction_count; i++) {
        const struct instruction *instruction = code_instruction(replay->launch->code, i);
        cluster->operations[i] = (struct operation){
            .instruction = instruction,
            .mnemonic = pulp_classify(instruction->opcode),
            .first_line = (uint32_t)(instruction->pc / line_bytes),
            .last_line = (uint32_t)((instruction->pc + (uint64_t)FETCH_BYTES - 1) / line_bytes),
        };
    }
    cluster->region.open_cores = 0;
    cluster->events = (struct event_unit){.warned_of_recorded_wait = replay->repeated};
    for (uint32_t id = 0; id < replay->chip.sms; id++) {
        cluster->cores[id] = (struct core){
            .id = id,
            .stream = &replay->streams[id],
            .held_line = (uint32_t)NO_LINE,
            .began_at = replay->now,
            .busy_until = replay->now,
            .counted_until = replay->now,
            .sleep_cause = COUNTER_stall_idle,
            .regions = cluster->cores[id].regions,
        };
        cluster->order[id] = (uint8_t)(replay->chip.sms - 1 - id);
        cluster->due_at[id] = stream_ended(&replay->streams[id]) ? NEVER : replay->now;
    }
    return true;
}

static void step(struct cluster *cluster, struct core *core)
{
    const struct execution execution = pulp_next_execution(cluster, core);
    const bool may_sleep = execution.value.gap_cycles || execution.operation->mnemonic.kind == PULP_EVENT_LOAD;
    if (!may_sleep || core->woken || !pulp_sleep_before(cluster, core, &execution))
        pulp_execute(cluster, core, &execution);
}

static uint64_t next_due(struct cluster *cluster)
{
    uint64_t due = NEVER;
    for (uint32_t id = 0; id < cluster->replay->chip.sms; id++)
        due = min_u64(due, cluster->due_at[id]);
    return due == NEVER && pulp_break_deadlock(cluster) ? next_due(cluster) : due;
}

static bool run(void *machine)
{
    struct cluster *cluster = machine;
    struct replay *replay = cluster->replay;
    const uint32_t cores = replay->chip.sms;
    const uint64_t from = replay->now;
    uint64_t due, end = 0;
    while ((due = next_due(cluster)) < replay->until) {
        replay->now = due;
        for (const uint8_t *id = cluster->order; id < cluster->order + cores; id++)
            if (cluster->due_at[*id] == due)
                step(cluster, &cluster->cores[*id]);
    }
    for (uint32_t id = 0; id < cores; id++)
        end = max_u64(end, cluster->cores[id].busy_until);
    const bool finished = due == NEVER && end <= replay->until;
    replay->now = finished ? end : replay->until;
    for (uint32_t id = 0; id < cores; id++)
        pulp_count_slots(cluster, &cluster->cores[id], replay->now);
    replay->channels->tcdm_bank_cycles += (replay->now - from) * cluster->model->tcdm_banks;
    return finished;
}

bool pulp_replay(struct trace *trace, const struct ww_model *model, const struct timing_options *options,
                 const struct observer *observer, struct timing_result *result, ww_error *error)
{
    static const struct core_model pulp = {describe, create, start, run, NULL};
    return riscv_replay(&pulp, trace, model, options, observer, result, error);
}
