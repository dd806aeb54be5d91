/* The coalescer. */
#include "timing/nvidia/sm/coalescer.h"

#include "base/numbers.h"

void spread_addresses(const struct execution *execution, uint64_t base, struct lane_addresses *lanes)
{
    lanes->mask = execution->mask & execution->op->detail->address_lanes;
    lanes->width_bytes = execution->op->detail->width_bytes;
    const int64_t *offset = execution->operands->pattern->offsets;
    FOR_EACH_BIT (lane, lanes->mask)
        lanes->at[lane] = base + (uint64_t)*offset++;
}

/* The bytes of each line that the access covers, a bit each, by sector. */
struct coverage {
    uint32_t bytes[MOST_LINES][LINE_SECTORS];
};

static void cover(struct footprint *footprint, struct coverage *coverage, uint64_t address, uint32_t bytes)
{
    const uint64_t line = (uint64_t)((int64_t)address >> lowest_bit(LINE_BYTES)); /* it may lie below the base */
    uint32_t at = footprint->line_count;
    while (at && footprint->lines[at - 1].line != line)
        at--;
    if (!at) {
        at = ++footprint->line_count;
        footprint->lines[at - 1] = (struct line_access){.line = line, .repeats = 1};
        for (uint32_t sector = 0; sector < LINE_SECTORS; sector++)
            coverage->bytes[at - 1][sector] = 0;
    }
    coverage->bytes[at - 1][address % LINE_BYTES / SECTOR_BYTES] |=
        (uint32_t)(((UINT64_C(1) << bytes) - 1) << address % SECTOR_BYTES);
}

/* Atomics on one address take turns. */
static void count_repeats(const struct lane_addresses *lanes, struct footprint *footprint)
{
    FOR_EACH_BIT (lane, lanes->mask) {
        uint32_t repeats = 0;
        FOR_EACH_BIT (other, lanes->mask >> lane << lane)
            repeats += lanes->at[other] == lanes->at[lane];
        for (uint32_t i = 0; i < footprint->line_count && repeats > 1; i++)
            if (footprint->lines[i].line == (uint64_t)((int64_t)lanes->at[lane] >> lowest_bit(LINE_BYTES)))
                footprint->lines[i].repeats = (uint8_t)max_u32(footprint->lines[i].repeats, repeats);
    }
}

void coalesce(const struct ww_model *model, const struct lane_addresses *lanes, bool is_atomic,
              struct footprint *footprint)
{
    struct coverage coverage;
    footprint->line_count = 0;
    FOR_EACH_BIT (lane, lanes->mask) {
        const uint64_t address = lanes->at[lane];
        const uint32_t in_sector = min_u32(lanes->width_bytes, SECTOR_BYTES - address % SECTOR_BYTES);
        cover(footprint, &coverage, address, in_sector);
        if (in_sector < lanes->width_bytes)
            cover(footprint, &coverage, address + in_sector, lanes->width_bytes - in_sector);
    }

    footprint->sector_count = 0;
    for (uint32_t i = 0; i < footprint->line_count; i++) {
        for (uint32_t sector = 0; sector < LINE_SECTORS; sector++) {
            const uint32_t bytes = coverage.bytes[i][sector];
            footprint->lines[i].sectors |= (uint8_t)((bytes != 0) << sector);
            footprint->lines[i].partial |= (uint8_t)((bytes != 0 && bytes != UINT32_MAX) << sector);
            for (uint32_t word = 0; word < SECTOR_BYTES / 4 && bytes; word++)
                footprint->lines[i].words |= (uint32_t)((bytes >> 4 * word & 15) == 15) << (8 * sector + word);
        }
        footprint->sector_count += (uint16_t)count_bits(footprint->lines[i].sectors);
    }
    if (is_atomic)
        count_repeats(lanes, footprint);
    footprint->passes = (uint8_t)max_u64(divide_up(footprint->line_count, model->l1_tags_per_cycle),
                                         bank_passes(lanes, model->l1_bytes_per_cycle / 4, false).passes);
}

void remember_global(const struct ww_model *model, const struct execution *execution, struct footprint *footprint)
{
    struct lane_addresses lanes;
    spread_addresses(execution, global_alignment(execution), &lanes);
    coalesce(model, &lanes, execution->op->detail->memory.takes_turns, footprint);
}

void remember_shared(const struct ww_model *model, const struct execution *execution,
                     struct shared_footprint *footprint)
{
    struct lane_addresses lanes;
    const uint64_t well_above_zero = (uint64_t)model->shared_banks * SECTOR_BYTES << 16;
    spread_addresses(execution, well_above_zero + shared_alignment(execution), &lanes);
    footprint->banks = bank_passes(&lanes, model->shared_banks, execution->op->detail->memory.takes_turns);
}
