/* Gives an instance of a module its state, its keys and its counters. */
#include "timing/memory/module_instance.h"

#include "base/numbers.h"
#include "model/modules.h"

bool instance_create(struct instance *instance, const struct module_host *host, uint32_t choice, size_t items)
{
    const struct ww_model *model = host->model;
    const struct model_module *chosen = module_of_choice(model, choice);
    *instance = (struct instance){0};
    if (!chosen)
        return true;
    const ww_module *module = instance->module = chosen->declared;
    ww_instance *self = &instance->self;
    *self = (ww_instance){
        .state = arena_allocate(host->arena, 1, module->state_bytes),
        .items = arena_allocate(host->arena, items, module->item_bytes),
        .index = host->index,
        .sms = model->gpu_sms,
        .warps_per_sm = (uint32_t)divide_up(model->sm_warps, model->sm_schedulers) * model->sm_schedulers,
        .channels = model->dram_channels,
        .banks_per_channel = model->dram_banks,
        .lines_per_row = model->dram_row_bytes / WW_LINE_BYTES,
    };
    for (size_t key = 0; key < WW_MOST_KEYS && module->keys[key].name; key++)
        self->keys[key] = module_key_value(model, chosen, key);
    const struct module_counters counters = module_counters_of(model);
    for (size_t i = counters.count; host->counters && i--;)
        if (counters.at[i].module == chosen)
            self->counters = &host->counters->at[counters.at[i].place];
    return self->state && self->items;
}
