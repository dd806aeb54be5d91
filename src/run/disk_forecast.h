/* Says early in a run how much disk the intervals that were asked for will take, if that is much. */
#ifndef RUN_DISK_FORECAST_H
#define RUN_DISK_FORECAST_H

#include "store/recorder.h"

struct disk_forecast {
    ww_listener listener;
    const struct recorder *recorder;
    struct caveats *caveats;
    double told_bytes;
};

/* The listener for the replay. The forecast goes past the caveats, since it says nothing about the result. */
const ww_listener *disk_forecast_start(struct disk_forecast *forecast, const struct recorder *recorder,
                                       struct caveats *caveats);

#endif
