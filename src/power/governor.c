/* After each control period, chooses the highest clock at which that period's work would stay under the limit. */
#include "power/governor.h"

#include "base/error.h"
#include "power/curve.h"
#include <math.h>

static double period_s(const struct governor *governor)
{
    return governor->model->power_limit_period_ms / 1e3;
}

/* The work is taken to need as many cycles at any clock. Work that waits for DRAM needs fewer at a lower one, and so
 * draws more than this says; the next period then lowers the clock further. */
static bool stays_under_limit(const struct governor *governor, const struct work_done *work, double mhz)
{
    struct price_list prices;
    ww_error reported_by_the_run;
    return !price_list_make(&prices, governor->energies, governor->model, &governor->chip, mhz, &reported_by_the_run) ||
           price_counters(&prices, &work->counters, NULL).total_j * mhz * 1e6 / (double)work->cycles <=
               governor->model->power_limit_w;
}

/* The start of the curve or, without one, a single step. */
static double lowest_mhz(const struct ww_model *model)
{
    struct curve curve;
    ww_error reported_by_the_run;
    const bool has_curve = curve_parse(&curve, model->power_curve, &reported_by_the_run) && curve.count;
    return fmin(has_curve ? curve.points[0].mhz : model->power_step_mhz, model->clock_core_mhz);
}

/* Bisects the steps down from the model's clock. */
static double sustainable_mhz(const struct governor *governor, const struct work_done *work)
{
    const double top = governor->model->clock_core_mhz, step = governor->model->power_step_mhz;
    if (stays_under_limit(governor, work, top))
        return top;
    const double lowest = lowest_mhz(governor->model);
    uint32_t too_few = 0, enough = (uint32_t)ceil((top - lowest) / step);
    while (too_few + 1 < enough) {
        const uint32_t middle = (too_few + enough) / 2;
        *(stays_under_limit(governor, work, top - middle * step) ? &enough : &too_few) = middle;
    }
    return fmax(top - enough * step, lowest);
}

static void add_sample(struct work_done *work, const struct sample_record *sample, double clock_mhz)
{
    for (size_t i = 0; i < sample->share_count; i++)
        counters_add(&work->counters, &sample->shares[i].counters);
    work->cycles += sample->cycles;
    work->seconds += (double)sample->cycles / (clock_mhz * 1e6);
}

void governor_observe(struct governor *governor, const struct sample_record *sample, double clock_mhz)
{
    if (governor->model->power_limit_w == 0)
        return;
    governor->left_clock |= clock_mhz != governor->model->clock_core_mhz;
    add_sample(&governor->launch, sample, clock_mhz);
    add_sample(&governor->period, sample, clock_mhz);
    if (governor->period.seconds < period_s(governor))
        return;
    governor->wanted_mhz = sustainable_mhz(governor, &governor->period);
    governor->passed_limit |= !stays_under_limit(governor, &governor->period, governor->model->clock_core_mhz);
    governor->period = (struct work_done){0};
}

/* One step too slow is left as it is, so that two neighbouring steps do not take turns. */
void governor_end_launch(struct governor *governor)
{
    if (governor->launch.seconds >= period_s(governor)) {
        const double mhz = sustainable_mhz(governor, &governor->launch);
        const bool is_off =
            mhz < governor->launch_mhz || mhz > governor->launch_mhz + 1.5 * governor->model->power_step_mhz;
        governor->needs_replay |= is_off;
        if (array_extend(&governor->long_launches->mhz, governor->launch_index + 1))
            governor->long_launches->mhz.items[governor->launch_index] = is_off ? mhz : governor->launch_mhz;
        else
            governor->lacks_memory = true;
    }
    governor->launch = (struct work_done){0};
}

double governor_choose_mhz(void *context, size_t launch_index)
{
    struct governor *governor = context;
    governor_end_launch(governor);
    const struct long_launches *known = governor->long_launches;
    double mhz = launch_index < known->mhz.count ? known->mhz.items[launch_index] : 0;
    if (mhz == 0)
        mhz = governor->wanted_mhz > 0 ? governor->wanted_mhz : governor->model->clock_core_mhz;
    if (governor->slowest_mhz == 0 || mhz < governor->slowest_mhz)
        governor->slowest_mhz = mhz;
    governor->launch_index = launch_index;
    return governor->launch_mhz = mhz;
}

void governor_warn_of_excess(const struct governor *governor, const ww_listener *listener)
{
    const struct ww_model *model = governor->model;
    if (governor->left_clock)
        return;
    if (governor->passed_limit)
        notify_warning(listener,
                       "the run stays above the board's limit of %g W for %g ms or more, where a board would slow "
                       "down; its clock was not changed",
                       model->power_limit_w, model->power_limit_period_ms);
    else if (governor->wanted_mhz == 0 && governor->period.cycles &&
             !stays_under_limit(governor, &governor->period, model->clock_core_mhz))
        notify_warning(listener,
                       "the run draws more than the board's limit of %g W, but ends before the board would react; "
                       "kept up, it would slow to about %g MHz",
                       model->power_limit_w, sustainable_mhz(governor, &governor->period));
}

void governor_warn_of_slowing(const struct governor *governor, const ww_listener *listener)
{
    const struct ww_model *model = governor->model;
    if (governor->left_clock)
        notify_warning(listener, "the board slowed to %g MHz%s for its limit of %g W; power.limit_w=0 lifts the limit",
                       governor->slowest_mhz, governor->slowest_mhz == lowest_mhz(model) ? ", its lowest clock," : "",
                       model->power_limit_w);
}
