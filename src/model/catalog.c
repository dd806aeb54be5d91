/* The lists of built-in models and of parameters, as rows. */
#include "model/catalog.h"
#include "base/numbers.h"
#include "base/rows.h"
#include "model/load.h"
#include "model/parameters.h"
#include <string.h>

bool ww_model_list(const ww_output *output, ww_error *error)
{
    static const char *const columns[] = {"model", "machine", "architecture", "description", "checked_against"};
    struct rows *rows = rows_open(output, columns, COUNT_OF(columns), error);
    if (!rows)
        return false;
    struct ww_model model;
    for (const struct asset *asset = NULL; (asset = next_built_in_model(asset));) {
        if (!model_parse(&model, asset->path, asset->text, error)) {
            rows_abandon(rows);
            return false;
        }
        rows_text(rows, model.model_name);
        rows_text(rows, machine_name(model.model_machine).text);
        rows_integer(rows, model.model_architecture);
        rows_text(rows, model.model_description);
        rows_text(rows, model.model_checked_against);
    }
    return rows_close(rows, error);
}

static struct parameter_text machines_of(const struct parameter *parameter)
{
    struct parameter_text names = {""};
    char *end = names.text;
    FOR_EACH_BIT (machine, parameter->machines)
        end = stpcpy(end > names.text ? stpcpy(end, " ") : end, machine_name(machine).text);
    return names;
}

bool ww_model_keys(const ww_output *output, ww_error *error)
{
    static const char *const columns[] = {"key", "machines", "default", "values", "meaning"};
    struct rows *rows = rows_open(output, columns, COUNT_OF(columns), error);
    if (!rows)
        return false;
    struct ww_model defaults;
    model_defaults(&defaults);
    const struct parameter *parameter;
    for (size_t i = 0; (parameter = model_parameter(&defaults, i)); i++) {
        rows_text(rows, parameter->name);
        rows_text(rows, machines_of(parameter).text);
        rows_text(rows, parameter_value(parameter, &defaults).text);
        rows_text(rows, parameter_range(parameter, &defaults).text);
        rows_text(rows, parameter->meaning);
    }
    return rows_close(rows, error);
}

void model_write_manual(FILE *stream)
{
    fputs(
        "# Model keys\n\nEvery key of a [model file](models.md) and of `--set`. `make docs` writes this page from the "
        "tables in\n`src/model/parameters/`. A default holds where a file, and those it extends, are silent.\n",
        stream);
    struct ww_model defaults;
    model_defaults(&defaults);
    const struct parameter_order order = parameters_by_section(&defaults);
    for (size_t i = 0; order.at[i]; i++) {
        const struct parameter *parameter = order.at[i];
        if (!i || strcmp(parameter->section, order.at[i - 1]->section) != 0)
            fprintf(stream, "\n## [%s]\n\n| key | machines | default | values | meaning |\n|---|---|---|---|---|\n",
                    parameter->section);
        fprintf(stream, "| `%s` | %s | %s | %s | %s |\n", parameter->key, machines_of(parameter).text,
                parameter_value(parameter, &defaults).text, parameter_range(parameter, &defaults).text,
                parameter->meaning);
    }
}
