/* Choosing the core model that replays a trace. */
#include "timing/timing.h"

#include "base/error.h"
#include "model/parameters.h"
#include "timing/nvidia/gpu.h"
#include "timing/pulp/pulp.h"
#include "timing/vortex/vortex.h"

typedef bool replay(struct trace *trace, const struct ww_model *model, const struct timing_options *options,
                    const struct observer *observer, struct timing_result *result, ww_error *error);

static replay *const replays[MACHINE_COUNT] = {
    [MACHINE_NVIDIA] = gpu_replay,
    [MACHINE_VORTEX] = vortex_replay,
    [MACHINE_PULP] = pulp_replay,
};

bool timing_replay(struct trace *trace, const struct ww_model *model, const struct timing_options *options,
                   const struct observer *observer, struct timing_result *result, ww_error *error)
{
    const enum machine machine = trace_summary(trace)->machine;
    if (machine != model->model_machine)
        return fail(error, "the trace's machine is %s, but that of the model %s is %s", machine_name(machine).text,
                    model->model_name, machine_name((enum machine)model->model_machine).text);
    if (*model->model_caveat)
        notify_warning(options->listener, "%s", model->model_caveat);
    *result = (struct timing_result){0};
    return replays[machine](trace, model, options, observer, result, error);
}
