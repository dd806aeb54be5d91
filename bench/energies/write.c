/* Writes the first board's energies in full, and every other board's as factors on them. */
#include "study.h"

#include "base/escape.h"
#include "base/numbers.h"
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_KERNELS_TO_VALIDATE = 10 };

struct errors {
    size_t count;
    double fitted, left_out;
    double clock_mhz; /* 0 if they differ */
};

static struct errors errors_of(const struct study *study, const struct board *board)
{
    struct errors errors = {0};
    for (size_t i = 0; i < study->measurements.count; i++) {
        const struct measurement *measurement = &study->measurements.items[i];
        if (measurement->board != board || !*measurement->program)
            continue;
        errors.clock_mhz = !errors.count || errors.clock_mhz == measurement->clock_mhz ? measurement->clock_mhz : 0;
        errors.count++;
        errors.fitted += (fabs(measurement->fitted_w / measurement->watts - 1) - errors.fitted) / (double)errors.count;
        errors.left_out +=
            (fabs(measurement->left_out_w / measurement->watts - 1) - errors.left_out) / (double)errors.count;
    }
    return errors;
}

static double three_digits(double value)
{
    char text[REAL_TEXT_BYTES];
    format_real(text, value, 3);
    return strtod(text, NULL);
}

static void describe(struct energies *energies, const struct board *board, struct errors errors)
{
    snprintf(energies->description, sizeof energies->description, "%s", board->description);
    energies->standing = errors.count >= FEWEST_KERNELS_TO_VALIDATE ? STANDING_VALIDATED : STANDING_EXTRAPOLATED;
    energies->sizes = model_sizes(&board->model);
    energies->sizes.at[SIZE_L3_KIB] = 0;
    energies->area_mm2 = board->area_mm2;
    if (!errors.count)
        return;
    snprintf(energies->measured_error, sizeof energies->measured_error, "%.1f%% error on %zu %s left out of the fit",
             100 * errors.left_out, errors.count, board->measured_on);
    snprintf(energies->model, sizeof energies->model, "%s", board->name);
    energies->clock_mhz = errors.clock_mhz;
}

static void write_in_full(const struct study *study, const struct solution *solution, struct energies *energies,
                          FILE *stream)
{
    for (uint32_t i = 0; i < energies->count; i++)
        energies->items[i].value =
            three_digits(energies->items[i].value * exp(solution->logs[study->ratio_factors[i]]) *
                         board_factor(study->boards, study->domains[i], solution));
    energies_write(energies, NULL, stream);
}

static void write_as_factors(const struct study *study, const struct solution *solution, const struct board *board,
                             const struct energies *energies, FILE *stream)
{
    static const struct {
        const char *group;
        enum domain domain;
    } groups[] = {
        {"instruction", DOMAIN_SM}, {"registers", DOMAIN_SM}, {"compute", DOMAIN_SM},    {"l1", DOMAIN_SM},
        {"l2", DOMAIN_L2},          {"dram", DOMAIN_DRAM},    {"static", DOMAIN_STATIC}, {"constant", DOMAIN_CONSTANT}};
    double factors[DOMAIN_COUNT];
    for (enum domain domain = 0; domain < DOMAIN_COUNT; domain++)
        factors[domain] = board_factor(board, domain, solution) / board_factor(study->boards, domain, solution);
    energies_write_settings(energies, stream);
    fprintf(stream, "extends,%s\n\ncomponent,group,counter,value,unit\n", study->boards->name);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        fprintf(stream, ",%s,,%.3g,times\n", groups[i].group, factors[groups[i].domain]);
    fprintf(stream, "TENSORP,,,%.3g,times\n", factors[DOMAIN_TENSOR] / factors[DOMAIN_SM]);
}

static bool write_board(const struct study *study, const struct solution *solution, const struct board *board,
                        ww_error *error)
{
    const struct errors errors = errors_of(study, board);
    if (errors.count)
        printf("%-10s %2zu measurements: %4.1f%% fitted, %4.1f%% left out\n", board->name, errors.count,
               100 * errors.fitted, 100 * errors.left_out);
    struct energies energies = study->start;
    describe(&energies, board, errors);

    char path[2 * ENERGY_NAME_BYTES];
    snprintf(path, sizeof path, "models/energies/%s.csv", board->name);
    FILE *stream = fopen(path, "w");
    if (!stream)
        return fail_at(error, path, 0, "%s", strerror(errno));
    fputs("# Written by `make energies` from the tables in bench/energies. docs/energies.md has the method.\n", stream);
    if (board == study->boards)
        write_in_full(study, solution, &energies, stream);
    else
        write_as_factors(study, solution, board, &energies, stream);
    return fclose(stream) == 0 || fail_at(error, path, 0, "%s", strerror(errno));
}

bool study_write(const struct study *study, const struct solution *solution, ww_error *error)
{
    for (const struct board *board = study->boards; board < study->boards + study->board_count; board++)
        if (*board->description && !write_board(study, solution, board, error))
            return false;
    return true;
}
