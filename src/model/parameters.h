/* The parameter tables as data: finding a parameter, and turning its value to and from text. */
#ifndef MODEL_PARAMETERS_H
#define MODEL_PARAMETERS_H

#include "model/model.h"

enum parameter_id {
#define INTEGER(section, key, ...) PARAMETER_##section##_##key,
#define REAL INTEGER
#define FLAG INTEGER
#define CHOICE INTEGER
#define TEXT INTEGER
#include "model/parameters/all.def"
    PARAMETER_COUNT
};

struct parameter_text {
    char text[MODEL_TEXT_BYTES];
};

extern const struct parameter parameter_table[PARAMETER_COUNT];

enum { MOST_PARAMETERS = PARAMETER_COUNT + MOST_MODULE_KEYS };

/* Those of the tables, then the keys of the model's modules; NULL after the last. */
static inline const struct parameter *model_parameter(const struct ww_model *model, size_t index)
{
    if (index < PARAMETER_COUNT)
        return &parameter_table[index];
    return index - PARAMETER_COUNT < model->module_key_count ? &model->module_keys[index - PARAMETER_COUNT] : NULL;
}

/* Whether the model's machine has this parameter. */
static inline bool parameter_applies(const struct parameter *parameter, const struct ww_model *model)
{
    return parameter->machines >> model->model_machine & 1;
}

/* Whether it also has any effect: a module's keys have none until the module is chosen. */
bool parameter_is_in_use(const struct parameter *parameter, const struct ww_model *model);

/* Whether the word is one of its choices that need no module. */
bool parameter_has_choice(const struct parameter *parameter, const char *word);

/* The parameter "section.key" of the model's machine, or NULL and an error that gives the nearest valid name. */
const struct parameter *parameter_find(const struct ww_model *model, const char *name, ww_error *error);

/* The parameter that "SECTION.KEY=VALUE" sets, likewise. */
const struct parameter *parameter_assigned_by(const struct ww_model *model, const char *assignment, ww_error *error);

/* Checks the value against the parameter's type and range, and stores it. */
bool parameter_set(const struct parameter *parameter, struct ww_model *model, const char *value, ww_error *error);

/* Back to its default. */
void parameter_reset(const struct parameter *parameter, struct ww_model *model);

struct parameter_text parameter_value(const struct parameter *parameter, const struct ww_model *model);

/* The values that it may take, such as "1 to 1024" or "lru, fifo, random". */
struct parameter_text parameter_range(const struct parameter *parameter, const struct ww_model *model);

struct parameter_order {
    const struct parameter *at[MOST_PARAMETERS + 1]; /* ends with NULL */
};

/* All of them, with the rows of each section together, whichever tables those stand in. */
struct parameter_order parameters_by_section(const struct ww_model *model);

/* "nvidia", "vortex" or "pulp". */
struct parameter_text machine_name(enum machine machine);

#endif
