/* Each change packs a warp's elements side by side. They differ in where the packed run begins. */
#include "timing/nvidia/sm/changed_access.h"

#include "base/numbers.h"
#include "timing/nvidia/memory/memory_system.h"

/* The different addresses that the lanes ask for. */
struct elements {
    uint32_t count, width_bytes;
    uint64_t at[WARP_LANES]; /* in the order of the first lane to ask */
};

/* Lanes that shared an element still do, unless they are to stop contending for it. */
static void pack(const struct execution *execution, bool keeps_sharing, struct elements *elements,
                 struct pattern *packed)
{
    *packed = (struct pattern){.count = min_u32(execution->operands->pattern->count, WARP_LANES)};
    for (uint32_t lane = 0; lane < packed->count; lane++) {
        const uint64_t address = operand_value(execution->operands, lane);
        uint32_t place = keeps_sharing ? 0 : elements->count;
        while (place < elements->count && elements->at[place] != address)
            place++;
        elements->at[place] = address;
        elements->count += place == elements->count;
        packed->offsets[lane] = (int64_t)place * elements->width_bytes;
    }
}

/* Lanes mostly rise already, which suits an insertion sort. */
static void sort(struct elements *elements)
{
    for (uint32_t i = 1; i < elements->count; i++) {
        const uint64_t address = elements->at[i];
        uint32_t place = i;
        for (; place && elements->at[place - 1] > address; place--)
            elements->at[place] = elements->at[place - 1];
        elements->at[place] = address;
    }
}

/* Sees the access as one column of a tile whose rows are a stride apart, and transposes that tile. So warps that take
 * different columns still get different bytes, and the program touches as much memory as before. False if the access
 * wastes no sector. */
static bool find_coalesced_base(struct elements *elements, uint64_t *base)
{
    sort(elements);
    const uint64_t first = elements->at[0], bytes = (uint64_t)elements->count * elements->width_bytes;
    uint64_t rows = 1, sectors = 1, last_row = first;
    for (uint32_t i = 1; i < elements->count; i++) {
        sectors += elements->at[i] / SECTOR_BYTES != elements->at[i - 1] / SECTOR_BYTES;
        if (elements->at[i] - elements->at[i - 1] > elements->width_bytes) {
            rows++;
            last_row = elements->at[i];
        }
    }
    const uint64_t stride = rows > 1 ? (last_row - first) / (rows - 1) : 1, tile_bytes = max_u64(rows * stride, 1);
    const uint64_t column = first % stride / max_u64(bytes / rows, 1), tile = first - first % tile_bytes;
    *base =
        tile - tile % (rows > 1 ? LINE_BYTES : SECTOR_BYTES) + column * divide_up(bytes, SECTOR_BYTES) * SECTOR_BYTES;
    return sectors > divide_up(bytes, SECTOR_BYTES);
}

const struct execution *change_access(const struct execution *execution, enum space space, uint32_t sm,
                                      struct changed_access *room)
{
    const struct op_detail *detail = execution->op->detail;
    const enum change_kind kind = op_is_atomic(execution->op) ? CHANGE_NO_CONTENTION
                                  : space == SPACE_SHARED     ? CHANGE_NO_BANK_CONFLICTS
                                                              : CHANGE_COALESCE;
    if (!(detail->changes >> kind & 1) || space == SPACE_LOCAL || !execution->operands->pattern->count)
        return execution;

    struct pattern *packed = (void *)room->pattern;
    struct elements elements = {.width_bytes = detail->width_bytes};
    pack(execution, kind != CHANGE_NO_CONTENTION, &elements, packed);
    uint64_t base = elements.at[0] - elements.at[0] % LINE_BYTES;
    if (kind == CHANGE_COALESCE && !find_coalesced_base(&elements, &base))
        return execution;
    if (kind == CHANGE_NO_CONTENTION && space == SPACE_GLOBAL) /* each SM has a copy of its own */
        base += (uint64_t)sm * WARP_LANES * elements.width_bytes;
    room->operand = (struct operand){base, packed};
    room->execution = *execution;
    room->execution.operands = &room->operand;
    return &room->execution;
}
