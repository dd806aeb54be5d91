/* Turns a set of energies into a flat list of terms, and prices counters with it. */
#include "power/price.h"

#include "base/asset.h"
#include "model/derived.h"
#include "power/curve.h"
#include <math.h>
#include <string.h>

struct operating_point operating_point_of(const struct ww_model *model, double sms, double clock_mhz, double voltage)
{
    struct operating_point point = {clock_mhz, voltage, model->power_activity, model_sizes(model)};
    point.sizes.at[SIZE_SMS] = sms;
    return point;
}

double energy_joules(const struct energies *energies, const struct energy *energy, const struct operating_point *point)
{
    const double value = energy->value * pow(point->voltage / energies->voltage, energy->voltage_exponent) *
                         energy_size_factor(energies, energy, &point->sizes) *
                         (1 + energy->data_share * (point->activity - 1));
    if (energy->kind == ENERGY_EVENT)
        return value;
    return value / (point->clock_mhz * 1e6) / (energy->kind == ENERGY_CHIP_POWER ? point->sizes.at[SIZE_SMS] : 1);
}

/* The built-in model that this one was made from, if there is one. */
static bool load_shipped(const struct ww_model *model, struct ww_model *shipped)
{
    ww_error unused;
    return asset_find("models/%s.ini", model->model_name) && model_load(shipped, model->model_name, &unused);
}

static bool differ_in_size(const struct ww_model *a, const struct ww_model *b)
{
    const struct sizes of_a = model_sizes(a), of_b = model_sizes(b);
    for (enum size size = 0; size < SIZE_COUNT; size++)
        if (of_a.at[size] != of_b.at[size])
            return true;
    return false;
}

/* Whether a built-in model has been changed in a way that its energies follow. */
static bool is_altered(const struct ww_model *model)
{
    struct ww_model shipped;
    return load_shipped(model, &shipped) &&
           (differ_in_size(model, &shipped) || model->sm_clock_gated_lanes != shipped.sm_clock_gated_lanes ||
            model->power_activity != shipped.power_activity || strcmp(model->power_curve, shipped.power_curve) != 0 ||
            model_dram_bytes_per_s(model) != model_dram_bytes_per_s(&shipped));
}

void energies_warn_of_what_they_ignore(const struct energies *energies, const struct ww_model *model,
                                       const ww_listener *listener)
{
    bool follows_size = false, follows_data = false;
    for (const struct energy *energy = energies->items; energy < energies->items + energies->count; energy++) {
        follows_size |= energy->size_exponent > 0;
        follows_data |= energy->data_share > 0;
    }
    struct ww_model shipped;
    if (!follows_size && strcmp(energies->model, model->model_name) == 0 && load_shipped(model, &shipped) &&
        differ_in_size(model, &shipped))
        notify_warning(listener,
                       "these energies are of %s as it is built, and do not follow the sizes that were changed; see "
                       "grows_with in docs/power.md",
                       model->model_name);
    if (!follows_data && model->power_activity != 1)
        notify_warning(listener, "power.activity changes nothing, since these energies have no data_share");
}

/* Measurements at any clock are at the curve's voltage, unless the set is stated at theirs. */
static enum standing standing_at(const struct energies *energies, const struct ww_model *model,
                                 const struct operating_point *point, bool is_on_curve)
{
    if (energies->standing != STANDING_VALIDATED)
        return energies->standing;
    const bool as_measured =
        (energies->clock_mhz == 0 || fabs(point->clock_mhz / energies->clock_mhz - 1) < 0.03) &&
        (is_on_curve || fabs(point->voltage / energies->voltage - 1) < 0.03) &&
        (!*energies->model || (strcmp(energies->model, model->model_name) == 0 && !is_altered(model)));
    return as_measured ? STANDING_VALIDATED : STANDING_EXTRAPOLATED;
}

/* Adds to the term's twin, if there is one from `first` on. */
static void add_term(struct price_list *list, uint32_t first, struct price_term term)
{
    for (uint32_t i = first; i < list->count; i++)
        if (list->terms[i].counter == term.counter && list->terms[i].dynamic == term.dynamic) {
            list->terms[i].joules += term.joules;
            return;
        }
    list->terms[list->count++] = term;
}

static void add_component(struct price_list *list, const struct energies *energies, uint32_t component,
                          enum machine machine)
{
    const uint32_t first = list->count;
    for (const struct energy *energy = energies->items; energy < energies->items + energies->count; energy++) {
        if (energy->component != component || energy->value == 0)
            continue;
        const enum counter counter = input_counter(energy->input, machine);
        const double joules = energy_joules(energies, energy, &list->point);
        const bool is_event = energy->kind == ENERGY_EVENT;
        if (counter != COUNTER_NONE)
            add_term(list, first, (struct price_term){component, counter, joules, is_event});
        /* How often the tracer saw a loop poll is no property of the program, so those repeats cost nothing. */
        if (counter == COUNTER_warp_insts && machine == MACHINE_NVIDIA)
            add_term(list, first, (struct price_term){component, COUNTER_skipped_insts, -joules, is_event});
    }
    if (list->count == first)
        add_term(list, first, (struct price_term){component, COUNTER_warp_insts, 0, true});
}

bool price_list_for_kernel(struct price_list *list, const struct energies *energies, const struct ww_model *model,
                           const struct chip_record *chip, const struct kernel_record *kernel, ww_error *error)
{
    list->point = operating_point_of(model, chip->sms, kernel->clock_mhz, energies->voltage);
    if (!model_voltage(model, kernel->clock_mhz, &list->point.voltage, error))
        return false;
    if (kernel->voltage > 0 && model->power_voltage == 0)
        list->point.voltage = kernel->voltage;
    list->standing = standing_at(energies, model, &list->point, model->power_voltage == 0 && kernel->voltage == 0);
    list->component_count = energies->component_count;
    list->count = 0;
    for (uint32_t component = 0; component < energies->component_count; component++)
        add_component(list, energies, component, (enum machine)model->model_machine);
    return true;
}

bool price_list_make(struct price_list *list, const struct energies *energies, const struct ww_model *model,
                     const struct chip_record *chip, double clock_mhz, ww_error *error)
{
    return price_list_for_kernel(list, energies, model, chip, &(struct kernel_record){.clock_mhz = clock_mhz}, error);
}

struct price price_counters(const struct price_list *list, const union counters *counters, double *component_j)
{
    struct price price = {0};
    if (component_j)
        memset(component_j, 0, list->component_count * sizeof *component_j);
    for (const struct price_term *term = list->terms; term < list->terms + list->count; term++) {
        if (!counters->at[term->counter])
            continue;
        const double joules = term->joules * (double)counters->at[term->counter];
        price.total_j += joules;
        price.dynamic_j += term->dynamic ? joules : 0;
        if (component_j)
            component_j[term->component] += joules;
    }
    return price;
}
