/* The formulas that work our counters out from a profiler's metrics. */
#include "measured/formulas.h"

#include "base/asset.h"
#include "base/decimal.h"
#include "base/table.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

struct metric_key {
    char text[128];
    size_t length;
};

/* Letter case does not count, and Nsight's labels have spaces where formulas have underscores. */
static struct metric_key key_of(const char *name, size_t length)
{
    struct metric_key key = {.length = length < sizeof key.text ? length : sizeof key.text};
    for (size_t i = 0; i < key.length; i++)
        key.text[i] = (char)(name[i] == ' ' ? '_' : tolower((unsigned char)name[i]));
    return key;
}

const char *measure_name(unsigned measure)
{
    if (measure < COUNTER_COUNT)
        return counter_table[measure].name;
    return measure == MEASURE_cycles ? "cycles" : "seconds";
}

static bool add_factor(struct formulas *formulas, char operation, const char *word, size_t length)
{
    struct factor factor = {.operation = operation, .optional = word[length - 1] == '?', .metric = INTERN_NONE};
    if (isdigit((unsigned char)*word)) {
        factor.constant = decimal_read(word, NULL);
    } else {
        const struct metric_key key = key_of(word, length - factor.optional);
        factor.metric = intern(&formulas->metrics, key.text, key.length);
        if (factor.metric == INTERN_NONE)
            return false;
    }
    return array_push(&formulas->factors, factor);
}

static bool add_formula(struct formulas *formulas, unsigned measure, const char *text, const char *including)
{
    struct formula formula = {measure, counter_named(including), formulas->factors.count, 0};
    for (char operation = '+';; formula.factor_count++) {
        const size_t length = strcspn(text, " ");
        if (!add_factor(formulas, operation, text, length))
            return false;
        if (!text[length])
            break;
        operation = text[length + 1];
        text += length + strlen(" + ");
    }
    formula.factor_count++;
    return array_push(&formulas->list, formula);
}

bool formulas_load(struct formulas *formulas, const char *profiler, ww_error *error)
{
    enum { NAME, PROFILER, METRICS, INCLUDING };
    static const char *const columns[] = {"counter", "profiler", "metrics", "including", NULL};
    const struct asset *asset = asset_find("models/profiler-metrics.csv");
    struct table table;
    if (!table_parse(&table, asset->path, asset->text, columns, error))
        return false;
    bool loaded = true;
    for (size_t row = 0; loaded && row < table.row_count; row++) {
        unsigned measure = 0;
        while (measure < MEASURE_COUNT && strcmp(measure_name(measure), table_text(&table, row, NAME)) != 0)
            measure++;
        if (measure == MEASURE_COUNT)
            loaded = fail_cell(&table, row, NAME, error, "there is no such counter");
        else if (strcmp(table_text(&table, row, PROFILER), profiler) == 0)
            loaded =
                add_formula(formulas, measure, table_text(&table, row, METRICS), table_text(&table, row, INCLUDING)) ||
                fail_memory(error);
    }
    table_free(&table);
    return loaded;
}

void formulas_free(struct formulas *formulas)
{
    array_free(&formulas->list);
    array_free(&formulas->factors);
    intern_free(&formulas->metrics);
}

uint32_t formulas_metric(const struct formulas *formulas, const char *name)
{
    const struct metric_key key = key_of(name, strlen(name));
    return intern_find(&formulas->metrics, key.text, key.length);
}

double formula_value(const struct formulas *formulas, const struct formula *formula, const double *values)
{
    double sum = 0, term = 0;
    for (size_t i = 0; i < formula->factor_count; i++) {
        const struct factor *factor = &formulas->factors.items[formula->first_factor + i];
        double value = factor->metric == INTERN_NONE ? factor->constant : values[factor->metric];
        if (factor->optional && isnan(value))
            value = 0;
        if (factor->operation == '*' || factor->operation == '/') {
            term = factor->operation == '*' ? term * value : term / value;
        } else {
            sum += term;
            term = factor->operation == '-' ? -value : value;
        }
    }
    sum += term;
    /* Metrics come from separate passes over a kernel, so a difference can fall below 0. */
    return isfinite(sum) ? fmax(sum, 0) : NAN;
}
