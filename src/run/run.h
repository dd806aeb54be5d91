/* The steps of a run, for callers that make many from one trace, model or set of energies. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "store/recorder.h"
#include "timing/timing.h"

/* Applies the options' settings and energies, and checks the model. */
bool run_apply_settings(struct ww_model *model, const ww_run_options *options, ww_error *error);

/* The model that the options name or the trace chooses, with their settings and energies applied, and checked. */
bool run_choose_model(struct ww_model *model, const struct trace_summary *summary, const ww_run_options *options,
                      ww_error *error);

struct trace_options run_trace_options(const ww_run_options *options, uint32_t threads, const ww_listener *listener);
struct timing_options run_timing_options(const ww_run_options *options);

/* The options that choose what is replayed, as they are typed. To be freed; or NULL. */
char *run_options_text(const ww_run_options *options);

bool run_check_interval(const ww_run_options *options, const struct ww_model *model, ww_error *error);

bool run_check_tolerance(const ww_run_options *options, ww_error *error);

/* All but the trace's identity. What the replay reused becomes a caveat. */
struct run_ending run_ending_of(const ww_run_options *options, const struct timing_result *result,
                                struct caveats *caveats);

#endif
