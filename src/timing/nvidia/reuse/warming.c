/* Only tags change: no time passes, and nothing is counted. */
#include "timing/nvidia/reuse/warming.h"

void touch_l2(void *context, uint64_t first, uint64_t count, bool is_write)
{
    struct toucher *toucher = context;
    while (count) {
        const uint32_t here = (uint32_t)min_u64(count, LINE_SECTORS - first % LINE_SECTORS);
        toucher->dram_sectors +=
            memory_touch(toucher->memory, first / LINE_SECTORS, ((1U << here) - 1) << first % LINE_SECTORS, is_write);
        first += here;
        count -= here;
    }
}

static bool touch_launch(struct chip *chip, uint32_t command, ww_error *error)
{
    struct launch *launch = launch_open(chip->queue.trace, command, error);
    if (!launch)
        return false;
    struct toucher toucher = {.memory = chip->memory};
    struct walker *walker = walker_open(launch, touch_l2, &toucher);
    bool read = walker || fail_memory(error);
    for (struct block *block; read && (read = launch_next_block(launch, &block, error)) && block; block_release(block))
        read = walker_add_block(walker, block, error);
    walker_close(walker);
    launch_close(launch);
    return read;
}

bool warm_l2(struct chip *chip, const struct recency *recency, ww_error *error)
{
    struct toucher toucher = {.memory = chip->memory};
    uint32_t last_read = NO_COMMAND;
    for (size_t i = recency_first_held(recency); i < recency->entries.count; i++) {
        const struct recent *entry = &recency->entries.items[i];
        const uint64_t count = min_u64(entry->end - entry->first, (uint64_t)recency->cache_sectors);
        if (!entry->is_pending)
            continue;
        if (entry->command == NO_COMMAND)
            touch_l2(&toucher, entry->end - count, count, entry->is_dirty);
        else if (entry->command != last_read && !touch_launch(chip, entry->command, error))
            return false;
        last_read = entry->command;
    }
    return true;
}

void warm_icaches(struct chip *chip, const struct program *program, const executed_array *counts,
                  const struct sm_set *sms)
{
    const size_t op_count = min_u64(program->op_count, counts->count);
    for (uint32_t index = 0; index < min_u32(chip->model->gpu_sms, MOST_NOTED_SMS); index++) {
        struct sm *sm = sms->bits[index / 64] >> index % 64 & 1 ? chip->places[index].sm : NULL;
        for (size_t i = 0; sm && i < op_count; i++)
            if (counts->items[i].executions)
                sm->icache.tags[program->ops[i].code_line] = program->ops[i].code_tag;
    }
}
