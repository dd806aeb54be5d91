/* Profilers, and seeded chances. */
#include "timing/nvidia/conditions.h"

IMPLEMENTS(LAUNCH_CONDITIONS, 5);

void conditions_apply(struct ww_model *model)
{
    const enum conditions conditions = (enum conditions)model->launch_conditions;
    if (conditions == AS_SET)
        return;
    const uint32_t profiler_cycles = conditions == ALONE            ? 0
                                     : conditions == NSIGHT_SYSTEMS ? model->launch_nsight_systems_cycles
                                                                    : model->launch_nsight_compute_cycles;
    model->launch_latency_cycles = model->launch_repeat_latency_cycles + profiler_cycles;
    model->l2_flush_between_kernels = conditions == NSIGHT_COMPUTE;
    model->l2_warmed_by_copies = conditions != NSIGHT_COMPUTE;
}

/* SplitMix64's finalizer. */
static uint64_t mixed(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

uint32_t conditions_draw(const struct ww_model *model, enum chance chance, uint32_t occasion, uint32_t count)
{
    const uint64_t stream = mixed((uint64_t)model->spread_seed << 32 | chance);
    return model->spread_seed ? (uint32_t)(mixed(stream + occasion) % count) : 0;
}
