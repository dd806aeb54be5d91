/* Reads the starting energies, the boards and the measurements, and names the factors that the fit may move. */
#include "study.h"

#include "base/numbers.h"
#include <string.h>

static const double fixed = 1e-3, ratio_doubt = 0.2, family_doubt = 0.25, board_doubt = 0.1, activity_doubt = 1;

static const char *const domain_names[DOMAIN_COUNT] = {"sm", "tensor", "l2", "dram", "static", "constant"};

static uint32_t factor_named(struct study *study, const char *owner, const char *part, double doubt)
{
    char name[2 * ENERGY_NAME_BYTES];
    snprintf(name, sizeof name, "%s %s", owner, part);
    const uint32_t factor = min_u32(intern(&study->factor_names, name, strlen(name)), MOST_FACTORS - 1);
    study->doubts[factor] = doubt;
    return factor;
}

static enum domain domain_of(const struct component *component)
{
    for (enum domain domain = DOMAIN_L2; domain < DOMAIN_COUNT; domain++)
        if (strcmp(component->group, domain_names[domain]) == 0)
            return domain;
    return strcmp(component->name, "TENSORP") == 0 ? DOMAIN_TENSOR : DOMAIN_SM;
}

/* A component's events share a ratio. Leakage and constant power move only with their domain. */
static bool read_start(struct study *study, ww_error *error)
{
    if (!energies_load(&study->start, "bench/energies/start.csv", error))
        return false;
    for (uint32_t i = 0; i < study->start.count; i++) {
        const struct energy *energy = &study->start.items[i];
        const struct component *component = &study->start.components[energy->component];
        study->domains[i] = domain_of(component);
        study->ratio_factors[i] = energy->kind == ENERGY_EVENT
                                      ? factor_named(study, component->name, "ratio", ratio_doubt)
                                      : factor_named(study, "", "", fixed);
    }
    return true;
}

static const char *text_in(const struct table *table, size_t row, const char *column)
{
    return table_text(table, row, table_column(table, column));
}

static bool read_amount(const struct table *table, size_t row, const char *name, double *value, ww_error *error)
{
    size_t column;
    return table_require(table, name, &column, error) && table_amount(table, row, column, value, error);
}

static bool read_board(struct study *study, size_t row, struct board *board, ww_error *error)
{
    const struct table *table = &study->board_table;
    board->name = text_in(table, row, "board");
    board->description = text_in(table, row, "description");
    board->measured_on = text_in(table, row, "measured_on");
    const char *like = text_in(table, row, "like");
    const char *const settings[] = {text_in(table, row, "setting"), text_in(table, row, "second_setting")};
    bool is_read = model_load(&board->model, *like ? like : board->name, error) &&
                   (!*board->description || read_amount(table, row, "area_mm2", &board->area_mm2, error));
    for (size_t i = 0; is_read && i < COUNT_OF(settings); i++)
        is_read = !*settings[i] || model_set(&board->model, settings[i], error);
    for (enum domain domain = 0; is_read && domain < DOMAIN_COUNT; domain++) {
        const char *family = text_in(table, row, domain == DOMAIN_DRAM ? "memory" : "process");
        board->family_factors[domain] = factor_named(study, family, domain_names[domain], family_doubt);
        board->own_factors[domain] = factor_named(study, board->name, domain_names[domain], board_doubt);
        is_read = read_amount(table, row, domain_names[domain], &board->start[domain], error);
    }
    return is_read;
}

static bool read_boards(struct study *study, ww_error *error)
{
    struct table *table = &study->board_table;
    if (!counter_table_read(table, "bench/energies/boards.csv", (const char *const[]){"board", "process", NULL}, error))
        return false;
    if (table->row_count > MOST_BOARDS)
        return fail_at(error, table->path, 0, "there are more than %d boards", MOST_BOARDS);
    for (; study->board_count < table->row_count; study->board_count++)
        if (!read_board(study, study->board_count, &study->boards[study->board_count], error))
            return false;
    return true;
}

static bool read_measurement(struct study *study, const struct counter_rows *rows, size_t row,
                             struct measurement *measurement, ww_error *error)
{
    const struct table *table = rows->table;
    for (size_t i = 0; i < study->board_count; i++)
        if (strcmp(study->boards[i].name, text_in(table, row, "board")) == 0)
            measurement->board = &study->boards[i];
    if (!measurement->board)
        return fail_cell(table, row, table_column(table, "board"), error, "boards.csv has no such board");
    const char *data = text_in(table, row, "data");
    measurement->name = text_in(table, row, "name");
    measurement->program = text_in(table, row, "program");
    measurement->activity_factor = factor_named(study, data, "activity", *data ? activity_doubt : fixed);

    struct measured_work work;
    if (!read_amount(table, row, "watts", &measurement->watts, error) ||
        !read_amount(table, row, "doubt", &measurement->doubt, error) ||
        !counter_rows_read(rows, row, &measurement->board->model, study->start.voltage, &work, error))
        return false;
    measurement->clock_mhz = work.point.clock_mhz;
    for (uint32_t i = 0; i < study->start.count; i++)
        measurement->start_w[i] = work_watts(&work, &study->start, &study->start.items[i]);
    return true;
}

bool study_read(struct study *study, ww_error *error)
{
    struct table *table = &study->measurement_table;
    struct counter_rows rows;
    if (!read_start(study, error) || !read_boards(study, error) ||
        !counter_table_read(table, "bench/energies/measurements.csv", (const char *const[]){NULL}, error) ||
        !counter_rows_open(&rows, table, TABLE_NO_COLUMN, NULL, error) ||
        !(array_extend(&study->measurements, table->row_count) || fail_memory(error)))
        return false;
    for (size_t row = 0; row < table->row_count; row++)
        if (!read_measurement(study, &rows, row, &study->measurements.items[row], error))
            return false;
    return study->factor_names.keys.count < MOST_FACTORS || fail(error, "there are too many factors to fit");
}
