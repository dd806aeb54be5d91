/* Block placement that keeps consecutive blocks on one SM, where they can share lines in L1 (Lee et al., HPCA 2014). */
#include <warpwatt/module.h>

enum { RUN };

struct run {
    uint32_t sm, blocks;
};

static uint32_t place(ww_instance *self, const ww_block *block, const uint32_t *room)
{
    struct run *run = self->state;
    if (!(block->id[0] | block->id[1] | block->id[2]))
        *run = (struct run){0};
    while (!room[run->sm] || run->blocks >= self->keys[RUN])
        *run = (struct run){.sm = (run->sm + 1) % self->sms};
    run->blocks++;
    return run->sm;
}

WW_MODULE = {
    .name = "neighbours",
    .description = "Gives each SM in turn a run of consecutive blocks, as far as it has room",
    .keys = {[RUN] = {"neighbours.blocks", 2, 1, 64, "Blocks in a run"}},
    .state_bytes = sizeof(struct run),
    .placement = {.place = place},
};
