/* The parameter tables as data: finding a parameter, and turning its value to and from text. */
#include "model/parameters.h"

#include "base/decimal.h"
#include "base/escape.h"
#include "base/numbers.h"
#include "base/spelling.h"
#include "base/table.h"
#include "base/text.h"
#include "model/modules.h"
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#define ROW(section, key, type, machines, meaning, ...)                                                      \
    {#section "." #key, #section, #key, meaning, type, machines, offsetof(struct ww_model, section##_##key), \
     __VA_ARGS__},

const struct parameter parameter_table[PARAMETER_COUNT] = {
#define INTEGER(section, key, value, low, high, machines, meaning)                                                \
    ROW(section, key, TYPE_INTEGER, machines, meaning, .default_number = (value), .least = (low), .most = (high), \
        .is_whole = true)
#define REAL(section, key, value, low, high, machines, meaning) \
    ROW(section, key, TYPE_REAL, machines, meaning, .default_number = (value), .least = (low), .most = (high))
#define FLAG(section, key, value, machines, meaning)                           \
    ROW(section, key, TYPE_FLAG, machines, meaning, .default_number = (value), \
        .choices = "false|true|no|yes|off|on|0|1|")
#define CHOICE(section, key, value, list, machines, meaning) \
    ROW(section, key, TYPE_CHOICE, machines, meaning, .default_text = (value), .choices = list(CHOICE_WORD))
#define MODULE_CHOICE(section, key, value, machines, meaning) \
    ROW(section, key, TYPE_CHOICE, machines, meaning, .default_text = (value), .choices = value "|")
#define TEXT(section, key, value, machines, meaning) \
    ROW(section, key, TYPE_TEXT, machines, meaning, .default_text = (value))
#include "model/parameters/all.def"
};

/* The word at `position` among the parameter's choices, or "". */
static struct parameter_text choice_at(const struct parameter *parameter, uint32_t position)
{
    const char *word = parameter->choices;
    for (; position && *word; word++)
        position -= *word == '|';
    struct parameter_text choice;
    *(char *)mempcpy(choice.text, word, strcspn(word, "|")) = 0;
    return choice;
}

static bool find_choice(const struct parameter *parameter, const char *value, double *position)
{
    struct parameter_text choice;
    for (uint32_t i = 0; choice = choice_at(parameter, i), *choice.text; i++)
        if (table_names_match(choice.text, value)) {
            *position = parameter->type == TYPE_FLAG ? i % 2 : i;
            return true;
        }
    return false;
}

bool parameter_has_choice(const struct parameter *parameter, const char *word)
{
    double position;
    return find_choice(parameter, word, &position);
}

static bool find_module(const struct parameter *parameter, const struct ww_model *model, const char *value,
                        double *choice)
{
    for (uint32_t i = 0; i < model->module_count; i++)
        if (module_serves(model->modules[i].declared, parameter) &&
            table_names_match(model->modules[i].declared->name, value)) {
            *choice = FIRST_MODULE_CHOICE + i;
            return true;
        }
    return false;
}

bool parameter_is_in_use(const struct parameter *parameter, const struct ww_model *model)
{
    for (size_t i = 0; parameter->module && i < model->module_count; i++)
        if (model->modules[i].declared == parameter->module)
            return module_is_chosen(model, &model->modules[i]);
    return parameter_applies(parameter, model);
}

static void store(const struct parameter *parameter, struct ww_model *model, double number, const char *text)
{
    void *field = (char *)model + parameter->offset;
    if (parameter->type == TYPE_TEXT)
        strncpy(field, text, MODEL_TEXT_BYTES - 1);
    else if (parameter->type == TYPE_REAL)
        *(double *)field = number;
    else if (parameter->type == TYPE_FLAG)
        *(bool *)field = number != 0;
    else
        *(uint32_t *)field = (uint32_t)number;
}

void parameter_reset(const struct parameter *parameter, struct ww_model *model)
{
    double number = parameter->default_number;
    if (parameter->type == TYPE_CHOICE)
        find_choice(parameter, parameter->default_text, &number);
    store(parameter, model, number, parameter->default_text);
}

void model_defaults(struct ww_model *model)
{
    memset(model, 0, sizeof *model);
    for (size_t i = 0; i < PARAMETER_COUNT; i++)
        parameter_reset(&parameter_table[i], model);
    model_add_built_in_modules(model);
}

static bool check_text(const struct parameter *parameter, const char *value, ww_error *error)
{
    if (strlen(value) >= MODEL_TEXT_BYTES)
        return fail(error, "%s is longer than the limit of %d bytes", parameter->name, MODEL_TEXT_BYTES - 1);
    for (; *value; value++)
        if (iscntrl((unsigned char)*value) && *value != '\t')
            return fail(error, "%s holds a control character", parameter->name);
    return true;
}

static bool parse_number(const struct parameter *parameter, const char *value, double *number)
{
    const bool is_whole = parameter->is_whole;
    return (is_whole || !strchr(value, ',')) && decimal_parse(value, '.', number) && *number >= parameter->least &&
           *number <= parameter->most && (!is_whole || *number == floor(*number));
}

bool parameter_set(const struct parameter *parameter, struct ww_model *model, const char *value, ww_error *error)
{
    static const char *const expected[] = {[TYPE_INTEGER] = "a whole number from ",
                                           [TYPE_REAL] = "a number, with a decimal point and no unit, from ",
                                           [TYPE_FLAG] = "one of ",
                                           [TYPE_CHOICE] = "one of "};
    double number = 0;
    if (parameter->type == TYPE_TEXT) {
        if (!check_text(parameter, value, error))
            return false;
    } else if (parameter->choices
                   ? !find_choice(parameter, value, &number) && !find_module(parameter, model, value, &number)
                   : !parse_number(parameter, value, &number)) {
        return fail(error, "%s is '%.100s'; it must be %s%s%s", parameter->name, value,
                    expected[parameter->is_whole ? TYPE_INTEGER : parameter->type],
                    parameter_range(parameter, model).text,
                    parameter_takes_modules(parameter) ? ", or a module that --plugin loads" : "");
    }
    store(parameter, model, number, value);
    return true;
}

struct parameter_text parameter_value(const struct parameter *parameter, const struct ww_model *model)
{
    const void *field = (const char *)model + parameter->offset;
    struct parameter_text value = {""};
    switch (parameter->type) {
    case TYPE_FLAG:
        return choice_at(parameter, *(const bool *)field);
    case TYPE_CHOICE:
        if (!module_of_choice(model, *(const uint32_t *)field))
            return choice_at(parameter, *(const uint32_t *)field);
        snprintf(value.text, sizeof value.text, "%s",
                 module_of_choice(model, *(const uint32_t *)field)->declared->name);
        break;
    case TYPE_TEXT:
        memcpy(value.text, field, sizeof value.text);
        break;
    case TYPE_INTEGER:
        snprintf(value.text, sizeof value.text, "%" PRIu32, *(const uint32_t *)field);
        break;
    case TYPE_REAL:
        format_real(value.text, *(const double *)field, 0);
        break;
    }
    return value;
}

struct parameter_text parameter_range(const struct parameter *parameter, const struct ww_model *model)
{
    struct parameter_text range = {"text"};
    if (parameter->type == TYPE_FLAG)
        return (struct parameter_text){"true, false"};
    if (parameter->choices) {
        char *end = range.text;
        for (const char *letter = parameter->choices; letter[1]; letter++)
            end = *letter == '|' ? mempcpy(end, ", ", 2) : mempcpy(end, letter, 1);
        *end = 0;
        for (size_t i = 0; i < model->module_count && end + MODULE_NAME_BYTES + 2 < range.text + sizeof range.text; i++)
            if (module_serves(model->modules[i].declared, parameter))
                end = stpcpy(stpcpy(end, ", "), model->modules[i].declared->name);
    } else if (parameter->type != TYPE_TEXT) {
        snprintf(range.text, sizeof range.text, "%.15g to %.15g", parameter->least, parameter->most);
    }
    return range;
}

struct parameter_order parameters_by_section(const struct ww_model *model)
{
    struct parameter_order order = {0};
    bool placed[PARAMETER_COUNT] = {false};
    for (size_t first = 0, count = 0; first < PARAMETER_COUNT; first++) {
        if (placed[first])
            continue;
        for (size_t i = first; i < PARAMETER_COUNT; i++)
            if (strcmp(parameter_table[i].section, parameter_table[first].section) == 0) {
                order.at[count++] = &parameter_table[i];
                placed[i] = true;
            }
    }
    for (size_t i = PARAMETER_COUNT; model_parameter(model, i); i++)
        order.at[i] = model_parameter(model, i);
    return order;
}

struct parameter_text machine_name(enum machine machine)
{
    return choice_at(&parameter_table[PARAMETER_model_machine], machine);
}

/* A key that is right but for its section is a better guess than one that is spelled alike. */
static bool fail_unknown(const struct ww_model *model, const char *name, ww_error *error)
{
    const char *dot = strchr(name, '.'), *key = dot ? dot + 1 : name;
    struct spelling alike = {.typed = name}, same_key = {.typed = name};
    const struct parameter *parameter;
    for (size_t i = 0; (parameter = model_parameter(model, i)); i++) {
        if (!parameter_applies(parameter, model))
            continue;
        spelling_consider(&alike, parameter->name);
        if (table_names_match(parameter->key, key) || (*name && strcasestr(parameter->name, name) == parameter->name))
            spelling_consider(&same_key, parameter->name);
    }
    return fail(error, "unknown key '%.100s'; did you mean '%s'? `warpwatt model keys` lists them all", name,
                *same_key.nearest && alike.distance > 2 ? same_key.nearest : alike.nearest);
}

const struct parameter *parameter_find(const struct ww_model *model, const char *name, ww_error *error)
{
    const int initial = tolower((unsigned char)*name);
    const struct parameter *parameter;
    for (size_t i = 0; (parameter = model_parameter(model, i)); i++) {
        if (*parameter->name != initial || !table_names_match(parameter->name, name))
            continue;
        if (parameter_applies(parameter, model))
            return parameter;
        return fail(error, "%s is a key of %s models, and this model's machine is %s", parameter->name,
                    machine_name(lowest_bit(parameter->machines)).text, machine_name(model->model_machine).text),
               NULL;
    }
    return fail_unknown(model, name, error), NULL;
}

const struct parameter *parameter_assigned_by(const struct ww_model *model, const char *assignment, ww_error *error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return fail(error, "'%.100s' is not a setting; write SECTION.KEY=VALUE", assignment), NULL;
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)(equals - assignment), assignment);
    return parameter_find(model, text_trim(name), error);
}

bool model_set(struct ww_model *model, const char *assignment, ww_error *error)
{
    const struct parameter *parameter = parameter_assigned_by(model, assignment, error);
    if (!parameter)
        return false;
    if (parameter == &parameter_table[PARAMETER_model_machine])
        return fail(error, "model.machine cannot be set; choose a model of that machine");
    char value[2 * MODEL_TEXT_BYTES];
    snprintf(value, sizeof value, "%s", strchr(assignment, '=') + 1);
    return parameter_set(parameter, model, text_trim(value), error);
}
