/* The modules that a model can choose from, and those that it has chosen. */
#ifndef MODEL_MODULES_H
#define MODEL_MODULES_H

#include "counters/counters.h"
#include "model/parameters.h"

/* Gives a model at its defaults the modules of src/modules/. */
void model_add_built_in_modules(struct ww_model *model);

/* Loads shared objects, whose code stays until the program ends. */
bool model_add_plugins(struct ww_model *model, ww_plugins plugins, ww_error *error);

bool parameter_takes_modules(const struct parameter *key);

/* Whether the module is among the choices of this key. */
bool module_serves(const ww_module *module, const struct parameter *key);

/* The module that a choice's value stands for, or NULL. */
static inline const struct model_module *module_of_choice(const struct ww_model *model, uint32_t choice)
{
    return choice >= FIRST_MODULE_CHOICE ? &model->modules[choice - FIRST_MODULE_CHOICE] : NULL;
}

bool module_is_chosen(const struct ww_model *model, const struct model_module *module);

/* Whether all its instances belong to SMs, so that each SM has its part of the module's counters. */
bool module_is_only_in_sms(const struct ww_model *model, const struct model_module *module);

/* The value of one of its keys, by position. */
static inline double module_key_value(const struct ww_model *model, const struct model_module *module, size_t key)
{
    return model->module_values[module->first_key + key];
}

/* The chosen modules' counters take the places from module_1 on, in the order of the model's modules. */
struct module_counter {
    const struct model_module *module;
    const ww_counter *declared;
    enum counter place;
    double energy_pj;
};

struct module_counters {
    size_t count; /* model_check refuses more than fit */
    struct module_counter at[WW_MOST_COUNTERS];
};

struct module_counters module_counters_of(const struct ww_model *model);

/* Whether a module could be added to the model. Plug-ins are checked as they load, and built-in modules by a test. */
bool module_check_declaration(const struct ww_model *model, const ww_module *module, ww_error *error);

/* Whether the model can have those that it has chosen. */
bool modules_check(const struct ww_model *model, ww_error *error);

#endif
