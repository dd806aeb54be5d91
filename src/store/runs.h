/* Finding and removing stored runs. */
#ifndef STORE_RUNS_H
#define STORE_RUNS_H

#include "store/database.h"

/* Within a transaction: says if a sweep's point has finished, and if it is stored but has not, removes it. */
bool runs_clear_point(ww_results *results, const char *point_key, bool *finished, ww_error *error);

#endif
