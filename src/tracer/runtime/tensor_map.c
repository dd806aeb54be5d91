/* Tensor maps, which tell Hopper's tensor memory accelerator the shape of what it copies. */
#include "tracer/runtime/tracing.h"

enum { MAP_BYTES = 128, MOST_RANK = 5, MOST_BOX = 256, MOST_ELEMENT_STRIDE = 8, ALIGNMENT = 16, LAST_SWIZZLE = 3 };

_Static_assert(sizeof(struct sass_tensor_map) <= MAP_BYTES, "the interpreter's form fits in a CUtensorMap");

/* By CUtensorMapDataType. */
static const uint8_t element_bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};

API status cuTensorMapEncodeTiled(void *encoded, uint32_t data_type, uint32_t rank, void *address,
                                  const uint64_t *sizes, const uint64_t *stride_bytes, const uint32_t *box,
                                  const uint32_t *element_strides, uint32_t interleave, uint32_t swizzle,
                                  uint32_t l2_promotion, uint32_t fills_with_nan)
{
    (void)l2_promotion;
    ENTER();
    if (interleave || swizzle > LAST_SWIZZLE || data_type >= COUNT_OF(element_bytes))
        stop("warpwatt lacks interleaved tensor maps, and those of Blackwell, in cuTensorMapEncodeTiled");
    if (!rank || rank > MOST_RANK)
        return INVALID_VALUE;
    struct sass_tensor_map map = {.address = (uintptr_t)address,
                                  .rank = (uint8_t)rank,
                                  .data_type = (uint8_t)data_type,
                                  .swizzle_bytes = (uint8_t)(swizzle ? ALIGNMENT << swizzle : 0),
                                  .fill_with_nan = fills_with_nan};
    const uint32_t row_bytes = box[0] * element_bytes[data_type];
    bool is_valid =
        map.address % ALIGNMENT == 0 && row_bytes % ALIGNMENT == 0 && (!swizzle || row_bytes <= map.swizzle_bytes);
    for (uint32_t i = 0; i < rank; i++) {
        is_valid &= sizes[i] - 1 < UINT32_MAX && box[i] - 1 < MOST_BOX &&
                    element_strides[i] - 1 < MOST_ELEMENT_STRIDE && (!i || stride_bytes[i - 1] % ALIGNMENT == 0);
        map.size[i] = (uint32_t)sizes[i];
        map.box[i] = (uint16_t)box[i];
        map.element_stride[i] = (uint8_t)element_strides[i];
        if (i)
            map.stride_bytes[i - 1] = stride_bytes[i - 1];
    }
    if (!is_valid)
        return INVALID_VALUE;
    memcpy(memset(encoded, 0, MAP_BYTES), &map, sizeof map);
    return SUCCESS;
}
