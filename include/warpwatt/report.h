/* Reports on stored runs. Each reads only the database. */
#ifndef WARPWATT_REPORT_H
#define WARPWATT_REPORT_H

#include <warpwatt/results.h>

/* The value of :NAME in a report's SQL, which is NULL unless given. The built-in reports take "kernel", a kernel_id,
 * "limit", a number of rows, and "sweep", a sweep's label. "baseline" is a run's id or label, and reaches the SQL as
 * an id. */
typedef struct ww_report_parameter {
    const char *name, *value;
} ww_report_parameter;

/* A zeroed one gives the plain report of the latest run. */
typedef struct ww_report_options {
    const char *run; /* an id or a label */
    const ww_report_parameter *parameters;
    size_t parameter_count;
    const char *const *source_paths; /* the program's source files, to show beside its profile */
    size_t source_count;
    const char *listing_path; /* what `nvdisasm -g` printed, which maps each PC to a file and a line */
    bool gzip;
} ww_report_options;

/* `name` is a built-in report or a file that ends in ".sql". A report that is a page or a log ignores the format.
 * The reports "diff/overview", "diff/html", "diff/totals", "diff/kernel", "diff/range", "diff/line", "diff/counter" and
 * "diff/component" compare a run with its baseline. `options` may be NULL.
 *
 * The caveats of the runs that a report is about, and whether one is partial, go to the `warn` of the listener that
 * ww_results_listen() gave. The report "caveats" has a run's as rows. */
WW_API bool ww_report(ww_results *results, const char *name, const ww_report_options *options, const ww_output *output,
                      ww_error *error);

/* Prints the name and description of each built-in report. */
WW_API bool ww_report_list(const ww_output *output, ww_error *error);

/* Prints a report's SQL, as a start for one of your own. */
WW_API bool ww_report_print_sql(const char *name, FILE *stream, ww_error *error);

/* Gives a stored run's launches the ranges that a file names, in place of those that they had. The file is the JSON
 * that PyTorch's profiler exports, or a CSV file with the columns name, first and last. The listener may be NULL. */
WW_API bool ww_ranges_add(ww_results *results, int64_t run_id, const char *path, const ww_listener *listener,
                          ww_error *error);

#endif
