/* A CSV file of design points: a row for each, with a column for each key. An empty cell leaves the model's value. */
#include "sweep/space.h"

#include "base/escape.h"
#include "base/numbers.h"
#include "base/table.h"
#include <string.h>

enum { TRACE, MODEL, DESIGN, OTHER_COLUMNS };
static const char *const other_names[OTHER_COLUMNS] = {"trace", "model", "design"};

struct points_file {
    struct table table;
    size_t others[OTHER_COLUMNS];
    size_t key_count;
    struct {
        const struct parameter *parameter;
        size_t column;
    } keys[MOST_PARAMETERS];
};

static bool check_unnamed_column(const struct table *table, size_t column, ww_error *error)
{
    for (size_t row = 0; row < table->row_count; row++)
        if (*table_text(table, row, column))
            return fail_at(error, table->path, table_line(table, row), "column %zu has a value but no name",
                           column + 1);
    return true;
}

static bool is_note(const char *heading)
{
    static const char *const words[] = {"note", "comment", "remark", "description"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(heading, words[i]) == heading)
            return true;
    return false;
}

/* A column that means nothing is refused, since it may be a mistyped key. */
static bool read_heading(struct points_file *file, struct space *space, size_t column, ww_error *error)
{
    const struct table *table = &file->table;
    const char *heading = table_heading(table, column);
    if (!*heading)
        return check_unnamed_column(table, column, error);
    if (is_note(heading))
        return true;
    for (size_t other = 0; other < OTHER_COLUMNS; other++)
        if (table_names_match(heading, other_names[other]))
            return table_require(table, other_names[other], &file->others[other], error);

    const struct parameter *parameter = space_claim_key(space, heading, error);
    if (!parameter)
        return fail_again_at(error, table->path, table->records.items[table->header].line,
                             "%s (other columns may be trace, model, design and note)", error->message);
    file->keys[file->key_count].parameter = parameter;
    file->keys[file->key_count++].column = column;
    return true;
}

static bool read_setting(const struct table *table, size_t row, size_t column, const struct parameter *parameter,
                         struct space *space, ww_error *error)
{
    const char *value = table_text(table, row, column);
    char number[REAL_TEXT_BYTES];
    if (!*value)
        return true;
    if (parameter->type == TYPE_INTEGER || parameter->type == TYPE_REAL) {
        double parsed;
        if (!table_number(table, row, column, &parsed, error))
            return false;
        format_real(number, parsed, 0);
        value = number;
    }
    return space_add_setting(space, parameter, value, error) ||
           fail_again_at(error, table->path, table_line(table, row), "%s", error->message);
}

static const char *optional_text(const struct points_file *file, size_t row, size_t other)
{
    const char *text = table_text(&file->table, row, file->others[other]);
    return *text ? text : NULL;
}

static bool read_row(const struct points_file *file, size_t row, struct space *space, ww_error *error)
{
    const struct choice choice = {.trace = optional_text(file, row, TRACE),
                                  .model = optional_text(file, row, MODEL),
                                  .name = optional_text(file, row, DESIGN),
                                  .line = table_line(&file->table, row)};
    bool read = space_add_choice(space, choice, error);
    for (size_t i = 0; read && i < file->key_count; i++)
        read = read_setting(&file->table, row, file->keys[i].column, file->keys[i].parameter, space, error);
    return read;
}

static bool check_one_source(const struct points_file *file, const struct space *space, ww_error *error)
{
    for (size_t i = 0; i < space->choices.count; i++) {
        const struct choice *given = &space->choices.items[i];
        const size_t other = given->trace ? TRACE : MODEL;
        if ((given->trace || given->model) && file->others[other] != TABLE_NO_COLUMN)
            return fail_at(error, file->table.path, 0, "it has a column '%s', so give no %s beside the file",
                           other_names[other], other_names[other]);
    }
    return true;
}

bool space_parse_points(struct space *space, const char *path, const char *text, ww_error *error)
{
    const char *expected[OTHER_COLUMNS + MOST_PARAMETERS + 1] = {0};
    struct points_file file = {0};
    for (size_t i = 0; i < PARAMETER_COUNT; i++) /* from the clock on, for the examples in an error */
        expected[i] = parameter_table[(i + PARAMETER_clock_core_mhz) % PARAMETER_COUNT].name;
    for (size_t i = 0; i < OTHER_COLUMNS; i++) {
        expected[PARAMETER_COUNT + i] = other_names[i];
        file.others[i] = TABLE_NO_COLUMN;
    }
    for (size_t i = PARAMETER_COUNT; model_parameter(&space->scratch, i); i++)
        expected[OTHER_COLUMNS + i] = model_parameter(&space->scratch, i)->name;
    if (!table_parse(&file.table, path, text, expected, error))
        return false;

    bool read = file.table.row_count || fail_at(error, path, 0, "there is no point below the header");
    for (size_t column = 0; read && column < file.table.column_count; column++)
        read = read_heading(&file, space, column, error);
    read = read && check_one_source(&file, space, error) &&
           table_refuse_totals(&file.table, file.others[DESIGN], "design", error) && space_add_axis(space, error);
    for (size_t row = 0; read && row < file.table.row_count; row++)
        read = read_row(&file, row, space, error);
    table_free(&file.table);
    return read;
}
