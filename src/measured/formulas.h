/* The formulas of models/profiler-metrics.csv, which work our counters out from a profiler's metrics. */
#ifndef MEASURED_FORMULAS_H
#define MEASURED_FORMULAS_H

#include "measured/profiler.h"

struct factor {
    char operation; /* one of + - * / */
    bool optional;
    uint32_t metric; /* INTERN_NONE for a constant */
    double constant;
};

struct formula {
    unsigned measure;
    enum counter including;
    size_t first_factor, factor_count;
};

struct formulas {
    ARRAY(struct formula) list; /* best first */
    ARRAY(struct factor) factors;
    struct intern_table metrics;
};

/* Those for "nsight" or "nvprof", into zeroed `formulas`. Free them after a failure too. */
bool formulas_load(struct formulas *formulas, const char *profiler, ww_error *error);
void formulas_free(struct formulas *formulas);

/* The metric's number, or INTERN_NONE if no formula uses it. */
uint32_t formulas_metric(const struct formulas *formulas, const char *name);

/* `values` has one for each metric, NAN if it is absent. The result is NAN if a needed one is. */
double formula_value(const struct formulas *formulas, const struct formula *formula, const double *values);

#endif
