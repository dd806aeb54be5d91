/* What each trial saved, and whether that is advice. */
#ifndef ADVISE_VERDICTS_H
#define ADVISE_VERDICTS_H

#include "advise/trials.h"
#include <warpwatt/results.h>

/* Adds a row of advice_trials to the run for each trial whose replay succeeded. */
bool verdicts_store(const struct plan *plan, ww_results *results, int64_t run_id, ww_error *error);

#endif
