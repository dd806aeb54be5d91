/* The fit of the built-in energies: every board at once, to the measurements in this folder. */
#ifndef BENCH_ENERGIES_STUDY_H
#define BENCH_ENERGIES_STUDY_H

#include "base/intern.h"
#include "power/counter_rows.h"

enum { MOST_BOARDS = 64, MOST_FACTORS = 1024 };

/* The parts of a board that its process or its memory scales as one. */
enum domain { DOMAIN_SM, DOMAIN_TENSOR, DOMAIN_L2, DOMAIN_DRAM, DOMAIN_STATIC, DOMAIN_CONSTANT, DOMAIN_COUNT };

/* Each factor is an index into a solution. */
struct board {
    const char *name, *description, *measured_on;
    struct ww_model model;
    double area_mm2, start[DOMAIN_COUNT];
    uint32_t family_factors[DOMAIN_COUNT], own_factors[DOMAIN_COUNT];
};

struct measurement {
    const char *name;
    const char *program; /* those of one program are left out together, on every board; "" is never left out */
    const struct board *board;
    double watts, doubt;
    uint32_t activity_factor;
    double clock_mhz;
    double start_w[MOST_ENERGIES]; /* what each starting energy draws */
    double fitted_w, left_out_w;
};

/* The logarithm of each factor. */
struct solution {
    double logs[MOST_FACTORS];
};

struct study {
    struct energies start;
    enum domain domains[MOST_ENERGIES];
    uint32_t ratio_factors[MOST_ENERGIES]; /* the same on every board */

    struct board boards[MOST_BOARDS];
    size_t board_count;
    ARRAY(struct measurement) measurements;

    struct intern_table factor_names;
    double doubts[MOST_FACTORS]; /* how far each logarithm is expected to lie from 0 */
    struct table board_table, measurement_table;
};

bool study_read(struct study *study, ww_error *error);

/* Fits to all measurements, and fills in each one's `fitted_w` and `left_out_w`. */
bool study_fit(struct study *study, struct solution *solution, ww_error *error);

double board_factor(const struct board *board, enum domain domain, const struct solution *solution);

/* Writes the boards' files in models/energies, and prints their errors. */
bool study_write(const struct study *study, const struct solution *solution, ww_error *error);

#endif
