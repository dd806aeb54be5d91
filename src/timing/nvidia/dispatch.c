/* The block dispatcher. It acts between windows, which is exact, since no block follows another sooner than that. */
#include "base/error.h"
#include "timing/nvidia/chip.h"
#include "timing/nvidia/conditions.h"
#include "timing/nvidia/reuse/reuse.h"
#include <math.h>
#include <string.h>

bool dispatch_create(struct chip *chip)
{
    const struct module_host host = {chip->model, &chip->arena, &chip->placement_counters, 0};
    chip->room = arena_allocate(&chip->arena, chip->model->gpu_sms, sizeof *chip->room);
    return chip->room && instance_create(&chip->placement, &host, chip->model->gpu_placement, chip->model->gpu_sms);
}

/* Ops move as their program grows, and each worker tallies every site. */
static bool follow_programs(struct chip *chip)
{
    for (const struct sm_place *place = chip->places; place < chip->places + chip->model->gpu_sms; place++)
        if (place->kernel)
            place->sm->ops = place->kernel->on_sm.program->ops;
    const size_t sites = chip->decoder.sites.count;
    for (const struct site *site; chip->site_pcs.count < sites;) {
        site = &chip->decoder.sites.items[chip->site_pcs.count];
        if (!array_push(&chip->site_pcs, site->program->ops[site->index].pc))
            return false;
    }
    for (struct worker *worker = chip->workers; worker < chip->workers + chip->worker_count; worker++)
        worker->memory.site_pcs = chip->site_pcs.items;
    return ledger_extend(&chip->ledger, sites);
}

static bool read_next_blocks(struct chip *chip, struct kernel *kernel, ww_error *error)
{
    for (uint32_t wanted = 1; kernel->next_count < wanted;) {
        struct block *block;
        if (!reuse_next_block(chip->reuse, kernel, &block, error))
            return false;
        if (!block)
            break;
        kernel->next_blocks[kernel->next_count++] = block;
        wanted = kernel->next_blocks[0]->in_cluster
                     ? min_u32(kernel->next_blocks[0]->cluster_blocks, MOST_CLUSTER_BLOCKS)
                     : 1;
    }
    if (chip->decoder.sites.count > chip->ledger.site_count && !follow_programs(chip))
        return fail_memory(error);
    if (kernel->next_count > (uint64_t)chip->model->gpu_sms * kernel->record.blocks_per_sm)
        return fail_at(error, kernel->queued.launch->file, 0,
                       "a cluster of %u blocks does not fit on %s, which holds %u", kernel->next_count,
                       chip->model->model_name, chip->model->gpu_sms * kernel->record.blocks_per_sm);
    return true;
}

void dispatch_drop_blocks(struct kernel *kernel)
{
    while (kernel->next_count)
        block_release(kernel->next_blocks[--kernel->next_count]);
}

bool dispatch_begin_kernel(struct chip *chip, struct kernel *kernel, ww_error *error)
{
    kernel->vacancies.count = kernel->vacancies_filled = 0;
    kernel->first_round_blocks = kernel->turn = 0;
    return intake_open(&kernel->intake, kernel->queued.launch, kernel->on_sm.program,
                       (uint64_t)chip->model->gpu_sms * kernel->record.blocks_per_sm, error) &&
           read_next_blocks(chip, kernel, error);
}

/* The first SM of every crossbar port comes before the second of any. */
static uint32_t next_free_sm(struct chip *chip)
{
    uint32_t index;
    do {
        const uint32_t turn = chip->first_free_turn++;
        index = (turn + chip->first_port) % chip->port_count * chip->sms_per_port + turn / chip->port_count;
    } while (index >= chip->model->gpu_sms || chip->places[index].kernel);
    return index;
}

static struct sm *acquire_sm(struct chip *chip, struct kernel *kernel, uint32_t index)
{
    struct sm_place *place = &chip->places[index];
    if (!place->sm) {
        place->sm = arena_allocate(&chip->arena, 1, sizeof *place->sm);
        if (!place->sm || !sm_create(place->sm, chip->model, &chip->policy, chip->memory, index, &chip->arena))
            return NULL;
    }
    if (!array_push(&kernel->sms, place->sm))
        return NULL;
    place->kernel = kernel;
    place->first_round_blocks = 0;
    chip->free_sms--;
    sm_begin_kernel(place->sm, &kernel->on_sm, chip->cycle);
    place->sm->subcore_turn = conditions_draw(chip->model, CHANCE_FIRST_SUBCORE, index, chip->model->sm_schedulers);
    return place->sm;
}

static uint64_t first_round_room(const struct chip *chip, const struct kernel *kernel)
{
    return (kernel->sms.count + chip->free_sms) * kernel->record.blocks_per_sm - kernel->first_round_blocks;
}

static struct sm *choose_sm(struct chip *chip, struct kernel *kernel)
{
    if (!first_round_room(chip, kernel))
        return chip->places[kernel->vacancies.items[kernel->vacancies_filled++].sm].sm;
    struct sm *sm;
    do
        sm = chip->free_sms ? acquire_sm(chip, kernel, next_free_sm(chip))
                            : kernel->sms.items[kernel->turn++ % kernel->sms.count];
    while (sm && chip->places[sm->index].first_round_blocks == kernel->record.blocks_per_sm);
    if (sm) {
        chip->places[sm->index].first_round_blocks++;
        kernel->first_round_blocks++;
    }
    return sm;
}

/* The SM that gpu.placement names, among those with room by `cycle`. */
static bool ask_for_sm(struct chip *chip, struct kernel *kernel, const struct block *block, uint64_t cycle,
                       uint32_t *index, ww_error *error)
{
    for (uint32_t i = 0; i < chip->model->gpu_sms; i++) {
        const struct sm_place *place = &chip->places[i];
        const uint32_t taken = place->kernel ? place->first_round_blocks : 0;
        chip->room[i] = !place->kernel || place->kernel == kernel ? kernel->record.blocks_per_sm - taken : 0;
    }
    for (size_t i = kernel->vacancies_filled; i < kernel->vacancies.count; i++)
        chip->room[kernel->vacancies.items[i].sm] += kernel->vacancies.items[i].cycle <= cycle;
    const uint32_t *grid = kernel->record.grid;
    const ww_block view = {{block->id.x, block->id.y, block->id.z}, {grid[0], grid[1], grid[2]}, cycle};
    *index = chip->placement.module->placement.place(&chip->placement.self, &view, chip->room);
    counters_add(&kernel->settled, &chip->placement_counters);
    chip->placement_counters = (union counters){0};
    return (*index < chip->model->gpu_sms && chip->room[*index]) ||
           fail(error, "the module %s placed a block on SM %u, which has no room", chip->placement.module->name,
                *index);
}

static struct sm *take_room(struct chip *chip, struct kernel *kernel, uint32_t index)
{
    struct sm_place *place = &chip->places[index];
    if (!place->kernel && !acquire_sm(chip, kernel, index))
        return NULL;
    if (place->first_round_blocks < kernel->record.blocks_per_sm) {
        place->first_round_blocks++;
        kernel->first_round_blocks++;
        return place->sm;
    }
    struct vacancy *first = &kernel->vacancies.items[kernel->vacancies_filled++], *its = first;
    while (its->sm != index)
        its++;
    memmove(first + 1, first, (size_t)(its - first) * sizeof *first);
    return place->sm;
}

static bool place_block(struct chip *chip, struct kernel *kernel, struct block *block, uint64_t cycle, ww_error *error)
{
    uint32_t index = 0;
    if (chip->placement.module && !ask_for_sm(chip, kernel, block, cycle, &index, error))
        return false;
    struct sm *sm = chip->placement.module ? take_room(chip, kernel, index) : choose_sm(chip, kernel);
    return (sm && sm_assign_block(sm, block, cycle, chip->clusters_started)) || fail_memory(error);
}

/* When there is room for all of the next cluster, or NEVER if that is not known yet. */
static uint64_t room_cycle(const struct chip *chip, const struct kernel *kernel)
{
    const uint64_t earliest = max_u64(chip->cycle, kernel->first_block_cycle), room = first_round_room(chip, kernel);
    if (room >= kernel->next_count)
        return earliest;
    const size_t last = kernel->vacancies_filled + kernel->next_count - room - 1;
    return last < kernel->vacancies.count ? max_u64(earliest, kernel->vacancies.items[last].cycle) : NEVER;
}

bool dispatch_has_room(const struct chip *chip, const struct kernel *kernel)
{
    return kernel->next_count && room_cycle(chip, kernel) != NEVER;
}

bool dispatch_blocks(struct chip *chip, struct kernel *kernel, ww_error *error)
{
    while (kernel->next_count) {
        const bool is_counted = kernel->queued.is_observed;
        if (is_counted && chip->options->most_blocks && chip->blocks_started >= chip->options->most_blocks) {
            kernel->is_partial = true;
            dispatch_drop_blocks(kernel);
            break;
        }
        const double start = fmax((double)room_cycle(chip, kernel), chip->next_block_cycle);
        if (start >= (double)chip->until)
            break;
        chip->next_block_cycle = start + kernel->next_count / chip->model->launch_blocks_per_cycle;
        chip->blocks_started += is_counted ? kernel->next_count : 0;
        chip->clusters_started++;
        for (; kernel->next_count; kernel->next_count--)
            if (!place_block(chip, kernel, kernel->next_blocks[kernel->next_count - 1], (uint64_t)start, error))
                return false;
        if (!read_next_blocks(chip, kernel, error))
            return false;
    }
    return true;
}

static bool add_vacancy(struct kernel *kernel, struct vacancy vacancy)
{
    if (kernel->vacancies_filled > kernel->vacancies.count / 2) {
        kernel->vacancies.count -= kernel->vacancies_filled;
        memmove(kernel->vacancies.items, kernel->vacancies.items + kernel->vacancies_filled,
                kernel->vacancies.count * sizeof vacancy);
        kernel->vacancies_filled = 0;
    }
    if (!array_push(&kernel->vacancies, vacancy))
        return false;
    struct vacancy *at = &kernel->vacancies.items[kernel->vacancies.count - 1];
    for (; at > kernel->vacancies.items + kernel->vacancies_filled && at[-1].cycle > vacancy.cycle; at--)
        at[0] = at[-1];
    *at = vacancy;
    return true;
}

bool dispatch_retire(struct chip *chip, struct kernel *kernel, ww_error *error)
{
    size_t kept = 0;
    bool has_room = true;
    for (size_t i = 0; i < kernel->sms.count; i++) {
        struct sm *sm = kernel->sms.items[i];
        for (uint64_t end; (end = sm_take_ended_block(sm)) != NEVER;)
            if (kernel->next_count)
                has_room &=
                    add_vacancy(kernel, (struct vacancy){end + chip->model->launch_block_latency_cycles, sm->index});
        if (kernel->next_count || !sm_is_empty(sm)) {
            kernel->sms.items[kept++] = sm;
            continue;
        }
        kernel->last_activity = max_u64(kernel->last_activity, sm->last_activity);
        sampling_settle_sm(chip, kernel, sm, chip->until);
        chip->places[sm->index].kernel = NULL;
        chip->free_sms++;
        chip->first_free_turn = 0;
    }
    kernel->sms.count = kept;
    const bool is_done = !kernel->next_count && !kept;
    if (is_done && kernel->last_activity <= chip->until)
        kernel->last_activity = memory_drain(chip->memory, &chip->workers[0].memory, kernel->on_sm.slot,
                                             kernel->last_activity, chip->until);
    kernel->has_ended = is_done && kernel->last_activity <= chip->until;
    return has_room || fail_memory(error);
}
