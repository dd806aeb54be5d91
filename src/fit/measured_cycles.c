/* Reads measured cycles, and deals their programs into folds. */
#include "fit/measured_cycles.h"

#include "base/numbers.h"
#include <stdlib.h>
#include <string.h>

static const char *const columns[] = {"trace", "cycles", "kernels", "settings", "program", NULL};
enum { TRACE, CYCLES, KERNELS, SETTINGS, PROGRAM, COLUMN_COUNT };

static bool read_row(struct measured_cycles *measured, const size_t *at, size_t row, ww_error *error)
{
    const struct table *table = &measured->table;
    struct measurement *measurement = &measured->rows[row];
    *measurement = (struct measurement){.trace = table_text(table, row, at[TRACE]),
                                        .kernels = table_text(table, row, at[KERNELS]),
                                        .settings = table_text(table, row, at[SETTINGS]),
                                        .program = table_text(table, row, at[PROGRAM])};
    if (!*measurement->trace)
        return fail_cell(table, row, at[TRACE], error, "it names no trace");
    if (!*measurement->program)
        measurement->program = measurement->trace;
    return table_amount(table, row, at[CYCLES], &measurement->cycles, error) &&
           (measurement->cycles >= 1 || fail_cell(table, row, at[CYCLES], error, "a launch takes at least one cycle"));
}

static void deal_folds(struct measured_cycles *measured)
{
    uint32_t programs = 0;
    for (struct measurement *row = measured->rows; row < measured->rows + measured->count; row++) {
        const struct measurement *first = measured->rows;
        while (strcasecmp(first->program, row->program) != 0)
            first++;
        row->fold = first == row ? programs++ % MOST_FOLDS : first->fold;
    }
    measured->folds = min_u32(programs, MOST_FOLDS);
}

bool measured_cycles_parse(struct measured_cycles *measured, const char *path, const char *text, ww_error *error)
{
    struct table table;
    if (!table_parse(&table, path, text, columns, error))
        return false;
    measured->table = table;
    size_t at[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        at[i] = table_column(&table, columns[i]);
        if ((i <= CYCLES || at[i] != TABLE_NO_COLUMN) && !table_require(&table, columns[i], &at[i], error))
            return false;
    }
    if (!table.row_count || table.row_count > MOST_MEASURED_TRACES)
        return fail_at(error, path, 0, "it has %zu measurements; a fit takes 1 to %d", table.row_count,
                       MOST_MEASURED_TRACES);
    if (!table_refuse_totals(&table, at[TRACE], "trace", error))
        return false;
    for (; measured->count < table.row_count; measured->count++)
        if (!read_row(measured, at, measured->count, error))
            return false;
    deal_folds(measured);
    return true;
}

bool measurement_apply(const struct measurement *measurement, struct ww_model *model, ww_error *error)
{
    char *settings = strdup(measurement->settings);
    bool applied = settings || fail_memory(error);
    for (char *rest = settings, *setting; applied && (setting = strsep(&rest, " "));)
        applied = !*setting || model_set(model, setting, error);
    free(settings);
    return applied && model_check(model, error);
}
