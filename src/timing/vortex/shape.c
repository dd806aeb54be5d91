/* Derives a machine's shape, by the rules with which Vortex's configuration derives its defaults. */
#include "timing/vortex/shape.h"

#include "base/error.h"
#include "base/numbers.h"

IMPLEMENTS(VORTEX_WORDS, 2);
IMPLEMENTS(VORTEX_WRITE_BACKS, 3);

enum { LANE_BYTES = 4, MOST_DERIVED_LOADS = 32, MOST_DERIVED_BANKS = 16, LINES_PER_KIB = 1024 / VORTEX_LINE_BYTES };

/* What every instruction spends outside its unit. */
static uint32_t pipeline_cycles(const struct ww_model *model)
{
    return model->core_dispatch_cycles + model->core_commit_cycles;
}

static uint32_t cycles_around_local(const struct ww_model *model)
{
    return pipeline_cycles(model) + model->lsu_entry_cycles + LSU_TO_LOCAL + LSU_TO_RESULT;
}

static uint32_t cycles_around_l1(const struct ww_model *model)
{
    return pipeline_cycles(model) + model->lsu_entry_cycles + LSU_TO_COALESCER + COALESCER_TO_L1 + L1_TO_COALESCER +
           COALESCER_TO_LSU + LSU_TO_RESULT;
}

static bool leaves_a_cycle(const char *name, uint32_t latency, uint32_t around, ww_error *error)
{
    return latency > around ||
           fail(error,
                "%s (%u) must be more than the %u cycles that it includes for the pipeline, core.dispatch_cycles and "
                "core.commit_cycles among them",
                name, latency, around);
}

static bool holds_a_set(const char *section, uint32_t size_kib, uint32_t ways, ww_error *error)
{
    return ways <= size_kib * LINES_PER_KIB ||
           fail(error, "%s.size_kib (%u) does not hold one set of %s.ways (%u) lines", section, size_kib, section,
                ways);
}

static bool power_of_two(const char *name, uint32_t value, uint32_t least, ww_error *error)
{
    return (!(value & (value - 1)) && value >= least) ||
           fail(error, "%s (%u) must be a power of two, from %u", name, value, least);
}

bool vortex_check_model(const struct ww_model *model, ww_error *error)
{
#define LATENCY(section, key, around) leaves_a_cycle(#section "." #key, model->section##_##key, around(model), error)
#define SIZE(section) holds_a_set(#section, model->section##_size_kib, model->section##_ways, error)
    return LATENCY(int, latency_cycles, pipeline_cycles) && LATENCY(int, multiply_latency_cycles, pipeline_cycles) &&
           LATENCY(int, divide_latency_cycles, pipeline_cycles) && LATENCY(fp32, latency_cycles, pipeline_cycles) &&
           LATENCY(fp32, move_latency_cycles, pipeline_cycles) &&
           LATENCY(fp32, divide_latency_cycles, pipeline_cycles) && LATENCY(convert, latency_cycles, pipeline_cycles) &&
           LATENCY(sfu, latency_cycles, pipeline_cycles) && LATENCY(shared, latency_cycles, cycles_around_local) &&
           LATENCY(l1, latency_cycles, cycles_around_l1) && SIZE(icache) && SIZE(l1) && SIZE(l2) && SIZE(l3) &&
           (!model->lsu_word_bytes || power_of_two("lsu.word_bytes", model->lsu_word_bytes, LANE_BYTES, error)) &&
           power_of_two("local.interleave_bytes", model->local_interleave_bytes, 1, error) &&
           power_of_two("dram.interleave_bytes", model->dram_interleave_bytes, 1, error) &&
           power_of_two("dram.row_bytes", model->dram_row_bytes, 1, error);
#undef LATENCY
#undef SIZE
}

static uint32_t arbiter_cycles(const struct ww_model *model, uint32_t inputs)
{
    return inputs > model->caches_free_arbiter_inputs;
}

static void shape_units(struct shape *shape, const struct ww_model *model)
{
    const uint32_t collectors = shape->warps / shape->slots / model->core_warps_per_collector;
    shape->dispatch_cycles = model->core_dispatch_cycles + (collectors > 1) + arbiter_cycles(model, collectors);

    uint32_t *cycles = shape->unit_cycles;
    for (size_t kind = 0; kind < VORTEX_KIND_COUNT; kind++)
        cycles[kind] = model->sfu_latency_cycles;
    cycles[VORTEX_INTEGER] = cycles[VORTEX_BRANCH] = model->int_latency_cycles;
    cycles[VORTEX_MULTIPLY] = model->int_multiply_latency_cycles;
    cycles[VORTEX_DIVIDE] = model->int_divide_latency_cycles;
    cycles[VORTEX_FLOAT_MOVE] = model->fp32_move_latency_cycles;
    cycles[VORTEX_FLOAT_ADD] = cycles[VORTEX_FLOAT_MULTIPLY] = cycles[VORTEX_FLOAT_MULTIPLY_ADD] =
        model->fp32_latency_cycles;
    cycles[VORTEX_FLOAT_DIVIDE] = model->fp32_divide_latency_cycles;
    cycles[VORTEX_FLOAT_CONVERT] = model->convert_latency_cycles;
    for (size_t kind = 0; kind < VORTEX_KIND_COUNT; kind++)
        cycles[kind] -= pipeline_cycles(model);
}

static void shape_lsu(struct shape *shape, const struct ww_model *model)
{
    const uint32_t thread_bits = 32 - (uint32_t)__builtin_clz(2 * shape->threads - 1) - 1;
    const uint32_t wide_bytes = min_u32(LANE_BYTES << thread_bits, VORTEX_LINE_BYTES);
    const uint32_t derived_bytes =
        model->lsu_words == WORDS_WIDE ? wide_bytes : (uint32_t)LANE_BYTES << (thread_bits + 1) / 2;
    shape->word_bytes = model->lsu_word_bytes ? model->lsu_word_bytes : derived_bytes;
    shape->group_lanes = shape->word_bytes / LANE_BYTES;
    shape->pending_loads = max_u32(model->lsu_pending_loads,
                                   min_u32(model->lsu_pending_loads_per_warp * shape->warps, MOST_DERIVED_LOADS));
    shape->pending_requests = max_u32(shape->pending_loads, wide_bytes / LANE_BYTES) *
                              (uint32_t)divide_up(shape->threads, shape->group_lanes);
    shape->local_banks = interleave_over(model->local_banks ? model->local_banks : shape->threads, INDEXING_LINEAR);
    shape->local_cycles = model->shared_latency_cycles - cycles_around_local(model);
}

/* A level as the model gives it. `clients` is what stands before one cache: cores, sockets or clusters. */
struct level_keys {
    bool present;
    uint32_t cores, clients, ports, size_kib, ways, banks, replacement, miss_registers, hit_cycles, write_back;
    bool is_last;
};

static struct level_shape shape_level(const struct ww_model *model, uint32_t all_cores, struct level_keys keys)
{
    const uint32_t caches = (uint32_t)divide_up(all_cores, keys.cores);
    const uint32_t sets = keys.size_kib * LINES_PER_KIB / keys.ways;
    return (struct level_shape){
        .present = keys.present,
        .writes_back = keys.write_back == WRITE_BACK_ALWAYS ||
                       (keys.write_back == WRITE_BACK_ALONE && keys.is_last && caches == 1),
        .cores = keys.cores,
        .caches = caches,
        .ports = keys.ports,
        .banks = keys.banks,
        .sets = sets,
        .ways = keys.ways,
        .replacement = keys.replacement,
        .miss_registers = keys.miss_registers,
        .hit_cycles = keys.hit_cycles,
        .clear_cycles = sets / keys.banks * (model->caches_clears_by_set ? 1 : keys.ways),
        .entry_cycles = arbiter_cycles(model, keys.clients),
        .exit_cycles = arbiter_cycles(model, 2) + arbiter_cycles(model, keys.banks),
    };
}

static uint32_t banks_for(uint32_t given, uint32_t clients)
{
    return given ? given : min_u32(clients, MOST_DERIVED_BANKS);
}

static void shape_first_level(struct shape *shape, const struct ww_model *model, uint32_t socket_cores)
{
    const uint32_t ports = (uint32_t)divide_up(shape->threads, shape->group_lanes);
    const struct level_keys code = {
        .present = true,
        .cores = socket_cores,
        .clients = socket_cores,
        .ports = 1,
        .size_kib = model->icache_size_kib,
        .ways = model->icache_ways,
        .banks = model->icache_banks,
        .replacement = model->l1_replacement,
        .miss_registers = model->icache_miss_registers ? model->icache_miss_registers : shape->warps,
        .hit_cycles = model->icache_latency_cycles - PICK_TO_ICACHE - ICACHE_TO_DECODE,
    };
    const struct level_keys data = {
        .present = true,
        .cores = socket_cores,
        .clients = socket_cores,
        .ports = ports,
        .size_kib = model->l1_size_kib,
        .ways = model->l1_ways,
        .banks = banks_for(model->l1_banks, ports),
        .replacement = model->l1_replacement,
        .miss_registers = model->l1_miss_registers,
        .hit_cycles = model->l1_latency_cycles - cycles_around_l1(model),
        .write_back = model->l1_write_back,
        .is_last = !model->l2_enabled && !model->l3_enabled,
    };
    shape->levels[LEVEL_ICACHE] = shape_level(model, shape->cores, code);
    shape->levels[LEVEL_L1] = shape_level(model, shape->cores, data);
    if (model->caches_crossbars)
        shape->levels[LEVEL_L1].entry_cycles += arbiter_cycles(model, ports);
}

static void shape_outer_levels(struct shape *shape, const struct ww_model *model, const struct launch *launch)
{
    const uint32_t sockets = (uint32_t)divide_up(launch->cluster_cores, launch->socket_cores);
    const uint32_t clusters = (uint32_t)divide_up(shape->cores, launch->cluster_cores);
    const struct level_keys l2 = {
        .present = model->l2_enabled,
        .cores = launch->cluster_cores,
        .clients = sockets,
        .ports = model->caches_crossbars ? sockets : 2,
        .size_kib = model->l2_size_kib,
        .ways = model->l2_ways,
        .banks = banks_for(model->l2_banks, sockets),
        .replacement = model->l2_replacement,
        .miss_registers = model->l2_miss_registers,
        .hit_cycles = model->l2_latency_cycles,
        .write_back = model->l2_write_back,
        .is_last = !model->l3_enabled,
    };
    const struct level_keys l3 = {
        .present = model->l3_enabled,
        .cores = shape->cores,
        .clients = clusters,
        .ports = clusters,
        .size_kib = model->l3_size_kib,
        .ways = model->l3_ways,
        .banks = banks_for(model->l3_banks, clusters),
        .replacement = model->l2_replacement,
        .miss_registers = model->l3_miss_registers,
        .hit_cycles = model->l3_latency_cycles,
        .write_back = model->l3_write_back,
        .is_last = true,
    };
    shape->levels[LEVEL_L2] = shape_level(model, shape->cores, l2);
    shape->levels[LEVEL_L3] = shape_level(model, shape->cores, l3);
    /* Code and data meet at an arbiter, unless each has a port of L2. */
    if (model->caches_crossbars || !model->l2_enabled)
        shape->levels[LEVEL_L2].entry_cycles += arbiter_cycles(model, 2);
}

struct shape vortex_shape(const struct ww_model *model, const struct launch *launch)
{
    const uint32_t warps = launch->block.x / launch->warp_lanes;
    struct shape shape = {.cores = launch->grid.x,
                          .warps = warps,
                          .threads = launch->warp_lanes,
                          .slots = max_u32(warps / model->core_warps_per_slot, 1)};
    shape.all_threads = UINT32_MAX >> (WARP_LANES - shape.threads);
    shape_units(&shape, model);
    shape_lsu(&shape, model);
    shape_first_level(&shape, model, launch->socket_cores);
    shape_outer_levels(&shape, model, launch);
    return shape;
}
