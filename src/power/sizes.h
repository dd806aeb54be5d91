/* The sizes of a chip's parts, which its energies and its area follow. */
#ifndef POWER_SIZES_H
#define POWER_SIZES_H

#include "model/model.h"

/* Those from SIZE_LOGIC_LANES to SIZE_CONSTANT_KIB are of one SM. */
enum size {
    SIZE_SMS,
    SIZE_LOGIC_LANES,
    SIZE_REGISTER_KIB,
    SIZE_L1_KIB,
    SIZE_SHARED_KIB,
    SIZE_ICACHE_KIB,
    SIZE_CONSTANT_KIB,
    SIZE_L2_KIB,
    SIZE_L3_KIB,
    SIZE_CHANNELS,
    SIZE_COUNT,
};

struct sizes {
    double at[SIZE_COUNT];
};

/* As energy files spell it. */
const char *size_name(enum size size);

struct sizes model_sizes(const struct ww_model *model);

/* The area of a GPU of the sizes `to` over that of one of the sizes `from`, in the same process. */
double area_ratio(const struct sizes *to, const struct sizes *from);

#endif
