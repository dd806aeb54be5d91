/* A run's length is not known beforehand, so its first rows are scaled by its progress. */
#include "run/disk_forecast.h"

/* Fewer bytes than the first are no sample, and fewer than the second are not worth a word. A forecast is told again
 * only when it turns out to be several times too low. */
enum { SAMPLE_BYTES = 1000000, NOTABLE_BYTES = 10000000, REVISION_FACTOR = 4 };

static void pass_warning(void *context, const char *message)
{
    notify_warning(&((struct disk_forecast *)context)->caveats->listener, "%s", message);
}

static bool follow_progress(void *context, double done)
{
    struct disk_forecast *forecast = context;
    const double so_far = (double)recorder_stored_bytes(forecast->recorder), in_all = done > 0 ? so_far / done : 0;
    if (so_far >= SAMPLE_BYTES && in_all >= NOTABLE_BYTES && in_all > REVISION_FACTOR * forecast->told_bytes) {
        forecast->told_bytes = in_all;
        notify_warning(forecast->caveats->outer,
                       "at this --interval the run will take about %.0f MB of disk; without the option it stays small",
                       in_all / 1e6);
    }
    return notify_progress(&forecast->caveats->listener, done);
}

const ww_listener *disk_forecast_start(struct disk_forecast *forecast, const struct recorder *recorder,
                                       struct caveats *caveats)
{
    *forecast =
        (struct disk_forecast){.listener = {.context = forecast, .warn = pass_warning, .progress = follow_progress},
                               .recorder = recorder,
                               .caveats = caveats};
    return &forecast->listener;
}
