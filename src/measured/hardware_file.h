/* A file of counters measured on hardware: a profiler's export, or a table like AccelWattch's hw_perf.csv. */
#ifndef MEASURED_HARDWARE_FILE_H
#define MEASURED_HARDWARE_FILE_H

#include "measured/profiler.h"
#include "model/model.h"

struct hardware_row {
    const char *benchmark;
    double voltage; /* 0 if the table gives none */
    size_t rival;   /* in the first row of a kernel: a later row of it in another benchmark, or 0 */
};

struct hardware_file {
    struct profile profile;
    ARRAY(struct hardware_row) rows; /* of a table, one for each of the profile's kernels */
    struct intern_table kernel_names;
    ARRAY(size_t) first_rows; /* by those names */
    struct arena arena;
};

/* `benchmark`, if given, chooses among the rows of a table. Free the file even after a failure. */
bool hardware_file_read(struct hardware_file *file, const char *path, const char *benchmark,
                        const struct ww_model *model, const ww_listener *listener, ww_error *error);
void hardware_file_free(struct hardware_file *file);

/* Call it for each launch in order. It gives the launch's entry and its core voltage, which is 0 if the file gives
 * none; or NULL, and an error that lists the candidates. */
const struct profiled_kernel *hardware_file_take(struct hardware_file *file, const char *traced_name, double *voltage,
                                                 ww_error *error);

#endif
