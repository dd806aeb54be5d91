/* The layouts of profilers' exports. A wide one has a row for each launch, under a row of units; a long one has a row
 * for each metric of each launch. */
#include "measured/profiler.h"

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/table.h"
#include "base/text.h"
#include "measured/formulas.h"
#include <math.h>
#include <string.h>

enum { MOST_LAUNCHES = 100000, MOST_UNIT_ROWS = 4 };

static const char *const headings[] = {"Kernel Name", "ID",         "Kernel",         "Device",
                                       "Metric Name", "Event Name", "Correlation_ID", "Registers Per Thread",
                                       "Grid X",      NULL};

struct reader {
    struct profile *profile;
    struct table table;
    struct formulas formulas;
    size_t name_column, key_column, grid_column, block_column;
    size_t metric_column, value_column, unit_column; /* of a long export */
    struct intern_table labels, keys;                /* its launches */
    ARRAY(double) values;                            /* by launch, then by metric */
    ww_error *error;
};

/* The power of ten that turns a value in this unit into seconds, bytes or plain counts. */
static int unit_exponent(const char *unit)
{
    static const struct {
        const char *prefix;
        int exponent;
    } units[] = {{"ns", -9}, {"us", -6}, {"ms", -3}, {"K", 3}, {"M", 6}, {"G", 9}, {"T", 12}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strncmp(unit, units[i].prefix, strlen(units[i].prefix)) == 0)
            return units[i].exponent;
    return 0;
}

/* Units are in a row with no kernel, below the header. A user may have put another beside the profiler's. */
static int column_exponent(const struct reader *reader, size_t column)
{
    const struct table *table = &reader->table;
    int exponent = 0;
    for (size_t row = 0; row < MOST_UNIT_ROWS && !exponent && !*table_text(table, row, reader->name_column); row++)
        exponent = unit_exponent(table_text(table, row, column));
    return exponent;
}

static bool read_value(struct reader *reader, size_t launch, const char *metric_name, size_t row, size_t column,
                       int exponent)
{
    const uint32_t metric = formulas_metric(&reader->formulas, metric_name);
    const char *text = table_text(&reader->table, row, column);
    if (metric == INTERN_NONE || strcmp(text, "n/a") == 0 || *text == '(') /* not on this chip; or a grid's (x, y, z) */
        return true;

    double *value = &reader->values.items[launch * reader->formulas.metrics.keys.count + metric];
    char percentage[64]; /* nvprof's summary puts the sign in the cell */
    snprintf(percentage, sizeof percentage, "%.*s", (int)strcspn(text, "%"), text);
    if (strchr(text, '%') && decimal_parse(percentage, '.', value) && *value >= 0)
        return true;
    if (!table_amount(&reader->table, row, column, value, reader->error))
        return false;
    *value = exponent < 0 ? *value / pow(10, -exponent) : *value * pow(10, exponent);
    return true;
}

/* Nsight Compute writes a size as "(x, y, z)". */
static bool read_size(const char *text, uint32_t size[3])
{
    for (const char *mark = "(,,"; *mark; mark++) {
        if (*text != *mark)
            return false;
        *size++ = (uint32_t)strtoul(text + 1, (char **)&text, 10);
    }
    return true;
}

static struct launch_shape shape_in(const struct reader *reader, size_t row)
{
    struct launch_shape shape;
    const bool is_given = read_size(table_text(&reader->table, row, reader->grid_column), shape.grid) &&
                          read_size(table_text(&reader->table, row, reader->block_column), shape.block);
    return is_given ? shape : (struct launch_shape){0};
}

static bool add_launch(struct reader *reader, size_t row)
{
    struct profile *profile = reader->profile;
    const size_t metric_count = reader->formulas.metrics.keys.count;
    if (profile->kernels.count == MOST_LAUNCHES)
        return fail_at(reader->error, profile->path, table_line(&reader->table, row),
                       "is past the limit of %d launches", MOST_LAUNCHES);
    const char *name = table_text(&reader->table, row, reader->name_column);
    const struct profiled_kernel kernel = {.name = arena_copy(&profile->names, name, strlen(name)),
                                           .line = table_line(&reader->table, row),
                                           .shape = shape_in(reader, row)};
    if (!kernel.name || !array_push(&profile->kernels, kernel) ||
        !array_reserve(&reader->values, reader->values.count + metric_count))
        return fail_memory(reader->error);
    for (size_t i = 0; i < metric_count; i++)
        reader->values.items[reader->values.count++] = NAN;
    return true;
}

static bool read_wide_row(struct reader *reader, size_t row)
{
    const struct table *table = &reader->table;
    if (!add_launch(reader, row))
        return false;
    for (size_t column = 0; column < table->column_count; column++)
        if (!read_value(reader, reader->profile->kernels.count - 1, table_heading(table, column), row, column,
                        column_exponent(reader, column)))
            return false;
    return true;
}

static bool read_long_row(struct reader *reader, size_t row)
{
    const struct table *table = &reader->table;
    const char *label = table_text(table, row, reader->key_column);
    const struct {
        uint32_t label;
        struct launch_shape shape; /* a summary has an entry for each of a kernel's shapes */
    } key = {intern(&reader->labels, label, strlen(label)), shape_in(reader, row)};
    const uint32_t launch = key.label == INTERN_NONE ? INTERN_NONE : intern(&reader->keys, &key, sizeof key);
    if (launch == INTERN_NONE)
        return fail_memory(reader->error);
    return (launch < reader->profile->kernels.count || add_launch(reader, row)) &&
           read_value(reader, launch, table_text(table, row, reader->metric_column), row, reader->value_column,
                      unit_exponent(table_text(table, row, reader->unit_column)));
}

/* nvprof's summary of metrics follows that of events, under a header of its own. */
static void follow_new_header(struct reader *reader, size_t row)
{
    for (size_t column = 0; column < reader->table.column_count; column++)
        if (table_names_match(table_text(&reader->table, row, column), "Avg"))
            reader->value_column = column;
}

static bool read_rows(struct reader *reader)
{
    const struct table *table = &reader->table;
    for (size_t row = 0; row < table->row_count; row++) {
        const char *name = table_text(table, row, reader->name_column);
        if (!*name || *name == '[' || strncmp(table_text(table, row, 0), "==", 2) == 0)
            continue; /* units, a copy, or the profiler's own message */
        if (strcmp(name, table_heading(table, reader->name_column)) == 0)
            follow_new_header(reader, row);
        else if (!(reader->metric_column == TABLE_NO_COLUMN ? read_wide_row : read_long_row)(reader, row))
            return false;
    }
    return reader->profile->kernels.count || fail_at(reader->error, table->path, 0, "lists no kernel");
}

static size_t either_column(const struct table *table, const char *name, const char *other_name)
{
    const size_t column = table_column(table, name);
    return column != TABLE_NO_COLUMN ? column : table_column(table, other_name);
}

static bool find_layout(struct reader *reader)
{
    const struct table *table = &reader->table;
    const bool is_nvprof = table_column(table, "Kernel Name") == TABLE_NO_COLUMN &&
                           either_column(table, "Kernel", "Name") != TABLE_NO_COLUMN;
    if (is_nvprof)
        reader->name_column = either_column(table, "Kernel", "Name");
    else if (!table_require(table, "Kernel Name", &reader->name_column, reader->error))
        return false;

    reader->metric_column = either_column(table, "Metric Name", "Event Name");
    reader->unit_column = table_column(table, "Metric Unit");
    reader->grid_column = table_column(table, "Grid Size");
    reader->block_column = table_column(table, "Block Size");
    reader->profile->is_summary = either_column(table, "Avg", "Average") != TABLE_NO_COLUMN;
    if (reader->profile->is_summary) {
        reader->key_column = reader->name_column;
        reader->value_column = either_column(table, "Avg", "Average");
    } else if (reader->metric_column != TABLE_NO_COLUMN &&
               (!table_require(table, "Metric Value", &reader->value_column, reader->error) ||
                !table_require(table, "ID", &reader->key_column, reader->error))) {
        return false;
    }
    return formulas_load(&reader->formulas, is_nvprof ? "nvprof" : "nsight", reader->error);
}

static bool work_out_measures(struct reader *reader)
{
    struct profile *profile = reader->profile;
    const struct formulas *formulas = &reader->formulas;
    bool any = false;
    for (unsigned measure = 0; measure < MEASURE_COUNT; measure++)
        profile->including[measure] = COUNTER_NONE;
    for (size_t launch = 0; launch < profile->kernels.count; launch++) {
        double *measures = profile->kernels.items[launch].at;
        double *values = reader->values.items + launch * formulas->metrics.keys.count;
        for (unsigned measure = 0; measure < MEASURE_COUNT; measure++)
            measures[measure] = NAN;
        for (const struct formula *formula = formulas->list.items;
             formula < formulas->list.items + formulas->list.count; formula++) {
            double *measure = &measures[formula->measure];
            if (isnan(*measure))
                *measure = formula_value(formulas, formula, values);
            const uint32_t as_metric = formulas_metric(formulas, measure_name(formula->measure));
            if (as_metric != INTERN_NONE)
                values[as_metric] = *measure;
            any |= !isnan(*measure);
            profile->including[formula->measure] = formula->including;
        }
    }
    return any || fail_at(reader->error, profile->path, 0,
                          "has none of the metrics that match our counters; export with "
                          "`ncu --csv --page raw --set full --log-file FILE`");
}

/* A redirected export begins with the program's own output, which need not be good CSV. Only its line ends are kept. */
static bool parse_table(struct table *table, const char *path, const char *text, ww_error *error)
{
    const char *heading = strstr(text, "\"Kernel Name\",");
    const char *output_end = heading ? memrchr(text, '\n', (size_t)(heading - text)) : NULL;
    if (!output_end)
        return table_parse(table, path, text, headings, error);
    char *kept = malloc(strlen(text) + 1), *end = kept;
    if (!kept)
        return fail_memory(error);
    for (; text < output_end; text++)
        if (*text == '\n')
            *end++ = '\n';
    memcpy(end, text, strlen(text) + 1);
    const bool parsed = table_parse(table, path, kept, headings, error);
    free(kept);
    return parsed;
}

bool profile_parse(struct profile *profile, const char *path, const char *text, ww_error *error)
{
    *profile = (struct profile){.path = path};
    struct reader reader = {.profile = profile, .error = error};
    if (!parse_table(&reader.table, path, text, error))
        return false;
    if (!reader.table.decimal_mark && reader.table.separator == ',')
        reader.table.decimal_mark = '.'; /* Nsight Compute groups the digits of whole numbers with commas */
    const bool parsed = find_layout(&reader) && read_rows(&reader) && work_out_measures(&reader);
    table_free(&reader.table);
    formulas_free(&reader.formulas);
    intern_free(&reader.labels);
    intern_free(&reader.keys);
    array_free(&reader.values);
    if (!parsed)
        profile_free(profile);
    return parsed;
}

bool profile_read(struct profile *profile, const char *path, ww_error *error)
{
    char *text = text_read(path, TABLE_LIMIT_MIB, error);
    const bool parsed = text && profile_parse(profile, path, text, error);
    free(text);
    return parsed;
}

bool profile_recognizes(const char *text)
{
    struct table table;
    if (!parse_table(&table, "", text, &(ww_error){0}))
        return false;
    const bool recognized = either_column(&table, "Kernel Name", "Device") != TABLE_NO_COLUMN &&
                            table_column(&table, "Benchmark") == TABLE_NO_COLUMN;
    table_free(&table);
    return recognized;
}

void profile_free(struct profile *profile)
{
    array_free(&profile->kernels);
    arena_free(&profile->names);
}
