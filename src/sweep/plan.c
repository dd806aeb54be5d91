/* Turns a sweep's options into its points, and refuses it if any of them could not start. */
#include "sweep/plan.h"

#include "base/table.h"
#include "base/text.h"
#include "model/modules.h"
#include "power/curve.h"
#include "run/run.h"
#include "trace/selection.h"
#include <string.h>

static bool add_names(struct space *space, const char *const *names, size_t count, bool are_traces, ww_error *error)
{
    bool added = !count || space_add_axis(space, error);
    for (size_t i = 0; added && i < count; i++)
        added = space_add_choice(
            space, are_traces ? (struct choice){.trace = names[i]} : (struct choice){.model = names[i]}, error);
    return added;
}

static bool add_points_file(struct space *space, const char *path, ww_error *error)
{
    char *text = text_read(path, TABLE_LIMIT_MIB, error);
    const bool added = text && space_parse_points(space, path, text, error);
    free(text);
    return added;
}

static bool add_energies(struct space *space, const char *energies, ww_error *error)
{
    const struct parameter *key = space_claim_key(space, parameter_table[PARAMETER_power_energies].name, error);
    return key && space_add_axis(space, error) && space_add_choice(space, (struct choice){0}, error) &&
           space_add_setting(space, key, energies, error);
}

static bool make_space(struct space *space, const ww_sweep_options *options, ww_error *error)
{
    model_defaults(&space->scratch);
    bool made = model_add_plugins(&space->scratch, options->plugins, error) &&
                add_names(space, options->traces, options->trace_count, true, error) &&
                add_names(space, options->models, options->model_count, false, error) &&
                (!options->points_path || add_points_file(space, options->points_path, error));
    for (size_t i = 0; made && i < options->varied_count; i++)
        made = space_vary(space, options->varied[i], error);
    for (size_t i = 0; made && i < options->setting_count; i++)
        made = space_set(space, options->settings[i], error);
    return made && (!options->energies || add_energies(space, options->energies, error));
}

static bool apply_design(struct ww_model *model, const struct design *design, ww_error *error)
{
    for (size_t i = 0; i < design->setting_count; i++) {
        const struct parameter *parameter = design->settings[i].parameter;
        if (!(parameter_applies(parameter, model) || parameter_find(model, parameter->name, error)) ||
            !parameter_set(parameter, model, design->settings[i].value, error))
            return false;
    }
    return true;
}

bool point_expand(const ww_sweep *sweep, const struct point *point, struct design *design, struct ww_model *model,
                  ww_error *error)
{
    space_design(&sweep->space, point->number, design);
    *model = point->base->model;
    return apply_design(model, design, error);
}

static bool check_point(ww_sweep *sweep, const struct design *design, struct point *point, ww_error *error)
{
    ww_run_options options = sweep->run;
    options.model = design->model;
    point->base = inputs_model(&sweep->inputs, point->trace, &options, error);
    if (!point->base)
        return false;
    struct ww_model model = point->base->model;
    double volts;
    if (!apply_design(&model, design, error) || !model_check(&model, error) ||
        !run_check_interval(&options, &model, error) || !model_voltage(&model, model.clock_core_mhz, &volts, error))
        return false;
    const struct sweep_energies *energies = inputs_energies(&sweep->inputs, &model, error);
    const uint64_t *opcodes = energies ? inputs_opcodes(&sweep->inputs, &model, error) : NULL;
    if (!opcodes)
        return false;
    const uint64_t replayed = hash_text(point->trace->identity, hash_text(sweep->run_text, *opcodes));
    point->energies = energies;
    point->opcodes_hash = *opcodes;
    point->identity = identity_of(&model, replayed + options.interval_cycles, energies->hash);
    return true;
}

/* The points so far, by their identities and by their names. */
struct seen {
    struct intern_table identities, names;
};

static bool keep_if_new(ww_sweep *sweep, struct seen *seen, const struct design *design, struct point point,
                        ww_error *error)
{
    const uint32_t count = (uint32_t)sweep->points.count;
    const uint32_t number = intern(&seen->identities, &point.identity, sizeof point.identity);
    if (number < count)
        return true;
    const uint64_t name = hash_text(design->name, hash_text(point.trace->path, 0));
    if (intern(&seen->names, &name, sizeof name) < count)
        return fail(error, "another design has this name");
    return (number != INTERN_NONE && array_push(&sweep->points, point)) || fail_memory(error);
}

static bool add_point(ww_sweep *sweep, struct seen *seen, uint32_t number, ww_error *error)
{
    struct design design;
    space_design(&sweep->space, number, &design);
    const char *file = design.line ? sweep->options.points_path : NULL;
    if (!design.trace)
        return fail_at(error, file, design.line, "no trace is given");
    struct point point = {
        .number = number,
        .trace = inputs_trace(&sweep->inputs, design.trace, run_trace_options(&sweep->run, 1, NULL), error)};
    if (!point.trace)
        return fail_again_at(error, file, design.line, "%s", error->message);
    return (check_point(sweep, &design, &point, error) && keep_if_new(sweep, seen, &design, point, error)) ||
           fail_again_at(error, file, design.line, "at %.300s: %s", design.name, error->message);
}

static bool add_points(ww_sweep *sweep, ww_error *error)
{
    struct seen seen = {0};
    uint32_t count;
    bool added = space_count_points(&sweep->space, &count, error);
    for (uint32_t number = 0; added && number < count; number++)
        added = (notify_progress(sweep->options.listener, 0) ||
                 fail_stopped(error, "stopped before any point had started")) &&
                add_point(sweep, &seen, number, error);
    if (added && sweep->points.count < count)
        notify_warning(sweep->options.listener,
                       "%zu of the %u points repeat another's trace and model, and are left out",
                       count - sweep->points.count, count);
    intern_free(&seen.identities);
    intern_free(&seen.names);
    return added;
}

static bool check_selection(const char *kernels, ww_error *error)
{
    struct selection *selection = selection_parse(kernels, error);
    const bool is_valid = selection;
    selection_free(selection);
    return is_valid;
}

ww_sweep *ww_sweep_plan(const ww_sweep_options *options, ww_error *error)
{
    ww_sweep *sweep = calloc(1, sizeof *sweep);
    if (!sweep)
        return fail_memory(error), NULL;
    sweep->options = *options;
    sweep->options.label = options->label ? options->label : "sweep";
    sweep->run = (ww_run_options){.plugins = options->plugins,
                                  .kernels = options->kernels,
                                  .warm_up = options->warm_up,
                                  .overlap = options->overlap,
                                  .repeat = options->repeat,
                                  .tolerance_percent = options->tolerance_percent,
                                  .keep_whole_kernels = options->keep_whole_kernels,
                                  .interval_cycles = options->interval_cycles,
                                  .kernels_only = !options->interval_cycles,
                                  .listener = options->listener};
    sweep->run_text = run_options_text(&sweep->run);
    if ((sweep->run_text || fail_memory(error)) && check_selection(options->kernels, error) &&
        run_check_tolerance(&sweep->run, error) && make_space(&sweep->space, options, error) &&
        add_points(sweep, error))
        return sweep;
    ww_sweep_free(sweep);
    return NULL;
}

void ww_sweep_free(ww_sweep *sweep)
{
    if (!sweep)
        return;
    free(sweep->run_text);
    space_free(&sweep->space);
    inputs_free(&sweep->inputs);
    array_free(&sweep->points);
    free(sweep);
}
