/* A machine description: one field for each row of the parameter tables. */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "counters/machine.h"
#include "model/choices.h"
#include <warpwatt/model.h>
#include <warpwatt/module.h>

enum { MODEL_FORMAT = 1, MODEL_TEXT_BYTES = 1024 };

enum {
#define MODULE(file) BUILT_IN_MODULE_##file,
#include "modules.def"
#undef MODULE
    BUILT_IN_MODULES,
    MOST_MODULES = BUILT_IN_MODULES + 8,
    MOST_MODULE_KEYS = MOST_MODULES * WW_MOST_KEYS,
    MODULE_NAME_BYTES = 48,
    FIRST_MODULE_CHOICE = 256, /* a choice from this on is one of the model's modules */
};

enum parameter_type { TYPE_INTEGER, TYPE_REAL, TYPE_FLAG, TYPE_CHOICE, TYPE_TEXT };

struct parameter {
    const char *name; /* "section.key" */
    const char *section, *key, *meaning;
    enum parameter_type type;
    unsigned machines;
    size_t offset; /* of its field in struct ww_model */
    double default_number, least, most;
    const char *default_text, *choices; /* each choice ends in '|' */
    bool is_whole;                      /* a number that has no fraction */
    const ww_module *module;            /* whose key it is, if any */
};

struct model_module {
    const ww_module *declared;
    uint64_t plugin_hash; /* of its file; 0 for one that is built in */
    uint32_t first_key;
};

/* A plain value: copy it freely. */
struct ww_model { /* NOLINT(clang-analyzer-optin.performance.Padding): the fields follow the tables */
#define INTEGER(section, key, ...) uint32_t section##_##key;
#define REAL(section, key, ...) double section##_##key;
#define FLAG(section, key, ...) bool section##_##key;
#define CHOICE(section, key, ...) uint32_t section##_##key;
#define TEXT(section, key, ...) char section##_##key[MODEL_TEXT_BYTES];
#include "model/parameters/all.def"

    /* The modules that its keys can choose, and their own keys. */
    uint32_t module_count, module_key_count;
    struct model_module modules[MOST_MODULES];
    struct parameter module_keys[MOST_MODULE_KEYS];
    double module_values[MOST_MODULE_KEYS];
};

/* Every parameter at its default. */
void model_defaults(struct ww_model *model);

/* Loads a built-in model or a file, and checks it. */
bool model_load(struct ww_model *model, const char *name_or_path, ww_error *error);

/* The same for one that may choose the modules of these plug-ins. */
bool model_load_with(struct ww_model *model, const char *name_or_path, ww_plugins plugins, ww_error *error);

/* The same from the text of a model file. `path` names it in messages. */
bool model_parse(struct ww_model *model, const char *path, const char *text, ww_error *error);
bool model_parse_with(struct ww_model *model, const char *path, const char *text, ww_plugins plugins, ww_error *error);

/* Loads the built-in model that suits a trace best, with a warning if none is of its architecture. */
bool model_choose(struct ww_model *model, enum machine machine, uint32_t architecture, const ww_listener *listener,
                  ww_error *error);

/* Every parameter of the model's machine, as text that model_parse reads back exactly. To be freed; or NULL. */
char *model_text(const struct ww_model *model, ww_error *error);

/* Applies "SECTION.KEY=VALUE". Call model_check after the last one. */
bool model_set(struct ww_model *model, const char *assignment, ww_error *error);

/* Refuses a combination of values that no machine can have. */
bool model_check(const struct ww_model *model, ww_error *error);

#endif
