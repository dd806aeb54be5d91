/* Which reliefs of the machine to try: those of a unit that is busy, or whose results warps wait for. */
#include "advise/trials.h"

#include "base/error.h"
#include "base/escape.h"
#include "base/numbers.h"
#include "model/reliefs.h"
#include "power/curve.h"
#include <math.h>

enum { CLOCKS_TRIED = 5 };

/* Work comes in bursts, so a unit may hold a kernel back though its mean load is far from its peak. */
static const double least_load = 0.15, least_stall_share = 0.05;

struct evidence {
    const char *relief;
    bool is_plausible;
};

static bool stalls_on(const struct kernel_outcome *kernel, uint64_t slots)
{
    uint64_t all = kernel->counters.warp_insts;
    for (unsigned counter = COUNTER_stall_fetch; counter <= COUNTER_stall_dram; counter++)
        all += kernel->counters.at[counter];
    return (double)slots > least_stall_share * (double)all;
}

static bool is_busy(uint64_t work, double per_cycle, uint64_t cycles)
{
    return (double)work > least_load * per_cycle * (double)cycles;
}

static bool is_listed(const struct relief *relief, const struct evidence *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i].is_plausible && relief_named(list[i].relief) == relief)
            return true;
    return false;
}

static bool memory_suggests(const struct relief *relief, const struct ww_model *model,
                            const struct kernel_outcome *kernel)
{
    const union counters *c = &kernel->counters;
    const uint64_t cycles = kernel->execution_cycles, sectors = c->l2_read_hits + c->l2_read_merges +
                                                                c->l2_read_misses + c->l2_write_hits +
                                                                c->l2_write_merges + c->l2_write_misses;
    const double l2_bytes = model->l2_bytes_per_cycle * model->l2_slices_per_channel * model->dram_channels;
    const bool waits_for_dram = stalls_on(kernel, c->stall_dram);
    const bool waits_beyond_l1 = stalls_on(kernel, c->stall_l2 + c->stall_dram);
    const bool is_dram_busy = is_busy(c->dram_busy_cycles, model->dram_channels, cycles);
    const struct evidence list[] = {
        {"dram-bandwidth", is_dram_busy},
        {"dram-latency", waits_for_dram},
        {"l2-bandwidth", is_busy(32 * sectors, l2_bytes, cycles) || c->crossbar_stalls > c->load_l2_cycles},
        {"l2-latency", waits_beyond_l1},
        {"l2-size", waits_for_dram || is_dram_busy},
        {"crossbar-bandwidth", is_busy(c->crossbar_flits, 1, c->active_sm_cycles)},
        {"l1-bandwidth", is_busy(c->l1_sectors, 4, c->active_sm_cycles) || stalls_on(kernel, c->stall_memory_pipe)},
        {"l1-latency", stalls_on(kernel, c->stall_l1)},
        {"l1-size", waits_beyond_l1 && c->l1_read_misses > c->l2_read_misses},
        {"mshrs", stalls_on(kernel, c->stall_memory_pipe)},
    };
    return is_listed(relief, list, COUNT_OF(list));
}

static bool sm_suggests(const struct relief *relief, const struct ww_model *model, const struct kernel_outcome *kernel)
{
    const union counters *c = &kernel->counters;
    const uint64_t cycles = c->active_sm_cycles, sfu_lanes = c->sqrt_lanes + c->log_lanes + c->sin_lanes + c->exp_lanes;
    const bool has_lanes = model->model_machine == MACHINE_NVIDIA;
    const struct evidence list[] = {
        {"icache-size", stalls_on(kernel, c->stall_fetch) && is_busy(100 * c->icache_misses, 1, c->icache_hits)},
        {"shared-bandwidth", c->shared_bank_conflicts && (is_busy(c->shared_passes, 1, cycles) ||
                                                          stalls_on(kernel, c->stall_shared + c->stall_pipe))},
        {"shared-latency", stalls_on(kernel, c->stall_shared)},
        {"int-pipe", is_busy(c->int_lanes + c->int_mul_lanes, model->int_lanes, cycles)},
        {"int-latency", stalls_on(kernel, c->stall_int)},
        {"fp32-pipe", is_busy(c->fp_lanes + c->fp_mul_lanes, has_lanes ? model->fp32_lanes : 1, cycles)},
        {"fp32-latency", stalls_on(kernel, c->stall_fp)},
        {"fp64-pipe", is_busy(c->dp_lanes + c->dp_mul_lanes, model->fp64_lanes, cycles)},
        {"fp64-latency", stalls_on(kernel, c->stall_fp64)},
        {"sfu-pipe", is_busy(sfu_lanes, model->sfu_lanes, cycles) || stalls_on(kernel, c->stall_sfu)},
        {"sfu-latency", stalls_on(kernel, c->stall_sfu)},
        {"tensor-pipe", c->tensor_flops > 0},
        {"tensor-latency", stalls_on(kernel, c->stall_tensor)},
        {"texture-pipe", is_busy(c->texture_lanes, model->texture_lanes, cycles)},
    };
    return is_listed(relief, list, COUNT_OF(list));
}

static bool is_worth_trying(const struct plan *plan, const struct relief *relief)
{
    bool is_plausible = false;
    for (size_t code = 1; code < plan->plain->kernels.count && !is_plausible; code++) {
        const struct kernel_outcome *kernel = &plan->plain->kernels.items[code];
        is_plausible = memory_suggests(relief, plan->model, kernel) || sm_suggests(relief, plan->model, kernel);
    }
    struct ww_model relieved = *plan->model;
    ww_error cause;
    return is_plausible && model_relieve(&relieved, relief->name, &cause) && model_check(&relieved, &cause);
}

/* A program of one kernel needs no trial of its own. */
static bool try_on_every_kernel(struct plan *plan, struct trial trial)
{
    const size_t codes = plan->plain->kernels.count;
    trial.is_to_machine = true;
    trial.pc = trial.source_line = ANY_PLACE;
    trial.replay = (uint32_t)plan->replays.count;
    for (trial.code_id = codes > 2 ? WHOLE_PROGRAM : 1; trial.code_id < codes; trial.code_id++)
        if (!array_push(&plan->trials, trial))
            return false;
    return array_extend(&plan->replays, (size_t)trial.replay + 1);
}

static bool try_clock(struct plan *plan, double mhz)
{
    struct trial trial = {.change = "clock"};
    char number[REAL_TEXT_BYTES];
    format_real(number, mhz, 0);
    snprintf(trial.description, sizeof trial.description, "a core clock of %s MHz", number);
    snprintf(trial.option, sizeof trial.option, "clock=%s", number);
    return try_on_every_kernel(plan, trial);
}

bool plan_machine_trials(struct plan *plan, ww_error *error)
{
    for (const struct relief *relief = reliefs; relief->description; relief++) {
        struct trial trial = {.change = relief->name};
        snprintf(trial.description, sizeof trial.description, "%s", relief->description);
        snprintf(trial.option, sizeof trial.option, "%s", relief->name);
        if (is_worth_trying(plan, relief) && !try_on_every_kernel(plan, trial))
            return fail_memory(error);
    }
    struct curve curve;
    if (!curve_parse(&curve, plan->model->power_curve, error))
        return false;
    for (int step = 0; step < CLOCKS_TRIED && curve.count > 1; step++) {
        const double lowest = curve.points[0].mhz, highest = curve.points[curve.count - 1].mhz;
        const double from = fmax(lowest, highest / 2); /* below that, the voltage has little further to fall */
        if (!try_clock(plan, round(from + (highest - from) * step / (CLOCKS_TRIED - 1))))
            return fail_memory(error);
    }
    return true;
}
