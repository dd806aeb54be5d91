/* Reads the file that `calibrate` is given: watts beside either counters or the names of stored runs. */
#include "base/decimal.h"
#include "power/calibration.h"
#include "store/database.h"
#include <inttypes.h>
#include <string.h>

/* Ours, then those of nvidia-smi's and AccelWattch's files. */
static const char *const expected[] = {"run",        "kernel",         "watts",         "measured_w", "power_w",
                                       "power.draw", "power.draw [W]", "mean HW_power", NULL};
enum { FIRST_WATTS_NAME = 2 };

struct reader {
    const ww_calibration_options *options;
    struct ww_calibration *calibration;
    struct table table;
    size_t row, watts_column;
    struct ww_model model; /* of the row's run */
    ww_error *error;
};

static bool find_watts_column(struct reader *reader)
{
    const char *const *name = expected + FIRST_WATTS_NAME;
    while (*name && table_column(&reader->table, *name) == TABLE_NO_COLUMN)
        name++;
    return table_require(&reader->table, *name ? *name : "watts", &reader->watts_column, reader->error);
}

/* nvidia-smi writes the unit after the number, unless it is told not to. */
static bool parse_with_unit(const char *text, double *watts)
{
    char number[64];
    size_t length = strlen(text);
    if (length == 0 || length > sizeof number || (text[--length] != 'W' && text[length] != 'w'))
        return false;
    while (length && text[length - 1] == ' ')
        length--;
    snprintf(number, sizeof number, "%.*s", (int)length, text);
    return !strchr(number, ',') && decimal_parse(number, '.', watts);
}

static bool end_measurement(struct reader *reader, const char *label)
{
    const struct table *table = &reader->table;
    const char *text = table_text(table, reader->row, reader->watts_column);
    double watts;
    if (!parse_with_unit(text, &watts) &&
        !table_amount(table, reader->row, reader->watts_column, &watts, reader->error))
        return false;
    double start_j = 0;
    for (uint32_t i = 0; i < reader->calibration->start.count; i++)
        start_j += reader->calibration->energy_j[i];
    const double start_w = start_j / reader->calibration->seconds;
    if (!(watts > start_w / 100 && watts < start_w * 100))
        return fail_cell(table, reader->row, reader->watts_column, reader->error,
                         "%g W is too far from the %.4g W that the starting energies give; check its unit", watts,
                         start_w);
    return calibration_add_watts(reader->calibration, label,
                                 table_text(table, reader->row, table_column(table, "program")), watts, reader->error);
}

/* Rows of counters */

static bool read_counter_rows(struct reader *reader)
{
    const ww_calibration_options *options = reader->options;
    const struct table *table = &reader->table;
    struct energies *start = &reader->calibration->start;
    struct counter_rows rows;
    if (!energies_load(start, options->energies ? options->energies : options->model->power_energies, reader->error) ||
        !counter_rows_open(&rows, table, reader->watts_column, options->listener, reader->error) ||
        !counter_rows_refuse_totals(&rows, reader->error))
        return false;
    for (reader->row = 0; reader->row < table->row_count; reader->row++) {
        struct measured_work work;
        if (!counter_rows_read(&rows, reader->row, options->model, start->voltage, &work, reader->error))
            return false;
        calibration_add_work(reader->calibration, &work, options->model->model_name);
        char number[32];
        snprintf(number, sizeof number, "%zu", reader->row + 1);
        const char *label = table_text(table, reader->row, rows.label_column);
        if (!end_measurement(reader, *label ? label : number))
            return false;
    }
    return true;
}

/* Rows that name runs */

static bool load_energies_of_run(struct reader *reader, ww_results *results, int64_t run_id)
{
    sqlite3_stmt *row = sql_prepare(results, reader->error,
                                    "SELECT energies, energies_text FROM runs JOIN run_inputs USING (run_id) "
                                    "WHERE run_id = %lld",
                                    (long long)run_id);
    const bool parsed = !sql_next(row) || energies_parse(&reader->calibration->start, sql_column_text(row, 0),
                                                         sql_column_text(row, 1), reader->error);
    return sql_finish(results, row, reader->error) && parsed;
}

/* Watts are measured over whole kernels, so a run that stopped early says nothing about them. */
static bool load_model_of_whole_run(struct reader *reader, ww_results *results, int64_t run_id, size_t column)
{
    sqlite3_stmt *row = sql_prepare(results, reader->error,
                                    "SELECT status = 'complete', finished, model_text"
                                    " FROM runs LEFT JOIN run_inputs USING (run_id) WHERE run_id = %lld",
                                    (long long)run_id);
    bool loaded = sql_next(row);
    if (loaded && !sqlite3_column_int(row, 0))
        loaded =
            fail_cell(&reader->table, reader->row, column, reader->error,
                      "run %" PRId64 " is partial%s, so its counters are not those of the measured work; run it whole",
                      run_id, sqlite3_column_int(row, 1) ? "" : " (killed, or still being written)");
    loaded = loaded && model_parse(&reader->model, results->path, sql_column_text(row, 2), reader->error);
    return sql_finish(results, row, reader->error) && loaded;
}

enum kernel_column { NAME, MODEL, SMS, CLOCK, VOLTAGE, FIRST_COUNTER };

/* A kernel is chosen by its number, by its whole name, or else by a part of its name. */
static sqlite3_stmt *select_kernels(ww_results *results, int64_t run_id, const char *kernel, ww_error *error)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendall(sql, "SELECT name, r.model, r.sms, k.clock_mhz, k.voltage");
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        sqlite3_str_appendf(sql, ", k.\"%w\"", counter_table[counter].name);
    sqlite3_str_appendf(sql,
                        " FROM runs r JOIN kernels k USING (run_id) JOIN codes USING (run_id, code_id)"
                        " WHERE run_id = %lld",
                        (long long)run_id);
    if (*kernel && !kernel[strspn(kernel, "0123456789")])
        sqlite3_str_appendf(sql, " AND kernel_id = CAST(%Q AS INTEGER)", kernel);
    else if (*kernel)
        sqlite3_str_appendf(sql,
                            " AND iif(EXISTS (SELECT 1 FROM codes c WHERE c.run_id = r.run_id AND %Q IN (c.name,"
                            " c.mangled_name)), %Q IN (name, mangled_name), instr(lower(name), lower(%Q)))",
                            kernel, kernel, kernel);
    return sql_prepare_built(results, sql, error);
}

/* Kernels that overlap share their cycles, so a whole run's time comes from its SM-cycles, which they split. */
static void add_kernel(struct reader *reader, sqlite3_stmt *row)
{
    union counters counters;
    for (int counter = 0; counter < COUNTER_COUNT; counter++)
        counters.at[counter] = (uint64_t)sqlite3_column_int64(row, FIRST_COUNTER + counter);
    if (sqlite3_column_type(row, FIRST_COUNTER + COUNTER_tensor_work) == SQLITE_NULL)
        counters.tensor_work = counters.tensor_flops;
    const double sms = sqlite3_column_double(row, SMS);
    struct measured_work work = {.cycles = (double)counters.sm_cycles / sms,
                                 .point = operating_point_of(&reader->model, sms, sqlite3_column_double(row, CLOCK),
                                                             sqlite3_column_double(row, VOLTAGE))};
    activity_add(&work.activity, &counters);
    if (work.cycles > 0)
        calibration_add_work(reader->calibration, &work, sql_column_text(row, MODEL));
}

static bool add_kernels(struct reader *reader, ww_results *results, int64_t run_id, size_t column)
{
    const char *kernel = table_text(&reader->table, reader->row, column);
    sqlite3_stmt *rows = select_kernels(results, run_id, kernel, reader->error);
    char first[256] = "", name[sizeof first] = "";
    while (strcmp(first, name) == 0 && sql_next(rows)) {
        if (*kernel)
            snprintf(name, sizeof name, "%s", sql_column_text(rows, NAME));
        if (!*first)
            memcpy(first, name, sizeof name);
        add_kernel(reader, rows);
    }
    if (!sql_finish(results, rows, reader->error))
        return false;
    if (strcmp(first, name) != 0)
        return fail_cell(&reader->table, reader->row, column, reader->error,
                         "'%s' is part of both %s and %s; give more of the name, or a number", kernel, first, name);
    return reader->calibration->seconds > 0 ||
           fail_at(reader->error, reader->table.path, table_line(&reader->table, reader->row),
                   "run %" PRId64 " has no kernel '%s'; 'warpwatt report kernels --run %" PRId64 "' lists them", run_id,
                   kernel, run_id);
}

static bool read_run_row(struct reader *reader, ww_results *results, size_t run_column)
{
    const struct table *table = &reader->table;
    const size_t kernel_column = table_column(table, "kernel");
    const char *run = table_text(table, reader->row, run_column),
               *kernel = table_text(table, reader->row, kernel_column);
    int64_t run_id;
    if (!*run)
        return fail_cell(table, reader->row, run_column, reader->error, "the value is missing");
    if (!ww_results_find_run(results, run, &run_id, reader->error))
        return fail_cell(table, reader->row, run_column, reader->error, "%s", reader->error->message);
    if (!results_lock(results, reader->error))
        return false;
    const bool added = load_model_of_whole_run(reader, results, run_id, run_column) &&
                       (reader->calibration->start.count || load_energies_of_run(reader, results, run_id)) &&
                       add_kernels(reader, results, run_id, kernel_column);
    results_unlock(results);
    char label[256];
    snprintf(label, sizeof label, "%s%s%s", run, *kernel ? ": " : "", kernel);
    return added && end_measurement(reader, label);
}

static bool read_run_rows(struct reader *reader)
{
    const ww_calibration_options *options = reader->options;
    size_t run_column;
    if (!table_require(&reader->table, "run", &run_column, reader->error) ||
        (options->energies && !energies_load(&reader->calibration->start, options->energies, reader->error)))
        return false;
    ww_results *results = ww_results_open(options->database, WW_READ, reader->error);
    bool was_read = results != NULL;
    for (reader->row = 0; was_read && reader->row < reader->table.row_count; reader->row++)
        was_read = read_run_row(reader, results, run_column);
    ww_results_close(results);
    return was_read;
}

static bool read_measurements(struct reader *reader)
{
    const struct table *table = &reader->table;
    if (!find_watts_column(reader))
        return false;
    if (table->row_count == 0 || table->row_count > MOST_MEASUREMENTS)
        return fail_at(reader->error, table->path, 0, "there are %zu measurements; give from 1 to %d", table->row_count,
                       MOST_MEASUREMENTS);
    if (table_column(table, "run") != TABLE_NO_COLUMN)
        return read_run_rows(reader);
    for (size_t column = 0; column < table->column_count; column++)
        if (is_counter_heading(table_heading(table, column)))
            return read_counter_rows(reader);
    return fail_at(reader->error, table->path, 0, "say what ran: add a column 'run', or 'cycles' and counters");
}

ww_calibration *ww_calibrate(const ww_calibration_options *options, ww_error *error)
{
    struct reader reader = {.options = options, .calibration = calloc(1, sizeof *reader.calibration), .error = error};
    if (!reader.calibration)
        return fail_memory(error), NULL;
    const bool fitted = counter_table_read(&reader.table, options->measurements, expected, error) &&
                        read_measurements(&reader) && calibration_fit(reader.calibration, options, error);
    table_free(&reader.table);
    if (!fitted)
        ww_calibration_free(reader.calibration);
    return fitted ? reader.calibration : NULL;
}
