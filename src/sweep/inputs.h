/* The files that a sweep's points name. Each is read and checked once, however many points name it. */
#ifndef SWEEP_INPUTS_H
#define SWEEP_INPUTS_H

#include "base/caveats.h"
#include "model/model.h"
#include "power/energies.h"
#include "trace/trace.h"
#include <warpwatt/run.h>

struct sweep_trace {
    uint32_t index; /* from 0 */
    const char *typed, *path;
    struct trace_summary summary;
    char traced_model[64]; /* the summary points here, since the trace is closed */
    char identity[TRACE_IDENTITY_BYTES];
};

struct sweep_model {
    struct ww_model model;
    struct caveats caveats; /* about its choice */
};

struct sweep_energies {
    struct energies energies;
    uint64_t hash;
};

struct input_cache {
    struct intern_table names;
    ARRAY(void *) values;
};

/* A zeroed one is empty. What the functions return lives as long as it does; after a failure it can only be freed. */
struct inputs {
    struct input_cache traces, models, energies, opcodes;
    struct arena arena;
};

void inputs_free(struct inputs *inputs);

/* `typed` outlives the inputs. */
const struct sweep_trace *inputs_trace(struct inputs *inputs, const char *typed, struct trace_options reading,
                                       ww_error *error);

/* The model that the options name or the trace chooses. Only that name may differ from call to call. */
struct sweep_model *inputs_model(struct inputs *inputs, const struct sweep_trace *trace, const ww_run_options *options,
                                 ww_error *error);

const struct sweep_energies *inputs_energies(struct inputs *inputs, const struct ww_model *model, ww_error *error);

/* A hash of the model's table of opcode classes. */
const uint64_t *inputs_opcodes(struct inputs *inputs, const struct ww_model *model, ww_error *error);

#endif
