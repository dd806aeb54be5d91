/* Prices each row of a user's table of counters. */
#include "base/rows.h"
#include "power/counter_rows.h"
#include "power/curve.h"
#include <math.h>
#include <warpwatt/power.h>

enum { MOST_LABELS = 16 };

struct job {
    const struct ww_model *model;
    const ww_listener *listener;
    struct energies energies;
    struct counter_rows counters;
    size_t labels[MOST_LABELS], label_count; /* columns that are copied to the output */
};

static bool is_result_heading(const struct energies *energies, const char *heading)
{
    for (uint32_t i = 0; i < energies->component_count; i++)
        if (table_names_match(heading, energies->components[i].name))
            return true;
    return table_names_match(heading, "total_w");
}

static struct rows *open_output(struct job *job, const ww_output *output, ww_error *error)
{
    const struct table *table = job->counters.table;
    const char *names[MOST_LABELS + MOST_COMPONENTS + 1];
    size_t count = 0;
    for (size_t column = 0; column < table->column_count && count < MOST_LABELS; column++) {
        const char *heading = table_heading(table, column);
        if (*heading && !is_counter_heading(heading) && !is_result_heading(&job->energies, heading)) {
            job->labels[job->label_count++] = column;
            names[count++] = heading;
        }
    }
    for (uint32_t i = 0; i < job->energies.component_count; i++)
        names[count++] = job->energies.components[i].name;
    names[count++] = "total_w";
    return rows_open(output, names, count, error);
}

static void write_row(const struct job *job, size_t row, const struct measured_work *work, struct rows *rows)
{
    const struct energies *energies = &job->energies;
    double watts[MOST_COMPONENTS] = {0}, total_w = 0;
    for (uint32_t i = 0; i < energies->count; i++)
        watts[energies->items[i].component] += work_watts(work, energies, &energies->items[i]);
    for (size_t i = 0; i < job->label_count; i++)
        rows_text(rows, table_text(job->counters.table, row, job->labels[i]));
    for (uint32_t i = 0; i < energies->component_count; i++) {
        rows_real(rows, watts[i]);
        total_w += watts[i];
    }
    rows_real(rows, total_w);
}

/* With no `rows`, only checks. */
static bool price_rows(const struct job *job, struct rows *rows, ww_error *error)
{
    double fastest_mhz = 0;
    for (size_t row = 0; row < job->counters.table->row_count; row++) {
        struct measured_work work;
        if (!counter_rows_read(&job->counters, row, job->model, job->energies.voltage, &work, error))
            return false;
        if (rows)
            write_row(job, row, &work, rows);
        fastest_mhz = fmax(fastest_mhz, work.point.clock_mhz);
    }
    if (rows && !counter_rows_have(&job->counters, FIELD_VOLTAGE))
        model_warn_beyond_curve(job->model, fastest_mhz, job->listener);
    return true;
}

/* Every row is checked before the first is printed, so that a bad file prints no half result. */
static bool price_table(struct job *job, const ww_output *output, ww_error *error)
{
    struct rows *rows = price_rows(job, NULL, error) ? open_output(job, output, error) : NULL;
    if (rows && price_rows(job, rows, error))
        return rows_close(rows, error);
    rows_abandon(rows);
    return false;
}

bool ww_power_counters(const char *path, const ww_model *model, const char *energies, const ww_output *output,
                       const ww_listener *listener, ww_error *error)
{
    struct job job = {.model = model, .listener = listener};
    struct table table;
    if (!energies_load(&job.energies, energies ? energies : model->power_energies, error) ||
        !counter_table_read(&table, path, (const char *const[]){NULL}, error))
        return false;
    const bool priced = counter_rows_open(&job.counters, &table, TABLE_NO_COLUMN, listener, error) &&
                        counter_rows_refuse_totals(&job.counters, error) && price_table(&job, output, error);
    table_free(&table);
    return priced;
}
