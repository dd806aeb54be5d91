/* Which channel a line belongs to. Its set and slice, and its bank and row, follow from its number there. */
#ifndef TIMING_NVIDIA_MEMORY_ADDRESS_MAP_H
#define TIMING_NVIDIA_MEMORY_ADDRESS_MAP_H

#include "base/numbers.h"
#include "timing/memory/interleave.h"
#include "timing/memory/module_instance.h"
#include "timing/nvidia/memory/memory_system.h"

/* Runs of consecutive lines are interleaved over the channels. */
struct address_map {
    struct interleave channels;
    uint32_t run_lines, run_shift;
    const struct instance *module; /* of dram.mapping, or NULL */
    uint32_t first_line;           /* where physical line 0 lies */
};

struct location {
    uint32_t channel, line;
};

static inline struct address_map address_map_of(const struct ww_model *model)
{
    const uint32_t run_shift = lowest_bit(max_u32(model->dram_interleave_bytes / LINE_BYTES, 1));
    return (struct address_map){interleave_over(model->dram_channels, model->dram_channel_indexing), 1U << run_shift,
                                run_shift, NULL, 0};
}

static inline struct location address_locate(const struct address_map *map, uint32_t physical)
{
    physical += map->first_line;
    if (UNLIKELY(map->module) && map->module->module->mapping.channel_of) {
        const ww_place place = map->module->module->mapping.channel_of(&map->module->self, physical);
        return (struct location){place.unit % map->channels.places, place.index % (1U << 31)};
    }
    const struct interleaved run = interleave_place(&map->channels, physical >> map->run_shift);
    return (struct location){run.place, run.round * map->run_lines + (physical & (map->run_lines - 1))};
}

#endif
