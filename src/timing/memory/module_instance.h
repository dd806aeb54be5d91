/* One unit's use of a module. */
#ifndef TIMING_MEMORY_MODULE_INSTANCE_H
#define TIMING_MEMORY_MODULE_INSTANCE_H

#include "base/arena.h"
#include "counters/counters.h"
#include "model/model.h"

struct instance {
    const ww_module *module; /* NULL where the model's key chooses none */
    ww_instance self;
};

/* What the instances of one SM or channel share. */
struct module_host {
    const struct ww_model *model;
    struct arena *arena;
    union counters *counters;
    uint32_t index;
};

/* `choice` is the value of the model's key. False if memory runs out. */
bool instance_create(struct instance *instance, const struct module_host *host, uint32_t choice, size_t items);

static inline bool is_module(uint32_t choice)
{
    return choice >= FIRST_MODULE_CHOICE;
}

static inline void *instance_item(const struct instance *instance, size_t index)
{
    return (char *)instance->self.items + index * instance->module->item_bytes;
}

#endif
