/* Finding what to change in a program or a machine, by replaying with one change at a time. */
#ifndef WARPWATT_ADVISE_H
#define WARPWATT_ADVISE_H

#include <warpwatt/run.h>

/* Stores a run as ww_run does, and with it what each plausible change would save: see the view and the report "advice".
 * `threads` changes are tried at once. Kernels run in turn, at one clock, so the options cannot ask for overlap, a
 * power cap or hardware counters, nor for a limit that stops the run early. `options` may be NULL. */
WW_API bool ww_advise(ww_results *results, const char *trace, const ww_run_options *options, int64_t *run_id,
                      ww_error *error);

#endif
