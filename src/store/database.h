/* An open database: its connection, its lock and its transactions. */
#ifndef STORE_DATABASE_H
#define STORE_DATABASE_H

#include "store/sql.h"
#include <pthread.h>

struct ww_results {
    sqlite3 *db; /* NULL until a new file is first needed */
    char *path;  /* for messages too */
    bool temporary, is_new, is_opening, was_busy;
    uint64_t runs_expected;
    ww_access access;
    _Atomic bool has_faulted; /* the file or its disk has failed, rather than a statement */
    pthread_mutex_t mutex;
    const ww_listener *listener;
    struct insert *inserts; /* the prepared statements of store/batch.c */
};

/* Takes the handle from other threads, and makes the file if it is new. After a failure it is not held. */
bool results_lock(ww_results *results, ww_error *error);
void results_unlock(ww_results *results);

/* The same, within a transaction that writes. `results_end` commits it if all `went_well`, and says if it did. */
bool results_begin(ww_results *results, ww_error *error);
bool results_end(ww_results *results, bool went_well, ww_error *error);

/* Call before adding runs. A new file has nothing to lose in a power cut, so it is flushed to disk only once it is to
 * hold MANY_RUNS. */
enum { MANY_RUNS = 2 };
void results_expect_runs(ww_results *results, uint64_t count);

/* Whether statements prepared from now on are refused if they would change anything but temporary tables. */
void results_guard(ww_results *results, bool guarded);

#endif
