/* Which changes to try in each kernel's code: those at the places where the profile shows waste or waiting. */
#include "advise/trials.h"

#include "base/error.h"
#include "base/intern.h"
#include "base/numbers.h"
#include "timing/nvidia/occupancy.h"
#include <string.h>

enum { PLACES_TRIED = 3, SECTOR_BYTES = 32, FEWEST_REGISTERS = 16, SHARED_STEP_BYTES = 256 };

/* Of the kernel's sectors, passes or waiting. */
static const double least_share = 0.05;

static const char *const descriptions[CHANGE_REGISTERS][2] = {
    [CHANGE_COALESCE] = {"this access coalesced", "every access coalesced"},
    [CHANGE_NO_BANK_CONFLICTS] = {"these bank conflicts gone", "all bank conflicts gone"},
    [CHANGE_NO_CONTENTION] = {"these atomics uncontended", "all atomics uncontended"},
    [CHANGE_HIT] = {"this load always hitting in L1", "every load hitting in L1"},
    [CHANGE_PREFETCH] = {"this load issued a round earlier", "every load issued a round earlier"},
    [CHANGE_NO_BARRIER] = {"this barrier free", "every barrier free"},
};

/* A source line; or without line info, one instruction. */
struct place {
    double share, heaviest_share;
    const struct profiled_instruction *heaviest;
};

struct search {
    struct plan *plan;
    struct opcode_table *opcodes;
    uint32_t code_id;
    const struct kernel_outcome *kernel;
    struct intern_table keys;
    ARRAY(struct place) places; /* by key */
};

static double share_of(double part, uint64_t whole)
{
    return part > 0 && whole ? part / (double)whole : 0;
}

/* How much of the kernel's cost the change could remove at this instruction, at the very most. */
static double share_at(const struct kernel_outcome *kernel, enum change_kind kind,
                       const struct profiled_instruction *at)
{
    const double waited = share_of((double)at->waited_cycles, kernel->stall_cycles);
    const uint64_t fewest_sectors = max_u64(at->lanes * access_bytes(at->opcode) / SECTOR_BYTES, at->executions);
    switch (kind) {
    case CHANGE_COALESCE:
        return share_of((double)at->sectors - (double)fewest_sectors, kernel->counters.l1_sectors);
    case CHANGE_NO_BANK_CONFLICTS:
        return share_of((double)at->bank_conflicts, kernel->counters.shared_passes);
    case CHANGE_NO_CONTENTION: /* every lane may have to wait its turn */
        return share_of((double)at->lanes, kernel->counters.l1_sectors + kernel->counters.shared_passes);
    case CHANGE_HIT:
        return at->l1_misses ? waited : 0;
    case CHANGE_PREFETCH: /* only a loop has a round before */
        return at->executions >= 2 * kernel->warps ? waited : 0;
    default:
        return waited;
    }
}

/* Changes of one batch are of one kind and in different kernels, so they can share a replay. */
static bool add_trial(struct plan *plan, struct trial trial, enum change_kind kind, uint32_t turn)
{
    const uint32_t batch = 1 + kind * (PLACES_TRIED + 1) + turn;
    while (trial.replay < plan->replays.count && plan->replays.items[trial.replay].batch != batch)
        trial.replay++;
    trial.change = change_names[kind];
    if (!array_extend(&plan->replays, (size_t)trial.replay + 1))
        return false;
    plan->replays.items[trial.replay].batch = batch;
    return array_push(&plan->trials, trial);
}

static struct trial trial_of(uint32_t code_id)
{
    return (struct trial){.code_id = code_id, .pc = ANY_PLACE, .source_line = ANY_PLACE};
}

/* `at` is NULL for the whole kernel. */
static bool try_at(struct search *search, enum change_kind kind, uint32_t turn, const struct profiled_instruction *at)
{
    struct trial trial = trial_of(search->code_id);
    char place[32] = "";
    if (at) {
        trial.pc = at->pc;
        trial.source_line = at->source_line ? at->source_line : ANY_PLACE;
        trial.opcode = at->opcode;
        snprintf(place, sizeof place, at->source_line ? ",line=%u" : ",pc=%04x",
                 at->source_line ? at->source_line : at->pc);
    }
    snprintf(trial.description, sizeof trial.description, "%s", descriptions[kind][!at]);
    snprintf(trial.option, sizeof trial.option, "%s,code=%u%s", change_names[kind], search->code_id, place);
    return add_trial(search->plan, trial, kind, turn);
}

static bool add_to_place(struct search *search, const struct profiled_instruction *at, double share)
{
    const uint32_t key[] = {at->source_line, at->source_line ? 0 : at->pc};
    const uint32_t number = intern(&search->keys, key, sizeof key);
    if (number == INTERN_NONE || !array_extend(&search->places, (size_t)number + 1))
        return false;
    struct place *place = &search->places.items[number];
    place->share += share;
    if (share > place->heaviest_share)
        *place = (struct place){place->share, share, at};
    return true;
}

static bool find_places(struct search *search, enum change_kind kind)
{
    intern_free(&search->keys);
    search->keys = (struct intern_table){0};
    search->places.count = 0;
    for (size_t i = 0; i < search->kernel->instructions.count; i++) {
        const struct profiled_instruction *at = &search->kernel->instructions.items[i];
        const double share = at->opcode ? share_at(search->kernel, kind, at) : 0;
        if (share == 0)
            continue;
        const struct opcode_class class = opcode_classify(search->opcodes, at->opcode, at->l1_misses, true, NULL);
        if (change_suits(kind, &class) && !add_to_place(search, at, share))
            return false;
    }
    return true;
}

static int compare_places(const void *a, const void *b)
{
    const struct place *first = a, *second = b;
    if (first->share != second->share)
        return first->share < second->share ? 1 : -1;
    return (first->heaviest > second->heaviest) - (first->heaviest < second->heaviest);
}

/* The heaviest places one by one, and then all at once: in an unrolled loop, no single place may matter. */
static bool try_places(struct search *search, enum change_kind kind)
{
    if (!find_places(search, kind))
        return false;
    const struct place *places = search->places.items;
    const size_t count = search->places.count;
    if (count > 1)
        qsort(search->places.items, count, sizeof *places, compare_places);
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += places[i].share;
    uint32_t turn = 0;
    for (; turn < min_u64(count, PLACES_TRIED) && places[turn].share >= least_share; turn++)
        if (!try_at(search, kind, turn, places[turn].heaviest))
            return false;
    return total < least_share || total - places->share < least_share / 2 || try_at(search, kind, turn, NULL);
}

static uint32_t blocks_that_fit(const struct ww_model *model, const struct launch *launch)
{
    struct kernel_record record;
    return occupancy_of(model, launch, 0, &record, &(ww_error){0}) ? record.blocks_per_sm : 0;
}

/* The least cut in registers, or in shared memory, that lets an SM hold one more block. */
static bool try_another_block(struct search *search, enum change_kind kind)
{
    const struct ww_model *model = search->plan->model;
    const struct kernel_record *first = &search->kernel->first;
    if (search->kernel->counters.blocks <= search->kernel->launches * first->blocks_per_sm * model->gpu_sms)
        return true; /* no block is waiting for room */
    struct launch launch = {.name = first->name,
                            .block = {first->block[0], first->block[1], first->block[2]},
                            .registers = first->registers,
                            .shared_bytes = first->shared_bytes};
    const bool cuts_registers = kind == CHANGE_REGISTERS;
    while (blocks_that_fit(model, &launch) <= first->blocks_per_sm) {
        if (cuts_registers ? launch.registers <= FEWEST_REGISTERS : launch.shared_bytes <= SHARED_STEP_BYTES)
            return true;
        if (cuts_registers)
            launch.registers--;
        else
            launch.shared_bytes = (launch.shared_bytes - 1) / SHARED_STEP_BYTES * SHARED_STEP_BYTES;
    }
    struct trial trial = trial_of(search->code_id);
    const uint32_t value = cuts_registers ? launch.registers : (uint32_t)launch.shared_bytes;
    snprintf(trial.description, sizeof trial.description, "%u %s, not %u, so that an SM holds %u blocks, not %u", value,
             cuts_registers ? "registers" : "bytes of shared memory",
             cuts_registers ? first->registers : (uint32_t)first->shared_bytes, blocks_that_fit(model, &launch),
             first->blocks_per_sm);
    snprintf(trial.option, sizeof trial.option, "%s=%u,code=%u", change_names[kind], value, search->code_id);
    return add_trial(search->plan, trial, kind, 0);
}

static bool try_fusing(struct plan *plan)
{
    struct trial trial = trial_of(WHOLE_PROGRAM);
    strcpy(trial.description, "all launches fused into one");
    snprintf(trial.option, sizeof trial.option, "%s", change_names[CHANGE_FUSE]);
    return plan->plain->kernels.items[WHOLE_PROGRAM].launches < 2 || add_trial(plan, trial, CHANGE_FUSE, 0);
}

bool plan_code_trials(struct plan *plan, uint32_t architecture, ww_error *error)
{
    struct search search = {.plan = plan,
                            .opcodes = opcode_table_load(plan->model->model_opcodes, architecture, error)};
    if (!search.opcodes)
        return false;
    bool planned = try_fusing(plan);
    for (search.code_id = 1; planned && search.code_id < plan->plain->kernels.count; search.code_id++) {
        search.kernel = &plan->plain->kernels.items[search.code_id];
        for (enum change_kind kind = 0; planned && kind < CHANGE_FUSE; kind++)
            planned = kind < CHANGE_REGISTERS ? try_places(&search, kind) : try_another_block(&search, kind);
    }
    opcode_table_free(search.opcodes);
    intern_free(&search.keys);
    array_free(&search.places);
    return planned || fail_memory(error);
}
