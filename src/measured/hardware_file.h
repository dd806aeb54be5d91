/* A file of counters measured on hardware: a profiler's export, or a table like AccelWattch's hw_perf.csv. */
#ifndef MEASURED_HARDWARE_FILE_H
#define MEASURED_HARDWARE_FILE_H

#include "measured/pairing.h"
#include "model/model.h"
#include "trace/trace.h"

struct hardware_row {
    const char *benchmark;
    double voltage; /* 0 if the table gives none */
    size_t rival;   /* in the first row of a kernel: a later row of it in another benchmark, or 0 */
};

struct hardware_file {
    struct profile profile;
    ARRAY(struct hardware_row) rows; /* of a table, one for each of the profile's kernels */
    struct intern_table kernel_names;
    ARRAY(size_t) first_rows;             /* by those names */
    ARRAY(struct paired_launch) launches; /* of one pass over the trace */
    struct pairing pairing;
    struct arena arena;
};

/* `benchmark`, if given, chooses among the rows of a table. Free the file even after a failure. */
bool hardware_file_read(struct hardware_file *file, const char *path, const char *benchmark,
                        const struct ww_model *model, const ww_listener *listener, ww_error *error);
void hardware_file_free(struct hardware_file *file);

/* Finds the entry of each launch that the selection `kernels` chooses. */
bool hardware_file_pair(struct hardware_file *file, struct trace *trace, const char *kernels,
                        const ww_listener *listener, ww_error *error);

/* Then this gives a replayed kernel's entry and its core voltage, which is 0 if the file gives none; or NULL, and an
 * error that says why. */
const struct profiled_kernel *hardware_file_row(const struct hardware_file *file, uint32_t kernel_id, double *voltage,
                                                ww_error *error);

#endif
