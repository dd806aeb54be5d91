/* The blocks of a kernel on their way from the trace to the dispatcher. */
#include "timing/nvidia/intake.h"

#include "base/error.h"
#include "base/numbers.h"
#include "timing/nvidia/polling/plan.h"
#include "timing/nvidia/sm/vetting.h"

static struct held_back *entry_of(const struct intake *intake, uint64_t number)
{
    return &intake->ring.items[number % intake->ring.count];
}

static bool read_up_to(struct intake *intake, uint64_t count, ww_error *error)
{
    while (intake->read < count && !intake->has_ended) {
        struct block *block;
        if (!launch_next_block(intake->launch, &block, error))
            return false;
        intake->has_ended = !block;
        if (!block)
            break;
        *entry_of(intake, intake->read++) = (struct held_back){.block = block};
        if (!program_extend(intake->program, block->instruction_count, intake->launch->file, error))
            return false;
    }
    return true;
}

/* Surveys a wave beyond the blocks below `count`, and plans those. */
static bool plan_up_to(struct intake *intake, uint64_t count, ww_error *error)
{
    if (!read_up_to(intake, count + intake->wave_blocks, error))
        return false;
    for (intake->surveyed = max_u64(intake->surveyed, intake->given); intake->surveyed < intake->read;) {
        struct held_back *entry = entry_of(intake, intake->surveyed++);
        if (!survey_block(intake->launch, entry->block, intake->program, &intake->flags, &entry->polls, error))
            return false;
    }
    for (intake->planned = max_u64(intake->planned, intake->given); intake->planned < min_u64(count, intake->read);
         intake->planned++) {
        struct held_back *entry = entry_of(intake, intake->planned);
        if (!plan_block(entry->block, intake->planned, &entry->polls, intake->program, &intake->flags, error))
            return false;
        polls_free(&entry->polls);
    }
    return true;
}

bool intake_open(struct intake *intake, struct launch *launch, struct program *program, uint64_t wave_blocks,
                 ww_error *error)
{
    const double grid_blocks = (double)launch->grid.x * launch->grid.y * launch->grid.z;
    wave_blocks = grid_blocks < (double)wave_blocks ? (uint64_t)grid_blocks : wave_blocks;
    *intake = (struct intake){.launch = launch, .program = program, .wave_blocks = wave_blocks};
    return vet_launch(program->decoder, launch, error) &&
           (array_extend(&intake->ring, 2 * wave_blocks) || fail_memory(error)) &&
           read_up_to(intake, wave_blocks, error);
}

bool intake_next_block(struct intake *intake, struct block **block, ww_error *error)
{
    *block = NULL;
    if (!read_up_to(intake, intake->given + 1, error) ||
        (intake->program->may_wait && !plan_up_to(intake, max_u64(intake->given + 1, intake->wave_blocks), error)))
        return false;
    if (intake->given < intake->read) {
        *block = entry_of(intake, intake->given++)->block;
        plan_settle(*block, intake->program);
    }
    return true;
}

void intake_close(struct intake *intake)
{
    for (; intake->given < intake->read; intake->given++) {
        block_release(entry_of(intake, intake->given)->block);
        polls_free(&entry_of(intake, intake->given)->polls);
    }
    array_free(&intake->ring);
    flags_free(&intake->flags);
    *intake = (struct intake){0};
}
