/* A prefetcher that follows each miss with the lines after it. */
#include <warpwatt/module.h>

enum { DEGREE };

static uint32_t predict(ww_instance *self, const ww_request *load, bool hit, uint64_t lines[WW_MOST_PREFETCHES])
{
    const uint32_t count = hit ? 0 : (uint32_t)self->keys[DEGREE];
    for (uint32_t i = 0; i < count; i++)
        lines[i] = load->line + 1 + i;
    return count;
}

WW_MODULE = {
    .name = "next-line",
    .description = "Fetches the lines after each miss",
    .keys = {[DEGREE] = {"next-line.degree", 1, 1, WW_MOST_PREFETCHES, "Lines fetched after a miss"}},
    .prefetcher = {.predict = predict},
};
