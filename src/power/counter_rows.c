/* Reads rows of counters, and fills in those that follow from the others. */
#include "power/counter_rows.h"

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/text.h"
#include "power/curve.h"
#include <math.h>
#include <string.h>

enum { WARP_LANES = 32, VOLTA_FLOPS_PER_TENSOR_LANE = 16, MOST_OTHER_COLUMNS = 16 };

static const double most_count = 1e24;

static const struct {
    const char *name, *accelwattch_name;
    double least, most;
} fields[FIELD_COUNT - INPUT_COUNT] = {
    {"cycles", "Elapsed_Cycles", 1, 1e18},
    {"clock_mhz", "core_mhz", 1, 1e5},
    {"sms", "num_sms", 1, 1e6},
    {"voltage", "Chip Voltage", 0.1, 5},
    {"threads_per_warp", "active_lanes", 0, WARP_LANES},
};

/* FIELD_COUNT if the heading means nothing here. */
static unsigned field_named(const char *heading)
{
    const struct accelwattch_input *theirs = accelwattch_input_named(heading);
    if (theirs)
        return theirs->input;
    for (unsigned input = 0; input < INPUT_COUNT; input++)
        if (table_names_match(heading, input_name(input)))
            return input;
    unsigned i = 0;
    while (i < COUNT_OF(fields) && !table_names_match(heading, fields[i].name) &&
           !table_names_match(heading, fields[i].accelwattch_name))
        i++;
    return INPUT_COUNT + i;
}

bool is_counter_heading(const char *heading)
{
    return field_named(heading) != FIELD_COUNT;
}

bool counter_table_parse(struct table *table, const char *path, const char *text, const char *const *other,
                         ww_error *error)
{
    const char *expected[MOST_OTHER_COLUMNS + 2 * FIELD_COUNT];
    size_t count = 0;
    while (*other && count < MOST_OTHER_COLUMNS)
        expected[count++] = *other++;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        expected[count++] = fields[i].name;
    expected[count++] = fields[0].accelwattch_name;
    for (unsigned input = 0; input < INPUT_COUNT; input++)
        expected[count++] = input_name(input);
    for (const struct accelwattch_input *input = accelwattch_inputs; input->name; input++)
        expected[count++] = input->name;
    expected[count] = NULL;
    return table_parse(table, path, text, expected, error);
}

bool counter_table_read(struct table *table, const char *path, const char *const *other, ww_error *error)
{
    char *text = text_read(path, COUNTER_TABLE_LIMIT_MIB, error);
    const bool parsed = text && counter_table_parse(table, path, text, other, error);
    free(text);
    return parsed;
}

static bool holds_numbers(const struct table *table, size_t column)
{
    double value;
    const char *text = table_text(table, 0, column);
    return decimal_parse(text, '.', &value) || decimal_parse(text, ',', &value);
}

bool counter_rows_open(struct counter_rows *rows, const struct table *table, size_t other_column,
                       const ww_listener *listener, ww_error *error)
{
    *rows = (struct counter_rows){.table = table, .label_column = TABLE_NO_COLUMN};
    for (unsigned field = 0; field < FIELD_COUNT; field++)
        rows->columns[field] = TABLE_NO_COLUMN;
    if (!table->row_count)
        return fail_at(error, table->path, 0, "there are no rows below the header");

    char unknown[256] = "";
    for (size_t column = 0; column < table->column_count; column++) {
        const char *heading = table_heading(table, column);
        const unsigned field = field_named(heading);
        if (field == FIELD_COUNT) {
            if (column != other_column && rows->label_column == TABLE_NO_COLUMN)
                rows->label_column = column;
            if (column != other_column && *heading && holds_numbers(table, column))
                snprintf(unknown + strlen(unknown), sizeof unknown - strlen(unknown), " '%s'", heading);
            continue;
        }
        if (rows->columns[field] != TABLE_NO_COLUMN)
            return fail_at(error, table->path, 0, "the columns '%s' and '%s' hold the same thing; keep one",
                           table_heading(table, rows->columns[field]), heading);
        rows->columns[field] = column;
        if (field < INPUT_COUNT)
            rows->named_as[field] = accelwattch_input_named(heading);
    }
    if (rows->columns[FIELD_CYCLES] == TABLE_NO_COLUMN)
        return table_require(table, fields[0].name, &rows->columns[FIELD_CYCLES], error);
    if (*unknown)
        notify_warning(listener, "%s: these columns name no counter, and are not priced:%s", table->path, unknown);
    return true;
}

bool counter_rows_refuse_totals(const struct counter_rows *rows, ww_error *error)
{
    return table_refuse_totals(rows->table, rows->label_column, "measurement", error);
}

bool counter_rows_have(const struct counter_rows *rows, unsigned field)
{
    return rows->columns[field] != TABLE_NO_COLUMN;
}

/* Leaves the value as it is if there is no such column. */
static bool read_field(const struct counter_rows *rows, size_t row, unsigned field, double *value, ww_error *error)
{
    const double least = field < INPUT_COUNT ? 0 : fields[field - INPUT_COUNT].least;
    const double most = field < INPUT_COUNT ? most_count : fields[field - INPUT_COUNT].most;
    const size_t column = rows->columns[field];
    return !counter_rows_have(rows, field) ||
           (table_amount(rows->table, row, column, value, error) &&
            ((*value >= least && *value <= most) ||
             fail_cell(rows->table, row, column, error, "%g is not from %g to %g", *value, least, most)));
}

static bool read_inputs(const struct counter_rows *rows, size_t row, struct measured_work *work, ww_error *error)
{
    double *at = work->activity.at;
    for (unsigned input = 0; input < INPUT_COUNT; input++) {
        if (!read_field(rows, row, input, &at[input], error))
            return false;
        if (rows->named_as[input])
            at[input] *= accelwattch_unit(rows->named_as[input], work->cycles, work->point.sizes.at[SIZE_SMS]);
    }
    if (!counter_rows_have(rows, INPUT_scheduled_insts))
        at[INPUT_scheduled_insts] = at[COUNTER_warp_insts];
    if (!counter_rows_have(rows, COUNTER_pipeline_lanes))
        at[COUNTER_pipeline_lanes] = at[COUNTER_thread_insts];
    if (!counter_rows_have(rows, COUNTER_tensor_flops))
        at[COUNTER_tensor_flops] = at[COUNTER_tensor_lanes] * VOLTA_FLOPS_PER_TENSOR_LANE;
    if (!counter_rows_have(rows, COUNTER_tensor_work))
        at[COUNTER_tensor_work] = at[COUNTER_tensor_flops];
    return true;
}

/* With no word of idle SMs, all are active. */
static bool find_active_sms(const struct counter_rows *rows, size_t row, struct measured_work *work, ww_error *error)
{
    double *at = work->activity.at;
    const unsigned given =
        counter_rows_have(rows, COUNTER_idle_sm_cycles) ? COUNTER_idle_sm_cycles : COUNTER_active_sm_cycles;
    const double sm_cycles = work->cycles * work->point.sizes.at[SIZE_SMS];
    if (at[given] > sm_cycles * (1 + 1e-9))
        return fail_cell(rows->table, row, rows->columns[given], error,
                         "this means %g SMs, and the chip has %g; give an 'sms' column, or another --model",
                         at[given] / work->cycles, work->point.sizes.at[SIZE_SMS]);
    if (given == COUNTER_idle_sm_cycles || !counter_rows_have(rows, given))
        at[COUNTER_active_sm_cycles] = at[given] < sm_cycles ? sm_cycles - at[given] : 0;
    return true;
}

/* With no word of active lanes, any arithmetic is on full warps. */
static bool find_active_lanes(const struct counter_rows *rows, size_t row, double *at, ww_error *error)
{
    if (!counter_rows_have(rows, FIELD_LANES) && counter_rows_have(rows, COUNTER_alu_insts) &&
        counter_rows_have(rows, COUNTER_alu_active_lanes))
        return true;
    at[COUNTER_alu_insts] = 1;
    at[COUNTER_alu_active_lanes] = 0;
    for (unsigned lanes = COUNTER_int_lanes; lanes <= COUNTER_texture_lanes; lanes++)
        if (at[lanes] > 0)
            at[COUNTER_alu_active_lanes] = WARP_LANES;
    return read_field(rows, row, FIELD_LANES, &at[COUNTER_alu_active_lanes], error);
}

/* A stored run's static categories were taken period by period, so they are kept. */
static bool derive(const struct counter_rows *rows, size_t row, struct measured_work *work, ww_error *error)
{
    if (!find_active_sms(rows, row, work, error))
        return false;
    struct activity derived = work->activity;
    if (!find_active_lanes(rows, row, derived.at, error))
        return false;
    activity_derive(&derived, work->cycles * work->point.sizes.at[SIZE_SMS]);
    unsigned last_derived = COUNTER_static_mixed_lanes;
    for (unsigned counter = COUNTER_static_light; counter <= COUNTER_static_mixed_lanes; counter++)
        if (counter_rows_have(rows, counter))
            last_derived = COUNTER_idle_sm_cycles;
    for (unsigned counter = COUNTER_sm_cycles; counter <= last_derived; counter++)
        work->activity.at[counter] = derived.at[counter];
    return true;
}

bool counter_rows_read(const struct counter_rows *rows, size_t row, const struct ww_model *model, double voltage,
                       struct measured_work *work, ww_error *error)
{
    *work = (struct measured_work){.point = operating_point_of(model, model->gpu_sms, model->clock_core_mhz, voltage)};
    struct operating_point *point = &work->point;
    double sm_cycles = 0;
    if (!read_field(rows, row, FIELD_CYCLES, &work->cycles, error) ||
        !read_field(rows, row, COUNTER_sm_cycles, &sm_cycles, error))
        return false;
    if (sm_cycles >= 1)
        point->sizes.at[SIZE_SMS] = sm_cycles / work->cycles;
    return read_field(rows, row, FIELD_SMS, &point->sizes.at[SIZE_SMS], error) &&
           read_field(rows, row, FIELD_CLOCK, &point->clock_mhz, error) &&
           model_voltage(model, point->clock_mhz, &point->voltage, error) &&
           read_field(rows, row, FIELD_VOLTAGE, &point->voltage, error) && read_inputs(rows, row, work, error) &&
           derive(rows, row, work, error);
}

double work_seconds(const struct measured_work *work)
{
    return work->cycles / (work->point.clock_mhz * 1e6);
}

double work_watts(const struct measured_work *work, const struct energies *energies, const struct energy *energy)
{
    const double *at = work->activity.at;
    const bool counts_polls = input_counter(energy->input, MACHINE_NVIDIA) == COUNTER_warp_insts;
    const double count = fmax(at[energy->input] - (counts_polls ? at[COUNTER_skipped_insts] : 0), 0);
    return energy_joules(energies, energy, &work->point) * count / work_seconds(work);
}
