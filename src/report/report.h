/* One report being written, and the writers of those that are not plain SQL. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "store/database.h"
#include <warpwatt/report.h>

/* It runs within one transaction, whose end also removes its temporary tables. */
struct report {
    ww_results *results;
    const ww_report_options *options;
    int64_t run_id, baseline_id; /* the baseline is 0 if none was given */
    ww_output output;
};

/* The value of a parameter, or NULL. */
const char *report_parameter(const struct report *report, const char *name);

typedef bool report_writer(struct report *report, ww_error *error);

report_writer html_write, html_write_diff, diff_write;
report_writer accelwattch_write_report, accelwattch_write_power_trace, accelwattch_write_metric_trace,
    accelwattch_write_steady_states;

/* Makes the temporary tables source_lines, source_codes and listing, from the files that the options name. */
bool source_tables_make(struct report *report, ww_error *error);

/* Makes the temporary table steady_states. */
bool steady_table_make(struct report *report, ww_error *error);

/* Makes the temporary table short_names, of the codes of the run and its baseline. */
bool short_names_make(struct report *report, ww_error *error);

#endif
