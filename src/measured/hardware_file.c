/* Reads either kind of file into a profile, and finds a launch's entry in it. */
#include "measured/hardware_file.h"

#include "base/numbers.h"
#include "base/spelling.h"
#include "base/text.h"
#include "power/counter_rows.h"
#include "trace/selection.h"
#include <math.h>
#include <string.h>

/* Notes whether an earlier benchmark has the latest row's kernel too. */
static bool note_rival(struct hardware_file *file, const char *kernel_name)
{
    const size_t row = file->rows.count - 1;
    const uint32_t id = intern(&file->kernel_names, kernel_name, strlen(kernel_name));
    if (id == INTERN_NONE || (id == file->first_rows.count && !array_push(&file->first_rows, row)))
        return false;
    struct hardware_row *first = &file->rows.items[file->first_rows.items[id]];
    if (!table_names_match(first->benchmark, file->rows.items[row].benchmark))
        first->rival = row;
    return true;
}

static const char *copy_cell(struct hardware_file *file, const struct table *table, size_t row, const char *heading)
{
    const char *text = table_text(table, row, table_column(table, heading));
    return arena_copy(&file->arena, text, strlen(text));
}

static bool add_row(struct hardware_file *file, const struct counter_rows *rows, size_t row,
                    const struct ww_model *model, ww_error *error)
{
    struct measured_work work;
    if (!counter_rows_read(rows, row, model, 0, &work, error))
        return false;
    struct profiled_kernel kernel = {.name = copy_cell(file, rows->table, row, "Kernel"),
                                     .line = table_line(rows->table, row)};
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        kernel.at[counter] = counter_rows_have(rows, counter) ? work.activity.at[counter] : NAN;
    if (counter_rows_have(rows, COUNTER_idle_sm_cycles))
        kernel.at[COUNTER_active_sm_cycles] = work.activity.at[COUNTER_active_sm_cycles];
    kernel.at[MEASURE_cycles] = work.cycles;
    kernel.at[MEASURE_seconds] = NAN;
    const struct hardware_row more = {.benchmark = copy_cell(file, rows->table, row, "Benchmark"),
                                      .voltage = counter_rows_have(rows, FIELD_VOLTAGE) ? work.point.voltage : 0};
    struct profile *profile = &file->profile;
    return (kernel.name && more.benchmark && array_push(&profile->kernels, kernel) && array_push(&file->rows, more) &&
            note_rival(file, kernel.name)) ||
           fail_memory(error);
}

/* AccelWattch's hits include merged misses. */
static void note_inclusions(struct profile *profile, const struct counter_rows *rows)
{
    for (unsigned measure = 0; measure < MEASURE_COUNT; measure++) {
        const struct accelwattch_input *theirs = measure < COUNTER_COUNT ? rows->named_as[measure] : NULL;
        profile->including[measure] =
            theirs && theirs->merges != INPUT_NONE ? (enum counter)theirs->merges : COUNTER_NONE;
    }
}

static bool add_rows(struct hardware_file *file, const struct counter_rows *rows, const char *benchmark,
                     const struct ww_model *model, ww_error *error)
{
    const struct table *table = rows->table;
    size_t kernel_column, benchmark_column = TABLE_NO_COLUMN;
    if (!table_require(table, "Kernel", &kernel_column, error) ||
        (benchmark && !table_require(table, "Benchmark", &benchmark_column, error)))
        return false;
    note_inclusions(&file->profile, rows);
    struct spelling spelling = {.typed = benchmark};
    for (size_t row = 0; row < table->row_count; row++) {
        const char *name = table_text(table, row, benchmark_column);
        if (benchmark && !table_names_match(name, benchmark))
            spelling_consider(&spelling, name);
        else if (!add_row(file, rows, row, model, error))
            return false;
    }
    return file->rows.count || fail_at(error, file->profile.path, 0, "there is no benchmark '%s'; the nearest is '%s'",
                                       benchmark, spelling.nearest);
}

static bool read_table(struct hardware_file *file, const char *text, const char *benchmark,
                       const struct ww_model *model, const ww_listener *listener, ww_error *error)
{
    struct table table;
    struct counter_rows rows;
    if (!counter_table_parse(&table, file->profile.path, text, (const char *const[]){"Benchmark", "Kernel", NULL},
                             error))
        return false;
    const bool was_read = counter_rows_open(&rows, &table, TABLE_NO_COLUMN, listener, error) &&
                          counter_rows_refuse_totals(&rows, error) && add_rows(file, &rows, benchmark, model, error);
    table_free(&table);
    return was_read;
}

bool hardware_file_read(struct hardware_file *file, const char *path, const char *benchmark,
                        const struct ww_model *model, const ww_listener *listener, ww_error *error)
{
    *file = (struct hardware_file){.profile.path = path};
    char *text = text_read(path, COUNTER_TABLE_LIMIT_MIB, error);
    if (!text)
        return false;
    bool was_read;
    if (!profile_recognizes(text))
        was_read = read_table(file, text, benchmark, model, listener, error);
    else if (benchmark)
        was_read = fail_at(error, path, 0, "a profiler's export has no benchmarks; leave out --hw-benchmark");
    else
        was_read = profile_parse(&file->profile, path, text, error);
    free(text);
    return was_read;
}

void hardware_file_free(struct hardware_file *file)
{
    profile_free(&file->profile);
    array_free(&file->rows);
    array_free(&file->launches);
    intern_free(&file->kernel_names);
    array_free(&file->first_rows);
    arena_free(&file->arena);
}

static bool list_launches(struct hardware_file *file, struct trace *trace, const struct selection *selection,
                          ww_error *error)
{
    uint32_t position = 0, number = 0;
    for (size_t command = 0; command < trace_summary(trace)->command_count; command++) {
        if (trace_command_at(trace, command).kind != COMMAND_LAUNCH || !selection_may_match(selection, ++position))
            continue;
        struct launch *launch = launch_open(trace, command, error);
        if (!launch)
            return true; /* the replay will end there too, and say why */
        number = max_u32(launch->traced_id, max_u32(position, number + 1));
        const struct dimensions grid = launch->grid, block = launch->block;
        const struct paired_launch listed = {
            .name = launch->name, .number = number, .shape = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}}};
        const bool is_selected = selection_matches(selection, position, launch);
        launch_close(launch);
        if (is_selected && !array_push(&file->launches, listed))
            return fail_memory(error);
    }
    return true;
}

bool hardware_file_pair(struct hardware_file *file, struct trace *trace, const char *kernels,
                        const ww_listener *listener, ww_error *error)
{
    struct selection *selection = selection_parse(kernels, error);
    const bool paired = selection && list_launches(file, trace, selection, error) &&
                        profile_pair(&file->profile, file->launches.items, file->launches.count, &file->pairing, error);
    selection_free(selection);
    if (paired && !file->rows.count) /* a table's row is for every launch of its kernel */
        pairing_warn(&file->pairing, file->profile.path, listener);
    return paired;
}

const struct profiled_kernel *hardware_file_row(const struct hardware_file *file, uint32_t kernel_id, double *voltage,
                                                ww_error *error)
{
    const struct paired_launch *launch = &file->launches.items[(kernel_id - 1) % file->launches.count];
    const struct profiled_kernel *kernel = launch->row;
    *voltage = 0;
    if (!kernel)
        *error = file->pairing.why;
    if (!kernel || !file->rows.count)
        return kernel;
    const struct hardware_row *row = &file->rows.items[kernel - file->profile.kernels.items];
    *voltage = row->voltage;
    if (!row->rival)
        return kernel;
    error_set(error, file->profile.path, kernel->line,
              "both '%.100s' and '%.100s' have a row for %.200s; choose one with --hw-benchmark", row->benchmark,
              file->rows.items[row->rival].benchmark, launch->name);
    return NULL;
}
