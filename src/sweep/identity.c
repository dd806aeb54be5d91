/* Hashes a point's model, key by key. */
#include "sweep/identity.h"

#include "model/modules.h"
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static const uint64_t source_digest =
#include "source_digest.inc"
    ;

uint64_t hash_text(const char *text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

uint64_t program_hash(void)
{
    return hash_text(WW_VERSION, source_digest);
}

static uint64_t hash_value(const struct parameter *parameter, const struct ww_model *model, uint64_t seed)
{
    static const size_t sizes[] = {[TYPE_INTEGER] = sizeof(uint32_t),
                                   [TYPE_REAL] = sizeof(double),
                                   [TYPE_FLAG] = sizeof(bool),
                                   [TYPE_CHOICE] = sizeof(uint32_t)};
    const char *field = (const char *)model + parameter->offset;
    const struct model_module *module =
        parameter->type == TYPE_CHOICE ? module_of_choice(model, *(const uint32_t *)(const void *)field) : NULL;
    if (module)
        return hash_text(module->declared->name, seed ^ module->plugin_hash);
    return XXH3_64bits_withSeed(field, parameter->type == TYPE_TEXT ? strlen(field) : sizes[parameter->type], seed);
}

struct identity identity_of(const struct ww_model *model, uint64_t timing_seed, uint64_t price_seed)
{
    struct identity identity = {timing_seed ^ program_hash(), price_seed};
    for (size_t id = 0; model_parameter(model, id); id++) {
        const struct parameter *parameter = model_parameter(model, id);
        if (id == PARAMETER_model_description || id == PARAMETER_model_checked_against ||
            id == PARAMETER_model_opcodes || id == PARAMETER_power_energies || !parameter_is_in_use(parameter, model))
            continue;
        const bool only_prices = id == PARAMETER_model_name || strcmp(parameter->section, "power") == 0;
        uint64_t *hash = only_prices ? &identity.price : &identity.timing;
        *hash = hash_value(parameter, model, *hash);
    }
    return identity;
}

struct point_key point_key_of(struct identity identity)
{
    struct point_key key;
    snprintf(key.text, sizeof key.text, "%016" PRIx64 "%016" PRIx64, identity.timing, identity.price);
    return key;
}
