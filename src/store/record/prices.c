/* Records a run's components and price lists, so that SQL can price any counters as the run did. */
#include "store/record/state.h"

#include "power/accelwattch.h"
#include "power/curve.h"
#include <string.h>

static uint8_t group_named(struct recorder *recorder, const char *name)
{
    for (uint32_t group = 0; group < recorder->group_count; group++)
        if (strcmp(recorder->group_names[group], name) == 0)
            return (uint8_t)group;
    if (recorder->group_count < GROUP_COLUMNS)
        recorder->group_names[recorder->group_count++] = name;
    else
        recorder->group_names[GROUP_COLUMNS - 1] = "other";
    return (uint8_t)(recorder->group_count - 1);
}

bool record_components(struct recorder *recorder, ww_error *error)
{
    const struct energies *energies = recorder->run.energies;
    recorder->governor.energies = energies; /* with those of the modules, by now */
    energies_warn_of_what_they_ignore(energies, recorder->run.model, recorder_price_listener(recorder));
    for (uint32_t i = 0; i < energies->component_count; i++)
        recorder->group_of_component[i] = group_named(recorder, energies->components[i].group);
    for (uint32_t i = 0; i < energies->component_count; i++)
        if (!record_row(recorder,
                        ROW(TABLE_components, NULL, INTEGER_FIELD(component_id, i + 1),
                            TEXT_FIELD(component, energies->components[i].name),
                            TEXT_FIELD(group_name, recorder->group_names[recorder->group_of_component[i]]),
                            TEXT_FIELD(meaning, accelwattch_component_meaning(energies->components[i].name))),
                        error))
            return false;
    return true;
}

static bool record_terms(struct recorder *recorder, const struct prices *prices, ww_error *error)
{
    for (const struct price_term *term = prices->list.terms; term < prices->list.terms + prices->list.count; term++)
        if (!record_row(recorder,
                        ROW(TABLE_price_terms, NULL, INTEGER_FIELD(price_id, prices->price_id),
                            INTEGER_FIELD(component_id, term->component + 1),
                            TEXT_FIELD(counter, counter_table[term->counter].name),
                            INTEGER_FIELD(dynamic, term->dynamic), REAL_FIELD(joules, term->joules)),
                        error))
            return false;
    return true;
}

static void pick_dynamic_terms(struct prices *prices, enum columns columns)
{
    struct price_list *picked = &prices->dynamic[columns];
    picked->count = 0;
    for (const struct price_term *term = prices->list.terms; term < prices->list.terms + prices->list.count; term++)
        if (term->dynamic && in_columns(counter_table[term->counter].scopes, columns))
            picked->terms[picked->count++] = *term;
}

double dynamic_energy_j(const struct prices *prices, enum columns columns, const union counters *counters)
{
    return price_counters(&prices->dynamic[columns], counters, NULL).dynamic_j;
}

const struct prices *prices_for(struct recorder *recorder, const struct kernel_record *kernel, ww_error *error)
{
    for (size_t i = 0; i < recorder->prices.count; i++) {
        const struct prices *known = recorder->prices.items[i];
        if (known->list.point.clock_mhz == kernel->clock_mhz && known->measured_voltage == kernel->voltage)
            return known;
    }

    struct prices *prices = malloc(sizeof *prices);
    if (!prices || !array_push(&recorder->prices, prices)) {
        free(prices);
        return fail_memory(error), NULL;
    }
    prices->price_id = (uint32_t)recorder->prices.count;
    prices->measured_voltage = kernel->voltage;
    if (!price_list_for_kernel(&prices->list, recorder->run.energies, recorder->run.model, &recorder->chip, kernel,
                               error))
        return NULL;
    if (kernel->voltage == 0)
        model_warn_beyond_curve(recorder->run.model, kernel->clock_mhz, recorder_price_listener(recorder));
    for (enum columns columns = 0; columns < COLUMNS_COUNT; columns++)
        pick_dynamic_terms(prices, columns);
    if (prices->list.standing < recorder->standing)
        recorder->standing = prices->list.standing;
    return record_terms(recorder, prices, error) ? prices : NULL;
}

struct price price_by_group(const struct recorder *recorder, const struct prices *prices,
                            const union counters *counters, double group_j[GROUP_COLUMNS])
{
    double component_j[MOST_COMPONENTS];
    const struct price price = price_counters(&prices->list, counters, component_j);
    for (uint32_t i = 0; i < prices->list.component_count; i++)
        group_j[recorder->group_of_component[i]] += component_j[i];
    return price;
}
