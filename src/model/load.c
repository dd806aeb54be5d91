/* Loading a model: finding its file, following `extends`, and applying its keys. */
#include "model/load.h"

#include "base/decimal.h"
#include "base/spelling.h"
#include "base/table.h"
#include "base/text.h"
#include "model/ini.h"
#include "model/modules.h"
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ANCESTORS = 16, LIMIT_MIB = 1 };

/* One model file, while it is being applied. */
struct source {
    const char *path, *text;
    bool built_in;
    enum ini_extent extent;
    unsigned descendants;
    uint64_t lines[PARAMETER_COUNT + 1]; /* where it sets each parameter, or 0; last, any module's key */
};

static bool apply_source(struct ww_model *model, struct source *source, ww_error *error);

/* Finding files */

const struct asset *next_built_in_model(const struct asset *after)
{
    for (const struct asset *asset = after ? after + 1 : assets; asset->path; asset++)
        if (fnmatch("models/*.ini", asset->path, FNM_PATHNAME) == 0)
            return asset;
    return NULL;
}

/* A file's name without its folder and suffix. */
static struct parameter_text stem_of(const char *path)
{
    const char *name = basename(path), *suffix = strrchr(name, '.');
    struct parameter_text stem;
    snprintf(stem.text, sizeof stem.text, "%.*s", suffix && suffix > name ? (int)(suffix - name) : INT_MAX, name);
    return stem;
}

static const struct asset *built_in_named(const char *name)
{
    const struct asset *asset = next_built_in_model(NULL);
    while (asset && !table_names_match(stem_of(asset->path).text, name))
        asset = next_built_in_model(asset);
    return asset;
}

static bool fail_unknown_model(const char *name, ww_error *error)
{
    struct spelling spelling = {.typed = name};
    for (const struct asset *asset = NULL; (asset = next_built_in_model(asset));)
        spelling_consider(&spelling, stem_of(asset->path).text);
    return fail(
        error,
        "'%.500s' is neither a file nor a built-in model; did you mean '%s'? `warpwatt model list` shows them all",
        name, spelling.nearest);
}

/* A file that a model file names is looked for beside it. Anything else is returned as it is. */
static const char *resolve(const struct source *source, const char *name, char found[PATH_MAX])
{
    if (source->built_in || *name == '/' || !*name)
        return name;
    char beside[PATH_MAX];
    snprintf(beside, sizeof beside, "%.*s%s", (int)(basename(source->path) - source->path), source->path, name);
    return realpath(beside, found) ? found : name;
}

/* Fills in the source's path and text. `*owned` is then to be freed. */
static bool open_source(struct source *source, const char *name_or_path, char **owned, ww_error *error)
{
    const struct asset *asset = built_in_named(name_or_path);
    if (!asset && !strchr(name_or_path, '/') && access(name_or_path, F_OK) != 0)
        return fail_unknown_model(name_or_path, error);
    source->built_in = asset;
    source->path = asset ? asset->path : name_or_path;
    source->text = asset ? asset->text : (*owned = text_read(name_or_path, LIMIT_MIB, error));
    return source->text;
}

/* Applying one file */

static bool fail_on_entry(const struct source *source, const struct ini_entry *entry, ww_error *error)
{
    return fail_again_at(error, source->path, entry->line, "%s", error->message);
}

static bool apply_parent(struct ww_model *model, const struct source *child, const struct ini_entry *entry,
                         ww_error *error)
{
    if (child->descendants == MOST_ANCESTORS)
        return fail_at(error, child->path, entry->line, "models extend one another in a circle, or more than %d deep",
                       MOST_ANCESTORS);
    char path[PATH_MAX], *owned = NULL;
    struct source parent = {.extent = child->extent, .descendants = child->descendants + 1};
    if (!open_source(&parent, built_in_named(entry->value) ? entry->value : resolve(child, entry->value, path), &owned,
                     error))
        return fail_on_entry(child, entry, error);
    const bool applied = apply_source(model, &parent, error);
    free(owned);
    return applied;
}

static bool apply_parameter(struct ww_model *model, struct source *source, const struct ini_entry *entry,
                            ww_error *error)
{
    const struct parameter *parameter = parameter_find(model, entry->name, error);
    if (!parameter)
        return fail_on_entry(source, entry, error);
    const ptrdiff_t id = parameter->module ? PARAMETER_COUNT : parameter - parameter_table;
    source->lines[id] = entry->line;

    char path[PATH_MAX];
    const bool names_file =
        (id == PARAMETER_model_opcodes || id == PARAMETER_power_energies) && strpbrk(entry->value, "./");
    return parameter_set(parameter, model, names_file ? resolve(source, entry->value, path) : entry->value, error) ||
           fail_on_entry(source, entry, error);
}

static bool check_format(const struct source *source, const struct ini_entry *entry, ww_error *error)
{
    return decimal_read(entry->value, NULL) == MODEL_FORMAT ||
           fail_at(error, source->path, entry->line,
                   "this model is in format '%.20s', and this version reads format %d", entry->value, MODEL_FORMAT);
}

/* Whatever their order in the file, keys take effect in this order. */
enum stage { STAGE_FORMAT, STAGE_EXTENDS, STAGE_MACHINE, STAGE_OTHERS };

static enum stage stage_of(const struct ini_entry *entry)
{
    static const char *const names[] = {"model.format", "model.extends", "model.machine"};
    enum stage stage = 0;
    while (stage < STAGE_OTHERS && !table_names_match(entry->name, names[stage]))
        stage++;
    return stage;
}

static bool check_not_repeated(const struct source *source, const struct ini_entry *first,
                               const struct ini_entry *entry, ww_error *error)
{
    for (const struct ini_entry *earlier = first; earlier < entry; earlier++)
        if (table_names_match(earlier->name, entry->name))
            return fail_at(error, source->path, entry->line, "%s is already set on line %" PRIu64 "; keep one",
                           entry->name, earlier->line);
    return true;
}

static bool apply_stage(struct ww_model *model, struct source *source, const struct ini_entries *entries,
                        enum stage stage, ww_error *error)
{
    for (size_t i = 0; i < entries->list.count; i++) {
        const struct ini_entry *entry = &entries->list.items[i];
        if (stage_of(entry) != stage)
            continue;
        if (!source->built_in && !check_not_repeated(source, entries->list.items, entry, error))
            return false;
        if (stage == STAGE_FORMAT    ? !check_format(source, entry, error)
            : stage == STAGE_EXTENDS ? !apply_parent(model, source, entry, error)
                                     : !apply_parameter(model, source, entry, error))
            return false;
    }
    return true;
}

/* What a model says of itself is not inherited. */
static void forget_identity(struct ww_model *model)
{
    parameter_reset(&parameter_table[PARAMETER_model_name], model);
    parameter_reset(&parameter_table[PARAMETER_model_description], model);
    parameter_reset(&parameter_table[PARAMETER_model_checked_against], model);
    parameter_reset(&parameter_table[PARAMETER_model_time_error_percent], model);
}

static bool apply_source(struct ww_model *model, struct source *source, ww_error *error)
{
    struct ini_entries entries = {0};
    bool applied = ini_entries_parse(&entries, source->path, source->text, source->extent, error) &&
                   (entries.list.count ||
                    fail_at(error, source->path, 1,
                            "sets no key; a model starts with [model] and a line such as 'extends = gv100'"));
    for (enum stage stage = 0; applied && stage <= STAGE_OTHERS; stage++) {
        if (stage == STAGE_OTHERS)
            forget_identity(model);
        applied = apply_stage(model, source, &entries, stage, error);
    }
    ini_entries_free(&entries);
    return applied;
}

/* Whole models */

/* A failed check names the keys that disagree. The last of them in the file gives the line. */
static bool load_and_check(struct ww_model *model, struct source *source, ww_plugins plugins, ww_error *error)
{
    model_defaults(model);
    if (!model_add_plugins(model, plugins, error) || !apply_source(model, source, error))
        return false;
    if (!*model->model_name)
        memcpy(model->model_name, stem_of(source->path).text, sizeof model->model_name);
    if (model_check(model, error))
        return true;
    uint64_t line = 0;
    for (size_t i = 0; i < PARAMETER_COUNT; i++)
        if (source->lines[i] > line && strstr(error->message, parameter_table[i].name))
            line = source->lines[i];
    return fail_again_at(error, source->path, line, "%s", error->message);
}

bool model_parse_with(struct ww_model *model, const char *path, const char *text, ww_plugins plugins, ww_error *error)
{
    return load_and_check(model, &(struct source){.path = path, .text = text}, plugins, error);
}

bool model_parse(struct ww_model *model, const char *path, const char *text, ww_error *error)
{
    return model_parse_with(model, path, text, (ww_plugins){0}, error);
}

bool model_load(struct ww_model *model, const char *name_or_path, ww_error *error)
{
    return model_load_with(model, name_or_path, (ww_plugins){0}, error);
}

bool model_load_with(struct ww_model *model, const char *name_or_path, ww_plugins plugins, ww_error *error)
{
    struct source source = {0};
    char *owned = NULL;
    const bool loaded =
        open_source(&source, name_or_path, &owned, error) && load_and_check(model, &source, plugins, error);
    free(owned);
    return loaded;
}

bool model_choose(struct ww_model *model, enum machine machine, uint32_t architecture, const ww_listener *listener,
                  ww_error *error)
{
    const struct asset *nearest = NULL;
    long distance = LONG_MAX;
    model_defaults(model);
    for (const struct asset *asset = NULL; distance && (asset = next_built_in_model(asset));) {
        struct source heading = {
            .path = asset->path, .text = asset->text, .built_in = true, .extent = INI_FIRST_SECTION};
        parameter_reset(&parameter_table[PARAMETER_model_machine], model);
        parameter_reset(&parameter_table[PARAMETER_model_architecture], model);
        if (!apply_source(model, &heading, error))
            return false;
        const long away = labs((long)model->model_architecture - (long)architecture);
        const bool names_architecture = heading.lines[PARAMETER_model_architecture]; /* and does not just inherit it */
        if (model->model_machine == machine && names_architecture && away < distance)
            nearest = asset, distance = away;
    }
    if (!nearest)
        return fail(error, "there is no built-in %s model; name a model file", machine_name(machine).text);
    if (!model_load(model, stem_of(nearest->path).text, error))
        return false;
    if (distance)
        notify_warning(listener, "no built-in model is for %s%" PRIu32 "; using the nearest, %s",
                       machine == MACHINE_NVIDIA ? "sm_" : "architecture ", architecture, model->model_name);
    return true;
}

bool ww_model_set(ww_model *model, const char *const *settings, size_t setting_count, ww_error *error)
{
    for (size_t i = 0; i < setting_count; i++)
        if (!model_set(model, settings[i], error))
            return false;
    return model_check(model, error);
}

ww_model *ww_model_open_with(const char *name_or_path, ww_plugins plugins, ww_error *error)
{
    ww_model *model = malloc(sizeof *model);
    if (!model)
        return fail_memory(error), NULL;
    if (model_load_with(model, name_or_path, plugins, error))
        return model;
    free(model);
    return NULL;
}

ww_model *ww_model_open(const char *name_or_path, const char *const *settings, size_t setting_count, ww_error *error)
{
    ww_model *model = ww_model_open_with(name_or_path, (ww_plugins){0}, error);
    if (model && ww_model_set(model, settings, setting_count, error))
        return model;
    free(model);
    return NULL;
}

void ww_model_free(ww_model *model)
{
    free(model);
}
