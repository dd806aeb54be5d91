/* Reads a sweep's traces, models, energies and opcode tables, and remembers them by name. */
#include "sweep/inputs.h"

#include "base/asset.h"
#include "base/span.h"
#include "model/opcodes.h"
#include "run/run.h"
#include "sweep/identity.h"
#include <limits.h>
#include <string.h>

static void cache_free(struct input_cache *cache)
{
    intern_free(&cache->names);
    array_free(&cache->values);
}

void inputs_free(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->models.values.count; i++)
        caveats_free(&((struct sweep_model *)inputs->models.values.items[i])->caveats);
    cache_free(&inputs->traces);
    cache_free(&inputs->models);
    cache_free(&inputs->energies);
    cache_free(&inputs->opcodes);
    arena_free(&inputs->arena);
}

/* The value under this name. A new one is zeroed, for the caller to fill. */
static void *look_up(struct inputs *inputs, struct input_cache *cache, const char *name, size_t bytes, bool *is_new,
                     ww_error *error)
{
    const uint32_t number = intern(&cache->names, name, strlen(name));
    *is_new = number >= cache->values.count;
    if (!*is_new)
        return cache->values.items[number];
    void *value = arena_allocate(&inputs->arena, 1, bytes);
    return (number != INTERN_NONE && value && array_push(&cache->values, value)) || fail_memory(error) ? value : NULL;
}

const struct sweep_trace *inputs_trace(struct inputs *inputs, const char *typed, struct trace_options reading,
                                       ww_error *error)
{
    bool is_new;
    struct sweep_trace *known = look_up(inputs, &inputs->traces, typed, sizeof *known, &is_new, error);
    if (!known || !is_new)
        return known;
    char full_path[PATH_MAX];
    known->index = (uint32_t)inputs->traces.values.count - 1;
    known->typed = typed;
    known->path = realpath(typed, full_path) ? arena_copy(&inputs->arena, full_path, strlen(full_path)) : typed;
    if (!known->path)
        return fail_memory(error), NULL;

    struct trace *trace = trace_open(typed, &reading, error);
    const bool identified = trace && trace_identity(trace, known->identity, error);
    if (identified) {
        known->summary = *trace_summary(trace);
        snprintf(known->traced_model, sizeof known->traced_model, "%s",
                 known->summary.traced_model ? known->summary.traced_model : "");
        known->summary.traced_model = known->traced_model;
    }
    trace_close(trace);
    return identified ? known : NULL;
}

struct sweep_model *inputs_model(struct inputs *inputs, const struct sweep_trace *trace, const ww_run_options *options,
                                 ww_error *error)
{
    char name[PATH_MAX + 128];
    snprintf(name, sizeof name, "%d %u %s %s%s", trace->summary.machine, trace->summary.architecture,
             trace->traced_model, trace->summary.settings, options->model ? options->model : "");
    bool is_new;
    struct sweep_model *known = look_up(inputs, &inputs->models, name, sizeof *known, &is_new, error);
    if (!known || !is_new)
        return known;
    caveats_init(&known->caveats, options->listener);
    ww_run_options heard = *options;
    heard.listener = &known->caveats.listener;
    return run_choose_model(&known->model, &trace->summary, &heard, error) ? known : NULL;
}

const struct sweep_energies *inputs_energies(struct inputs *inputs, const struct ww_model *model, ww_error *error)
{
    bool is_new;
    struct sweep_energies *known =
        look_up(inputs, &inputs->energies, model->power_energies, sizeof *known, &is_new, error);
    if (!known || !is_new)
        return known;
    char *text =
        energies_load(&known->energies, model->power_energies, error) ? energies_text(&known->energies, error) : NULL;
    if (!text)
        return NULL;
    known->hash = hash_text(text, 0);
    free(text);
    return known;
}

const uint64_t *inputs_opcodes(struct inputs *inputs, const struct ww_model *model, ww_error *error)
{
    const char *name = model->model_opcodes;
    bool is_new;
    uint64_t *hash = look_up(inputs, &inputs->opcodes, name, sizeof *hash, &is_new, error);
    if (!hash || !is_new)
        return hash;
    *hash = hash_text(name, 0);
    if (asset_find("models/opcodes/%s.csv", name))
        return hash;
    struct opcode_table *table = opcode_table_load(name, model->model_architecture, error);
    const struct span file = span_of_path(name);
    const bool hashed = table && span_hash(&file, hash, error);
    opcode_table_free(table);
    return hashed ? hash : NULL;
}
