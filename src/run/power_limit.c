/* One replay is enough, unless a single launch outlasts the control period and has to run at another clock. */
#include "run/power_limit.h"

#include "base/error.h"

enum { MOST_REPLAYS = 8 };

bool power_limit_replay(struct trace *trace, struct recorder *recorder, struct timing_options options,
                        const struct observer *observer, struct timing_result *result, ww_error *error)
{
    struct governor *governor = recorder_governor(recorder);
    struct long_launches long_launches = {0};
    options.choose_mhz = governor_choose_mhz;
    options.clock_context = governor;
    bool replayed = true;
    for (unsigned replays = 1; replayed; replays++) {
        governor->long_launches = &long_launches;
        replayed = timing_replay(trace, governor->model, &options, observer, result, error);
        governor_end_launch(governor);
        replayed = replayed && (!governor->lacks_memory || fail_memory(error));
        if (!replayed || !governor->needs_replay || replays == MOST_REPLAYS)
            break;
        replayed = (notify_progress(options.listener, 0) ||
                    fail_stopped(error, "stopped while the clocks were being chosen; nothing was stored")) &&
                   recorder_restart(recorder, error);
    }
    if (replayed)
        governor_warn_of_slowing(governor, options.listener);
    governor->long_launches = NULL;
    array_free(&long_launches.mhz);
    return replayed;
}
