/* Address mapping for open rows: a whole DRAM row of consecutive lines goes to one channel, and the next to the next.
 */
#include <warpwatt/module.h>

static ww_place channel_of(const ww_instance *self, uint32_t line)
{
    const uint32_t row = line / self->lines_per_row;
    return (ww_place){row % self->channels, row / self->channels * self->lines_per_row + line % self->lines_per_row};
}

static ww_place bank_of(const ww_instance *self, uint32_t channel_line)
{
    const uint32_t row = channel_line / self->lines_per_row;
    return (ww_place){row % self->banks_per_channel, row / self->banks_per_channel};
}

WW_MODULE = {
    .name = "whole-rows",
    .description = "Deals whole rows to the channels in turn, and then to their banks",
    .mapping = {.channel_of = channel_of, .bank_of = bank_of},
};
