/* A database of runs: one SQLite file, which any SQLite client can read too. */
#ifndef WARPWATT_RESULTS_H
#define WARPWATT_RESULTS_H

#include <warpwatt/common.h>

/* Several threads may use one handle, and several programs one file. */
typedef struct ww_results ww_results;

typedef enum ww_access {
    WW_READ,
    WW_CHANGE, /* the file must exist */
    WW_CREATE  /* the file is made when the first run is stored */
} ww_access;

/* Refuses, untouched, a file that is not warpwatt's or is of a newer format. A NULL path gives a database that lasts
 * until it is closed. */
WW_API ww_results *ww_results_open(const char *path, ww_access access, ww_error *error);
WW_API void ww_results_close(ww_results *results);

/* The run with this id, or the latest finished one with this label. NULL gives the latest that has finished. A word
 * that is one run's id and another's label is refused; "id:4" and "label:4" say which is meant. */
WW_API bool ww_results_find_run(ww_results *results, const char *id_or_label, int64_t *run_id, ww_error *error);

/* The same, but it also refuses a label that both a finished and an unfinished run have. */
WW_API bool ww_results_find_run_to_delete(ww_results *results, const char *id_or_label, int64_t *run_id,
                                          ww_error *error);

/* The glossary of counters, as rows. */
WW_API bool ww_counters_list(const ww_output *output, ww_error *error);

enum { WW_ALL = -1 };

/* A counter's sum over one kernel (from 1) or WW_ALL, on one SM (from 0) or WW_ALL. */
WW_API bool ww_results_counter(ww_results *results, int64_t run_id, int64_t kernel_id, int64_t sm, const char *counter,
                               uint64_t *value, ww_error *error);

/* Prints the rows of one or more SQL statements. They may make temporary tables, and can change nothing else. */
WW_API bool ww_results_query(ww_results *results, const char *sql, const ww_output *output, ww_error *error);

/* The rows of one such statement, for a program to read. Close a cursor before its results. */
typedef struct ww_cursor ww_cursor;

/* One column of the current row. Its texts last until the next row. */
typedef struct ww_value {
    const char *column; /* its name; NULL if there is no such column */
    bool is_null;
    int64_t integer; /* the value as each kind of number */
    double real;
    const char *text; /* NULL unless the value is text */
} ww_value;

WW_API ww_cursor *ww_cursor_open(ww_results *results, const char *sql, ww_error *error);

/* Moves to the first or next row. After the last it is false, with the code WW_OK. */
WW_API bool ww_cursor_next(ww_cursor *cursor, ww_error *error);

WW_API size_t ww_cursor_columns(const ww_cursor *cursor);
WW_API ww_value ww_cursor_value(const ww_cursor *cursor, size_t column);
WW_API void ww_cursor_close(ww_cursor *cursor);

/* From now on the listener hears warnings, such as that another program keeps a writer waiting. That wait has no
 * limit. Like a query, it ends with an error when the listener's `progress` returns false. */
WW_API void ww_results_listen(ww_results *results, const ww_listener *listener);

/* Deletes these runs. If that is cut short, either all are whole, or what is left of each is listed as unfinished.
 * Later runs use the space again; their ids are never used again. */
WW_API bool ww_results_delete(ww_results *results, const int64_t *run_ids, size_t count, ww_error *error);

/* Gives the space of deleted runs back to the file system. */
WW_API bool ww_results_compact(ww_results *results, ww_error *error);

typedef struct ww_merged {
    uint64_t added, skipped;
} ww_merged;

/* Copies the runs of other databases, all or none, under new ids. A run that is here already is skipped, and so is a
 * sweep's point that has finished here, and a run that is still being written or was killed. */
WW_API bool ww_results_merge(ww_results *results, const char *const *paths, size_t path_count,
                             const ww_listener *listener, ww_merged *merged, ww_error *error);

#endif
