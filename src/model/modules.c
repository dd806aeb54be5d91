/* Adds modules to a model, with their keys, and finds those that it has chosen. */
#include "model/modules.h"

#include "base/numbers.h"
#include "base/span.h"
#include "base/table.h"
#include <dlfcn.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MODULE(file) extern const ww_module module_##file;
#include "modules.def"
#undef MODULE

static const ww_module *const built_in[] = {
#define MODULE(file) &module_##file,
#include "modules.def"
#undef MODULE
};
_Static_assert(COUNTER_module_8 - COUNTER_module_1 + 1 == WW_MOST_COUNTERS, "each counter of a module has a place");

/* The interface whose modules each key chooses from. */
#define INTERFACE(key, member)                                                                        \
    {                                                                                                 \
        &parameter_table[PARAMETER_##key], offsetof(ww_module, member), sizeof((ww_module){0}.member) \
    }
static const struct interface {
    const struct parameter *key;
    size_t offset, bytes;
} interfaces[] = {
    INTERFACE(l1_replacement, replacement),
    INTERFACE(l2_replacement, replacement),
    INTERFACE(l1_prefetcher, prefetcher),
    INTERFACE(l2_prefetcher, prefetcher),
    INTERFACE(sm_scheduler, scheduler.schedule),
    INTERFACE(gpu_placement, placement),
    INTERFACE(dram_scheduler, dram_scheduler.priority),
    INTERFACE(dram_mapping, mapping),
    INTERFACE(l1_translation, translation),
};

static const struct interface *interface_of(const struct parameter *key)
{
    for (size_t i = 0; i < COUNT_OF(interfaces); i++)
        if (interfaces[i].key == key)
            return &interfaces[i];
    return NULL;
}

bool parameter_takes_modules(const struct parameter *key)
{
    return interface_of(key);
}

bool module_serves(const ww_module *module, const struct parameter *key)
{
    static const ww_module none;
    const struct interface *interface = interface_of(key);
    return interface && memcmp((const char *)module + interface->offset, (const char *)&none + interface->offset,
                               interface->bytes) != 0;
}

static uint32_t key_count(const ww_module *module)
{
    uint32_t count = 0;
    while (count < WW_MOST_KEYS && module->keys[count].name)
        count++;
    return count;
}

/* WW_MOST_KEYS if it has none of that name. */
static size_t key_named(const ww_module *module, const char *name)
{
    for (size_t key = 0; key < key_count(module); key++)
        if (strcmp(module->keys[key].name, name) == 0)
            return key;
    return WW_MOST_KEYS;
}

static void add_module(struct ww_model *model, const ww_module *module, uint64_t plugin_hash)
{
    model->modules[model->module_count++] = (struct model_module){module, plugin_hash, model->module_key_count};
    for (const ww_key *key = module->keys; key < module->keys + key_count(module); key++) {
        const size_t index = model->module_key_count++;
        model->module_values[index] = key->default_value;
        model->module_keys[index] = (struct parameter){
            .name = key->name,
            .section = module->name,
            .key = key->name + strlen(module->name) + 1,
            .meaning = key->meaning ? key->meaning : "",
            .type = TYPE_REAL,
            .is_whole = !key->is_real,
            .machines = NVIDIA,
            .offset = offsetof(struct ww_model, module_values) + index * sizeof(double),
            .default_number = key->default_value,
            .least = key->least,
            .most = key->most,
            .module = module,
        };
    }
}

void model_add_built_in_modules(struct ww_model *model)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        add_module(model, built_in[i], 0);
}

/* Checking what a module declares */

static bool is_word(const char *text, const char *also)
{
    const size_t length = text ? strlen(text) : 0;
    for (size_t i = 0; i < length; i++)
        if (!(text[i] >= 'a' && text[i] <= 'z') && !(i && strchr(also, text[i])))
            return false;
    return length && length < MODULE_NAME_BYTES;
}

static bool check_name(const struct ww_model *model, const ww_module *module, ww_error *error)
{
    if (!is_word(module->name, "0123456789-"))
        return fail(error, "a module's name must be up to %d small letters, digits and hyphens", MODULE_NAME_BYTES - 1);
    bool serves = false, is_taken = false;
    for (size_t i = 0; i < model->module_count; i++)
        is_taken |= table_names_match(model->modules[i].declared->name, module->name);
    for (const struct parameter *key = parameter_table; key < parameter_table + PARAMETER_COUNT; key++) {
        serves |= module_serves(module, key);
        is_taken |= table_names_match(key->section, module->name) ||
                    (module_serves(module, key) && parameter_has_choice(key, module->name));
    }
    if (is_taken)
        return fail(error, "the name '%s' is taken by another module, a choice or a section; choose another",
                    module->name);
    return serves || fail(error, "the module '%s' has the function of no interface", module->name);
}

static bool check_key(const ww_module *module, size_t index, ww_error *error)
{
    const ww_key *key = &module->keys[index];
    const size_t length = strlen(module->name);
    if (strncmp(key->name, module->name, length) != 0 || key->name[length] != '.' ||
        !is_word(key->name + length + 1, "0123456789_") || key_named(module, key->name) != index)
        return fail(error, "the key '%.100s' must be '%s.' and a word of its own, in small letters", key->name,
                    module->name);
    return (key->default_value >= key->least && key->default_value <= key->most && isfinite(key->default_value) &&
            (key->is_real || key->default_value == floor(key->default_value))) ||
           fail(error, "the default of %s is not among its values", key->name);
}

static bool check_counter(const ww_module *module, const ww_counter *counter, ww_error *error)
{
    if (!is_word(counter->name, "0123456789_") || counter_named(counter->name) != COUNTER_NONE)
        return fail(error, "the counter '%.100s' needs a name of its own, in small letters, digits and underscores",
                    counter->name);
    if (!counter->energy_key)
        return true;
    const size_t key = key_named(module, counter->energy_key);
    return (key < WW_MOST_KEYS && module->keys[key].least >= 0) ||
           fail(error, "the energy of %s must be a key of the module that cannot be negative", counter->name);
}

bool module_check_declaration(const struct ww_model *model, const ww_module *module, ww_error *error)
{
    enum { MOST_STATE_BYTES = 16 << 20, MOST_ITEM_BYTES = 4096 };
    bool is_valid = check_name(model, module, error);
    for (size_t key = 0; is_valid && key < key_count(module); key++)
        is_valid = check_key(module, key, error);
    for (size_t i = 0; is_valid && i < WW_MOST_COUNTERS && module->counters[i].name; i++)
        is_valid = check_counter(module, &module->counters[i], error);
    return is_valid && ((module->state_bytes <= MOST_STATE_BYTES && module->item_bytes <= MOST_ITEM_BYTES) ||
                        fail(error, "a module's state is limited to %d bytes, and an item to %d", MOST_STATE_BYTES,
                             MOST_ITEM_BYTES));
}

/* Plug-ins */

static bool add_plugin(struct ww_model *model, const char *path, ww_error *error)
{
    char full_path[PATH_MAX]; /* so that the loader searches nowhere */
    uint64_t hash;
    const struct span file = span_of_path(path);
    if (!realpath(path, full_path))
        return fail_errno(error, path);
    if (!span_hash(&file, &hash, error))
        return false;
    void *handle = dlopen(full_path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle)
        return fail_at(error, path, 0, "cannot be loaded (%s); build it with cc -shared -fPIC", dlerror());
    const uint32_t *abi = dlsym(handle, "ww_plugin_abi");
    const ww_module *module = dlsym(handle, "ww_plugin_module");
    dlclose(handle);

    if (!abi || !module)
        return fail_at(error, path, 0, "it defines no WW_MODULE, so it is not a plug-in");
    if (*abi != WW_MODULE_ABI)
        return fail_at(error, path, 0, "it was built for version %u of module.h, and this is %d; build it again", *abi,
                       WW_MODULE_ABI);
    if (!module_check_declaration(model, module, error))
        return fail_again_at(error, path, 0, "%s", error->message);
    if (model->module_count == MOST_MODULES)
        return fail_at(error, path, 0, "a model holds at most %d modules, the built-in ones among them", MOST_MODULES);
    add_module(model, module, hash);
    return true;
}

bool model_add_plugins(struct ww_model *model, ww_plugins plugins, ww_error *error)
{
    for (size_t i = 0; i < plugins.count; i++)
        if (!add_plugin(model, plugins.paths[i], error))
            return false;
    return true;
}

/* The chosen ones */

static const struct model_module *chosen_by(const struct ww_model *model, const struct parameter *key)
{
    uint32_t choice;
    memcpy(&choice, (const char *)model + key->offset, sizeof choice);
    return module_of_choice(model, choice);
}

static const struct parameter *key_that_chooses(const struct ww_model *model, const struct model_module *module)
{
    for (size_t i = 0; i < COUNT_OF(interfaces); i++)
        if (chosen_by(model, interfaces[i].key) == module)
            return interfaces[i].key;
    return NULL;
}

bool module_is_chosen(const struct ww_model *model, const struct model_module *module)
{
    return key_that_chooses(model, module);
}

bool module_is_only_in_sms(const struct ww_model *model, const struct model_module *module)
{
    for (size_t i = 0; i < COUNT_OF(interfaces); i++) {
        const struct parameter *key = interfaces[i].key;
        if (chosen_by(model, key) == module && strcmp(key->section, "l1") != 0 && strcmp(key->section, "sm") != 0)
            return false;
    }
    return true;
}

struct module_counters module_counters_of(const struct ww_model *model)
{
    struct module_counters counters = {0};
    for (const struct model_module *module = model->modules; module < model->modules + model->module_count; module++) {
        const ww_counter *declared = module->declared->counters;
        if (!declared->name || !module_is_chosen(model, module))
            continue;
        for (size_t i = 0; i < WW_MOST_COUNTERS && declared[i].name; i++, counters.count++) {
            const char *key = declared[i].energy_key;
            if (counters.count < WW_MOST_COUNTERS)
                counters.at[counters.count] = (struct module_counter){
                    module, &declared[i], (enum counter)(COUNTER_module_1 + counters.count),
                    key ? module_key_value(model, module, key_named(module->declared, key)) : 0};
        }
    }
    return counters;
}

bool modules_check(const struct ww_model *model, ww_error *error)
{
    for (size_t i = 0; model->model_machine != MACHINE_NVIDIA && i < model->module_count; i++) {
        const struct parameter *key = key_that_chooses(model, &model->modules[i]);
        if (key)
            return fail(error, "%s is the module %s, and modules serve only nvidia models", key->name,
                        model->modules[i].declared->name);
    }
    const struct module_counters counters = module_counters_of(model);
    if (counters.count > WW_MOST_COUNTERS)
        return fail(error, "the chosen modules have %zu counters together, and the limit is %d", counters.count,
                    WW_MOST_COUNTERS);
    for (size_t i = 0; i < counters.count; i++)
        for (size_t k = 0; k < i; k++)
            if (strcmp(counters.at[i].declared->name, counters.at[k].declared->name) == 0)
                return fail(error, "the chosen modules have two counters named %s", counters.at[i].declared->name);
    return true;
}
