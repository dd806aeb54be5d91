/* Replaying with other seeds. */
#include "run/spread.h"

#include "base/numbers.h"

bool spread_measure(struct trace *trace, const struct ww_model *model, struct timing_options options, double *percent,
                    ww_error *error)
{
    *percent = 0;
    options.log_until_cycle = 0;
    options.sample_units = false;
    struct ww_model seeded = *model;
    uint64_t own = 0, fewest = UINT64_MAX, most = 0;
    for (uint32_t replay = 0; model->spread_replays && replay <= model->spread_replays; replay++) {
        seeded.spread_seed = model->spread_seed + replay;
        struct timing_result result;
        if (!timing_replay(trace, &seeded, &options, &(struct observer){0}, &result, error))
            return false;
        if (result.partial)
            return true;
        own = replay ? own : result.cycles;
        fewest = min_u64(fewest, result.cycles);
        most = max_u64(most, result.cycles);
    }
    /* Cycles are whole, so the least spread that can be told is one. */
    *percent = own ? 100 * (double)max_u64(most - fewest, 1) / (double)own : 0;
    return true;
}
