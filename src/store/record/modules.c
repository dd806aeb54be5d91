/* Records the modules that a run's model has chosen, and gives their counters names and prices. */
#include "store/record/state.h"

#include "model/modules.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool record_module(struct recorder *recorder, const struct model_module *module, ww_error *error)
{
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, module->plugin_hash);
    return record_row(recorder,
                      ROW(TABLE_run_modules, NULL, TEXT_FIELD(module, module->declared->name),
                          TEXT_FIELD(description, module->declared->description),
                          TEXT_FIELD(plugin_hash, module->plugin_hash ? hash : NULL)),
                      error);
}

/* Each module is a component of its own. Like any logic, it costs more with the square of the voltage. */
static bool add_energy(struct recorder *recorder, const struct module_counter *counter, ww_error *error)
{
    if (!recorder->with_modules) {
        if (!(recorder->with_modules = malloc(sizeof *recorder->with_modules)))
            return fail_memory(error);
        *recorder->with_modules = *recorder->run.energies;
        recorder->run.energies = recorder->with_modules;
    }
    struct energies *energies = recorder->with_modules;
    const char *name = counter->module->declared->name;
    if (energies->count == MOST_ENERGIES || energies->component_count == MOST_COMPONENTS)
        return fail(error, "the energies %s leave no room for those of the module %s", energies->name, name);
    if (!energies->component_count || strcmp(energies->components[energies->component_count - 1].name, name) != 0) {
        struct component *component = &energies->components[energies->component_count++];
        *component = (struct component){.group = "modules"};
        snprintf(component->name, sizeof component->name, "%s", name);
    }
    energies->items[energies->count++] = (struct energy){.component = energies->component_count - 1,
                                                         .input = counter->place,
                                                         .kind = ENERGY_EVENT,
                                                         .value = counter->energy_pj * 1e-12,
                                                         .voltage_exponent = 2};
    return true;
}

static bool record_counter(struct recorder *recorder, const struct module_counter *counter, ww_error *error)
{
    return record_row(recorder,
                      ROW(TABLE_module_counters, NULL, TEXT_FIELD(place, counter_table[counter->place].name),
                          TEXT_FIELD(counter, counter->declared->name),
                          TEXT_FIELD(module, counter->module->declared->name),
                          TEXT_FIELD(unit, counter->declared->unit), TEXT_FIELD(meaning, counter->declared->meaning),
                          INTEGER_FIELD(per_sm, module_is_only_in_sms(recorder->run.model, counter->module))),
                      error) &&
           (!counter->declared->energy_key || add_energy(recorder, counter, error));
}

bool record_modules(struct recorder *recorder, ww_error *error)
{
    const struct ww_model *model = recorder->run.model;
    bool recorded = true;
    for (size_t i = 0; recorded && i < model->module_count; i++)
        recorded = !module_is_chosen(model, &model->modules[i]) || record_module(recorder, &model->modules[i], error);
    const struct module_counters counters = module_counters_of(model);
    for (size_t i = 0; recorded && i < counters.count; i++)
        recorded = record_counter(recorder, &counters.at[i], error);
    return recorded;
}
