/* An observer that sums and prices what a replay counts, by code. Kernels run in turn, so one is current. */
#include "advise/outcome.h"

#include "base/error.h"
#include "base/numbers.h"
#include "power/activity.h"
#include "power/price.h"

struct watch {
    const struct replay_plan *plan;
    struct outcome *outcome;
    struct price_list prices;
    struct kernel_record current;
    struct cost regions;
    union counters region_counters;
};

static bool on_chip(void *context, const struct chip_record *chip, ww_error *error)
{
    struct watch *watch = context;
    watch->outcome->chip = *chip;
    return price_list_make(&watch->prices, watch->plan->energies, watch->plan->model, chip,
                           watch->plan->model->clock_core_mhz, error);
}

static bool on_kernel_start(void *context, const struct kernel_record *record, ww_error *error)
{
    struct watch *watch = context;
    if (!array_extend(&watch->outcome->kernels, (size_t)record->code_id + 1))
        return fail_memory(error);
    struct kernel_outcome *kernel = &watch->outcome->kernels.items[record->code_id];
    if (!kernel->launches++)
        kernel->first = *record;
    const uint64_t threads = (uint64_t)record->block[0] * record->block[1] * record->block[2];
    kernel->warps += (uint64_t)record->grid[0] * record->grid[1] * record->grid[2] *
                     divide_up(threads, watch->outcome->chip.warp_lanes);
    watch->current = *record;
    return true;
}

static struct kernel_outcome *current_kernel(const struct watch *watch)
{
    return &watch->outcome->kernels.items[watch->current.code_id];
}

static bool on_sample(void *context, const struct sample_record *sample, ww_error *error)
{
    (void)error;
    const struct watch *watch = context;
    power_derive_sample(sample, &watch->outcome->chip);
    for (size_t i = 0; i < sample->share_count; i++)
        counters_add(&current_kernel(watch)->counters, &sample->shares[i].counters);
    return true;
}

static double seconds_of(const struct watch *watch, uint64_t cycles)
{
    return (double)cycles / (1e6 * watch->plan->model->clock_core_mhz);
}

static bool on_kernel_end(void *context, const struct kernel_end_record *end, ww_error *error)
{
    (void)error;
    const struct watch *watch = context;
    struct kernel_outcome *kernel = current_kernel(watch);
    kernel->execution_cycles += end->cycles - min_u64(watch->current.launch_cycles, end->cycles);
    kernel->cost.seconds += seconds_of(watch, end->cycles);
    return true;
}

static bool on_region(void *context, const struct region_record *region, ww_error *error)
{
    (void)error;
    struct watch *watch = context;
    if (region->sm == REGION_WHOLE_CHIP) {
        watch->regions.seconds += seconds_of(watch, region->cycles);
        counters_add(&watch->region_counters, region->counters);
    }
    return true;
}

static bool on_instruction(void *context, const struct instruction_record *record, ww_error *error)
{
    const struct outcome *outcome = ((struct watch *)context)->outcome;
    struct kernel_outcome *kernel = &outcome->kernels.items[record->code_id];
    const union counters *counters = record->counters;
    if (!array_extend(&kernel->instructions, (size_t)record->index + 1))
        return fail_memory(error);
    kernel->instructions.items[record->index] = (struct profiled_instruction){
        .opcode = record->opcode,
        .pc = record->pc,
        .source_line = record->source_line,
        .executions = counters->warp_insts,
        .lanes = counters->thread_insts,
        .sectors = counters->l1_sectors,
        .l1_misses = counters->l1_read_misses,
        .bank_conflicts = counters->shared_bank_conflicts,
    };
    for (unsigned counter = COUNTER_stall_fetch; counter <= COUNTER_stall_dram; counter++)
        kernel->stall_cycles += counters->at[counter];
    return true;
}

static bool on_wait(void *context, const struct wait_record *record, ww_error *error)
{
    (void)error;
    const struct kernel_outcome *kernel = &((struct watch *)context)->outcome->kernels.items[record->code_id];
    if (record->waited_index < kernel->instructions.count)
        kernel->instructions.items[record->waited_index].waited_cycles += record->cycles;
    return true;
}

static void add_up(const struct watch *watch)
{
    struct kernel_outcome *program = watch->outcome->kernels.items;
    for (struct kernel_outcome *kernel = program + 1; kernel < program + watch->outcome->kernels.count; kernel++) {
        kernel->cost.execution_seconds = seconds_of(watch, kernel->execution_cycles);
        if (watch->regions.seconds > 0) { /* a PULP trace has one kernel */
            kernel->cost.seconds = kernel->cost.execution_seconds = watch->regions.seconds;
            kernel->counters = watch->region_counters;
        }
        kernel->cost.energy_j = price_counters(&watch->prices, &kernel->counters, NULL).total_j;
        program->launches += kernel->launches;
        program->cost.seconds += kernel->cost.seconds;
        program->cost.execution_seconds += kernel->cost.execution_seconds;
        program->cost.energy_j += kernel->cost.energy_j;
    }
}

bool outcome_of(struct trace *trace, const struct replay_plan *plan, struct outcome *outcome, ww_error *error)
{
    struct watch watch = {.plan = plan, .outcome = outcome};
    const struct observer observer = {.context = &watch,
                                      .chip = on_chip,
                                      .kernel_start = on_kernel_start,
                                      .sample = on_sample,
                                      .kernel_end = on_kernel_end,
                                      .instruction = plan->profiles ? on_instruction : NULL,
                                      .wait = plan->profiles ? on_wait : NULL,
                                      .region = on_region};
    struct timing_result result;
    if (!array_extend(&outcome->kernels, 1))
        return fail_memory(error);
    if (!timing_replay(trace, plan->model, &plan->options, &observer, &result, error))
        return false;
    add_up(&watch);
    return true;
}

void outcome_free(struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->kernels.count; i++)
        array_free(&outcome->kernels.items[i].instructions);
    array_free(&outcome->kernels);
}
