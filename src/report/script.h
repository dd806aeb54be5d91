/* Runs a report's SQL statements, and prints what they return. */
#ifndef REPORT_SCRIPT_H
#define REPORT_SCRIPT_H

#include "report/report.h"

struct script {
    const char *sql;  /* with its parts in place */
    const char *path; /* of a user's file, so that an error can name the line; else NULL */
    bool as_lines;    /* each value of each statement is a line of text; otherwise the last statement's rows print */
};

/* Gives the connection the functions of functions.c. */
bool script_add_functions(ww_results *results, ww_error *error);

bool script_run(struct report *report, const struct script *script, const ww_output *output, ww_error *error);

/* Steps through a statement's rows. */
typedef bool rows_reader(ww_results *results, sqlite3_stmt *statement, void *context, ww_error *error);

/* Runs SQL whose parts are yet to be pasted. It prints nothing: `read_last`, unless NULL, gets the last statement. */
bool script_read(struct report *report, const char *sql, rows_reader *read_last, void *context, ww_error *error);

#endif
