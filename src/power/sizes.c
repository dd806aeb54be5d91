/* Reads the sizes of a chip's parts from its model, and weighs them by area. */
#include "power/sizes.h"

#include "model/derived.h"

const char *size_name(enum size size)
{
    static const char *const names[SIZE_COUNT] = {
        [SIZE_SMS] = "sms",
        [SIZE_LOGIC_LANES] = "logic_lanes",
        [SIZE_REGISTER_KIB] = "register_kib",
        [SIZE_L1_KIB] = "l1_kib",
        [SIZE_SHARED_KIB] = "shared_kib",
        [SIZE_ICACHE_KIB] = "icache_kib",
        [SIZE_CONSTANT_KIB] = "constant_kib",
        [SIZE_L2_KIB] = "l2_kib",
        [SIZE_L3_KIB] = "l3_kib",
        [SIZE_CHANNELS] = "channels",
    };
    return names[size];
}

/* An SM's logic, counted in the area of one FP32 lane. The weights are estimates. */
static double logic_lanes(const struct ww_model *model)
{
    return 32.0 * model->sm_schedulers + model->int_lanes + model->fp32_lanes + 3.0 * model->fp64_lanes +
           2.0 * model->sfu_lanes + model->tensor_fp16_fma_per_cycle / 4.0;
}

/* Where shared memory is carved out of L1, an access to it goes to that whole array. */
static double shared_kib(const struct ww_model *model)
{
    const struct carveouts carveouts = model_carveouts(model);
    return model->l1_unified || !carveouts.count ? model->l1_size_kib : carveouts.kib[carveouts.count - 1];
}

struct sizes model_sizes(const struct ww_model *model)
{
    return (struct sizes){{
        [SIZE_SMS] = model->gpu_sms,
        [SIZE_LOGIC_LANES] = logic_lanes(model),
        [SIZE_REGISTER_KIB] = model->sm_registers * 4.0 / 1024,
        [SIZE_L1_KIB] = model->l1_size_kib,
        [SIZE_SHARED_KIB] = shared_kib(model),
        [SIZE_ICACHE_KIB] = model->icache_size_kib,
        [SIZE_CONSTANT_KIB] = model->constant_size_kib,
        [SIZE_L2_KIB] = model->l2_size_kib,
        [SIZE_L3_KIB] = model->l3_size_kib,
        [SIZE_CHANNELS] = model->dram_channels,
    }};
}

/* Estimates for 12 nm, which add up to about a GV100's die. Only their proportions matter. */
static double rough_area_mm2(const double *at)
{
    const double lane = 0.008, sram_kib = 4.0 / 1024, sm_wiring = 1.5, channel = 3, host_interface = 40;
    const double sm_kib = at[SIZE_REGISTER_KIB] + at[SIZE_L1_KIB] + at[SIZE_ICACHE_KIB] + at[SIZE_CONSTANT_KIB];
    return at[SIZE_SMS] * (at[SIZE_LOGIC_LANES] * lane + sm_kib * sram_kib + sm_wiring) + at[SIZE_L2_KIB] * sram_kib +
           at[SIZE_CHANNELS] * channel + host_interface;
}

double area_ratio(const struct sizes *to, const struct sizes *from)
{
    return rough_area_mm2(to->at) / rough_area_mm2(from->at);
}
