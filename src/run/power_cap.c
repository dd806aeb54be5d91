/* Bisects the voltage-frequency curve for every kernel at once, with one replay for each step. */
#include "run/power_cap.h"

#include "base/array.h"
#include "base/error.h"
#include "power/curve.h"
#include "power/price.h"
#include <math.h>

struct capped_kernel {
    bool was_seen;
    double energy_j, seconds; /* in the latest replay */
    uint32_t tried;           /* the step of the clock that it ran at */
    uint32_t fitting, over;   /* steps below `fitting` stay under the cap, and those from `over` on do not */
};

struct search {
    const struct ww_model *model;
    const struct energies *energies;
    double lowest_mhz, highest_mhz;
    uint32_t steps; /* clocks to choose from */
    double cap_w;
    const ww_listener *listener;
    bool was_stopped;
    struct chip_record chip;
    struct price_list prices;
    ARRAY(struct capped_kernel) kernels; /* by id less one */
};

/* Steps are counted up from the lowest clock, and measured down from the highest. */
static double clock_at(const struct search *search, uint32_t step)
{
    return fmax(search->highest_mhz - (search->steps - 1 - step) * search->model->power_step_mhz, search->lowest_mhz);
}

static bool on_chip(void *context, const struct chip_record *chip, ww_error *error)
{
    (void)error;
    ((struct search *)context)->chip = *chip;
    return true;
}

static bool on_sample(void *context, const struct sample_record *sample, ww_error *error)
{
    struct search *search = context;
    if (sample->clock_mhz != search->prices.point.clock_mhz &&
        !price_list_make(&search->prices, search->energies, search->model, &search->chip, sample->clock_mhz, error))
        return false;
    power_derive_sample(sample, &search->chip);
    for (const struct sample_share *share = sample->shares; share < sample->shares + sample->share_count; share++) {
        if (!array_extend(&search->kernels, share->kernel_id))
            return fail_memory(error);
        struct capped_kernel *kernel = &search->kernels.items[share->kernel_id - 1];
        if (!kernel->was_seen)
            *kernel = (struct capped_kernel){true, .tried = search->steps - 1, .over = search->steps};
        kernel->energy_j += price_counters(&search->prices, &share->counters, NULL).total_j;
        kernel->seconds += (double)sample->cycles / (sample->clock_mhz * 1e6);
    }
    return true;
}

static bool on_progress(void *context, double done)
{
    struct search *search = context;
    search->was_stopped |= !notify_progress(search->listener, done);
    return !search->was_stopped;
}

/* A kernel that has not been counted yet runs at the top of the curve. */
static double choose_mhz(void *context, size_t launch_index)
{
    const struct search *search = context;
    const bool was_seen = launch_index < search->kernels.count && search->kernels.items[launch_index].was_seen;
    return was_seen ? clock_at(search, search->kernels.items[launch_index].tried) : search->highest_mhz;
}

static bool replay(struct search *search, struct trace *trace, struct timing_options options, ww_error *error)
{
    const ww_listener without_warnings = {.context = search, .progress = on_progress}; /* the kept replay warns */
    const struct observer observer = {.context = search, .chip = on_chip, .sample = on_sample};
    options.listener = &without_warnings;
    options.sample_units = false;
    options.log_until_cycle = 0;
    struct timing_result result;
    return timing_replay(trace, search->model, &options, &observer, &result, error) &&
           (!search->was_stopped ||
            fail_stopped(error, "stopped while the clocks were being chosen; nothing was stored"));
}

/* Chooses the kernel's next step, and is true if that is the one just tried. A kernel's power depends a little on the
 * clocks of those before it, so a step that once fitted may have to be given up. */
static bool narrow(struct capped_kernel *kernel, double cap_w)
{
    const uint32_t tried = kernel->tried;
    if (kernel->energy_j > cap_w * kernel->seconds) {
        kernel->over = tried;
        kernel->fitting = kernel->fitting < tried ? kernel->fitting : tried;
    } else if (kernel->fitting <= tried) {
        kernel->fitting = tried + 1;
    }
    if (kernel->fitting < kernel->over)
        kernel->tried = (kernel->fitting + kernel->over) / 2;
    else
        kernel->tried = kernel->over ? kernel->over - 1 : 0;
    kernel->energy_j = kernel->seconds = 0;
    return kernel->tried == tried;
}

static bool run_search(struct search *search, struct trace *trace, const struct timing_options *options,
                       ww_error *error)
{
    for (bool is_settled = false; !is_settled;) {
        if (!replay(search, trace, *options, error))
            return false;
        is_settled = true;
        for (size_t i = 0; i < search->kernels.count; i++)
            if (search->kernels.items[i].was_seen)
                is_settled &= narrow(&search->kernels.items[i], search->cap_w);
    }
    return true;
}

static void warn_of_kernels_over(const struct search *search)
{
    size_t count = 0, first = 0;
    for (size_t i = 0; i < search->kernels.count; i++)
        if (search->kernels.items[i].was_seen && search->kernels.items[i].over == 0 && count++ == 0)
            first = i + 1;
    if (count)
        notify_warning(search->listener,
                       "even at the curve's lowest clock, %g MHz, the cap of %g W is passed by kernel %zu%s",
                       search->lowest_mhz, search->cap_w, first, count > 1 ? " and by later ones" : "");
}

static bool find_steps(struct search *search, ww_error *error)
{
    const struct ww_model *model = search->model;
    struct curve curve;
    if (model->model_machine != MACHINE_NVIDIA)
        return fail(error, "a power cap needs an NVIDIA model");
    if (model->gpu_concurrent_kernels > 1)
        return fail(error, "a power cap gives each kernel its own clock, so it needs gpu.concurrent_kernels=1");
    if (!curve_parse(&curve, model->power_curve, error))
        return false;
    if (!curve.count)
        return fail(error, "a power cap needs clocks to choose from; set power.curve to MHZ:VOLTS pairs");
    search->lowest_mhz = curve.points[0].mhz;
    search->highest_mhz = curve.points[curve.count - 1].mhz;
    search->steps = (uint32_t)ceil((search->highest_mhz - search->lowest_mhz) / model->power_step_mhz) + 1;
    return true;
}

bool power_cap_replay(struct trace *trace, const struct ww_model *model, const struct energies *energies, double cap_w,
                      struct timing_options options, const struct observer *observer, struct timing_result *result,
                      ww_error *error)
{
    struct search search = {.model = model, .energies = energies, .cap_w = cap_w, .listener = options.listener};
    options.choose_mhz = choose_mhz;
    options.clock_context = &search;
    bool replayed = find_steps(&search, error) && run_search(&search, trace, &options, error);
    if (replayed) {
        warn_of_kernels_over(&search);
        replayed = timing_replay(trace, model, &options, observer, result, error);
    }
    array_free(&search.kernels);
    return replayed;
}
