/* Fuzzes the survey that a packed trace stores with a launch, and what is worked out from its footprint. */
#include "trace/survey/survey.h"
#include "timing/nvidia/reuse/recency.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const byte_array bytes = {.items = (char *)data, .count = size};
    struct survey survey = {0};
    struct recency recency = {.cache_sectors = 4096};
    struct cache_context context;
    for (bool going = survey_decode(&survey, &bytes); going && survey.footprint.count; survey.footprint.count--)
        going =
            recency_sift(&recency, &survey.footprint, &context) && recency_push(&recency, &survey.footprint, 0, false);
    recency_free(&recency);
    array_free(&survey.counts);
    return 0;
}
