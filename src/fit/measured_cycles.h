/* The file of measured cycles that a model is fitted to. */
#ifndef FIT_MEASURED_CYCLES_H
#define FIT_MEASURED_CYCLES_H

#include "base/table.h"
#include "model/model.h"

enum { MOST_MEASURED_TRACES = 1000, MOST_FOLDS = 5 };

/* Its texts are the table's, and may be "". */
struct measurement {
    const char *trace, *kernels, *settings, *program;
    double cycles;
    uint32_t fold; /* programs are dealt to the folds in turn */
};

struct measured_cycles {
    struct table table;
    struct measurement rows[MOST_MEASURED_TRACES];
    size_t count;
    uint32_t folds;
};

/* `measured` starts zeroed. Free its table afterwards, even after a failure. */
bool measured_cycles_parse(struct measured_cycles *measured, const char *path, const char *text, ww_error *error);

/* Applies a row's settings, and checks the model. */
bool measurement_apply(const struct measurement *measurement, struct ww_model *model, ww_error *error);

#endif
