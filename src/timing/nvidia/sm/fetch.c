/* Instruction fetch. A miss costs a fixed time and makes no traffic in L2. */
#include "timing/nvidia/sm/fetch.h"

#include "timing/nvidia/sm/sm.h"

enum { CODE_LINE_BYTES = 128, TAG_ARRIVING = 1, TAG_VALID = 2, TAG_SHIFT = 2 };

static uint32_t line_count(const struct ww_model *model)
{
    return model->icache_size_kib * 1024 / CODE_LINE_BYTES;
}

bool icache_create(struct icache *icache, const struct ww_model *model, struct arena *arena)
{
    icache->tags = arena_allocate(arena, line_count(model), sizeof *icache->tags);
    icache->lines = arena_allocate(arena, line_count(model), sizeof *icache->lines);
    return icache->tags && icache->lines;
}

void decode_code_line(const struct ww_model *model, uint32_t code_number, struct op *op)
{
    if (model->icache_perfect)
        return; /* line 0 always holds tag 0 */
    /* Traces do not say where code lies. Each kernel is given 16 MiB, and a start of its own in the cache. */
    const uint64_t line = (uint64_t)code_number * ((1 << 24) / CODE_LINE_BYTES + 97) + op->pc / CODE_LINE_BYTES;
    op->code_line = (uint32_t)(line % line_count(model));
    op->code_tag = (uint32_t)(line / line_count(model)) << TAG_SHIFT | TAG_VALID;
}

/* The demand for a line makes the stream buffer ask for the next few. */
static uint64_t request_cycle(const struct sm *sm, const struct op *op, uint64_t cycle)
{
    const uint32_t reach = min_u32(sm->model->icache_prefetch_lines, op->code_line);
    for (uint32_t line = op->code_line - reach; line < op->code_line; line++)
        if ((sm->icache.tags[line] & ~(uint32_t)TAG_ARRIVING) == op->code_tag)
            cycle = min_u64(cycle, sm->icache.lines[line].demanded_cycle);
    return cycle;
}

uint64_t icache_fetch(struct sm *sm, const struct op *op, uint64_t cycle)
{
    uint32_t *tag = &sm->icache.tags[op->code_line];
    struct code_line *line = &sm->icache.lines[op->code_line];
    if (*tag != (op->code_tag | TAG_ARRIVING)) {
        COUNT(sm, op, icache_misses, 1);
        *line = (struct code_line){cycle, request_cycle(sm, op, cycle) + sm->model->icache_miss_cycles};
    }
    *tag = op->code_tag | (line->ready_cycle > cycle ? TAG_ARRIVING : 0);
    return line->ready_cycle;
}
