/* Running a program that shares the caller's terminal. */
#ifndef TRACER_PROCESS_H
#define TRACER_PROCESS_H

#include "base/array.h"
#include "base/error.h"

typedef ARRAY(char *) string_array;

/* Start with all zero but `path` and `speaks_aside`. */
struct process {
    const char *path;
    bool speaks_aside;                 /* its standard output goes to standard error */
    string_array arguments, variables; /* the variables are set on top of the caller's */
};

/* Each of these is false without memory. */
PRINTF_LIKE(2) bool process_argument(struct process *process, const char *format, ...);
bool process_words(struct process *process, const char *words); /* split, and unquoted, as by a shell */
bool process_set(struct process *process, const char *name, const char *value);
bool process_prepend(struct process *process, const char *name, const char *path); /* to a list with colons */

/* Waits for it to end, and gives its status as wait() does. Ends it, and fails, if the listener asks to stop. */
bool process_run(struct process *process, const ww_listener *listener, int *status, ww_error *error);

void process_free(struct process *process);

#endif
