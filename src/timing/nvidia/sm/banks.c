/* Bank conflicts. A pass moves one 4-byte word of each bank, so wide accesses go by half and quarter warps. */
#include "timing/nvidia/sm/banks.h"

#include "base/numbers.h"
#include <string.h>

enum { WORD_BYTES = 4, NO_LANE = 0xff };

/* Whether each lane asks for what its neighbour at this distance does. */
static bool pairs_up(const struct lane_addresses *lanes, uint32_t distance)
{
    FOR_EACH_BIT (lane, lanes->mask)
        if (lanes->mask >> (lane ^ distance) & 1 && lanes->at[lane] != lanes->at[lane ^ distance])
            return false;
    return true;
}

/* The most different units that the lanes ask of any one bank. A unit is as wide as the access. */
static uint32_t deepest_bank(const struct lane_addresses *lanes, uint32_t mask, uint32_t unit_shift, uint32_t banks,
                             bool is_atomic)
{
    uint8_t latest[MOST_BANKS], earlier[WARP_LANES], depth[WARP_LANES];
    memset(latest, NO_LANE, banks);
    uint32_t deepest = 0;
    FOR_EACH_BIT (lane, mask) {
        const uint64_t unit = lanes->at[lane] >> unit_shift;
        const uint32_t bank = banks & (banks - 1) ? (uint32_t)unit % banks : (uint32_t)unit & (banks - 1);
        uint8_t same = is_atomic ? NO_LANE : latest[bank];
        while (same != NO_LANE && lanes->at[same] >> unit_shift != unit)
            same = earlier[same];
        if (same != NO_LANE)
            continue;
        earlier[lane] = latest[bank];
        depth[lane] = (uint8_t)(latest[bank] == NO_LANE ? 1 : depth[latest[bank]] + 1);
        latest[bank] = (uint8_t)lane;
        deepest = max_u32(deepest, depth[lane]);
    }
    return deepest;
}

struct bank_passes bank_passes(const struct lane_addresses *lanes, uint32_t banks, bool is_atomic)
{
    const uint32_t words = max_u32(lanes->width_bytes / WORD_BYTES, 1);
    const bool is_paired = words > 1 && !is_atomic && (pairs_up(lanes, 1) || pairs_up(lanes, 2));
    const uint32_t group_lanes = WARP_LANES / words << is_paired;

    struct bank_passes result = {0};
    for (uint32_t first = 0; first < WARP_LANES; first += group_lanes) {
        const uint32_t mask = lanes->mask & (uint32_t)(((UINT64_C(1) << group_lanes) - 1) << first);
        const uint32_t passes =
            deepest_bank(lanes, mask, lowest_bit((uint64_t)words * WORD_BYTES), max_u32(banks / words, 1), is_atomic);
        result.passes += (uint8_t)passes;
        result.conflicts = (uint8_t)(result.conflicts + max_u32(passes, 1) - 1);
    }
    return result;
}
