/* Reading values out of Accel-Sim's options and putting them into a model. */
#include "model/importer.h"

#include "base/decimal.h"
#include "base/escape.h"
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

static const char separators[] = ",:;@=";

void import_fail(struct importer *importer, const char *format, ...)
{
    if (importer->failed)
        return;
    importer->failed = true;
    ww_error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    const struct accelsim_option *option = importer->latest;
    if (option)
        error_set(importer->error, option->path, option->line, "-%s: %s", option->name, cause.message);
    else
        error_set(importer->error, importer->path, 0, "%s", cause.message);
}

bool import_has(struct importer *importer, const char *name)
{
    return accelsim_options_find(&importer->options, name);
}

const char *import_text(struct importer *importer, const char *name, const char *otherwise)
{
    struct accelsim_option *option = accelsim_options_find(&importer->options, name);
    if (option)
        option->used = true;
    if (option || !otherwise)
        importer->latest = option;
    if (!option && !otherwise)
        import_fail(importer, "has no -%s; is it Accel-Sim's gpgpusim.config?", name);
    return option ? option->value : otherwise ? otherwise : "";
}

/* "" past the last. */
static struct parameter_text field_of(const char *value, unsigned index)
{
    for (; index && *value; value++)
        index -= strchr(separators, *value) != NULL;
    struct parameter_text field;
    snprintf(field.text, sizeof field.text, "%.*s", (int)strcspn(value, separators), value);
    return field;
}

double import_field(struct importer *importer, const char *name, unsigned index, const char *otherwise)
{
    const char *value = import_text(importer, name, otherwise);
    struct parameter_text field = field_of(value, index);
    if (!*field.text && index && otherwise)
        field = field_of(otherwise, index);
    double number;
    if (decimal_parse(field.text, '.', &number) && number >= 0)
        return number;
    import_fail(importer, "expected a number of 0 or more as field %u of '%.100s'", index + 1, value);
    return 1;
}

char import_letter(struct importer *importer, const char *name, unsigned index, const char *otherwise)
{
    return *field_of(import_text(importer, name, otherwise), index).text;
}

int import_find_field(struct importer *importer, const char *name, const char *word)
{
    const char *value = import_text(importer, name, NULL);
    for (int index = 0; *value; index++) {
        const size_t length = strcspn(value, separators);
        if (length == strlen(word) && strncmp(value, word, length) == 0)
            return index;
        value += length + (value[length] != 0);
    }
    return -1;
}

void import_put_text(struct importer *importer, enum parameter_id id, const char *value)
{
    ww_error cause;
    if (!importer->failed && !parameter_set(&parameter_table[id], importer->model, value, &cause))
        import_fail(importer, "%s", cause.message);
}

void import_put(struct importer *importer, enum parameter_id id, double value)
{
    char text[REAL_TEXT_BYTES];
    format_real(text, parameter_table[id].type == TYPE_REAL ? value : round(value), DBL_DIG);
    import_put_text(importer, id, text);
}

void import_put_nearest(struct importer *importer, enum parameter_id id, double value)
{
    import_put(importer, id, fmin(fmax(value, parameter_table[id].least), parameter_table[id].most));
}

void import_lacks(struct importer *importer, const char *what)
{
    char *caveat = importer->model->model_caveat;
    const size_t length = strlen(caveat);
    snprintf(caveat + length, MODEL_TEXT_BYTES - length, "%s%s",
             length ? ", and " : "the model lacks what its configuration has: ", what);
}
