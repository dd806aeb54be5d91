/* Opening a launch and handing out its blocks. */
#include "trace/read_ahead.h"

#include <inttypes.h>

enum { MOST_INCOMPLETE_WARNINGS = 5 };

bool launch_find_code(struct open_launch *launch, const char *name, size_t name_length, ww_error *error)
{
    launch->code = codes_find(&launch->trace->codes, name, name_length, launch->launch.architecture);
    if (!launch->code)
        return fail_memory(error);
    launch->launch.code = launch->code;
    launch->launch.name = launch->code->name;
    return true;
}

bool launch_check_place(const struct launch *launch, const struct block_place *place, ww_error *error)
{
    const struct dimensions id = place->id, grid = launch->grid;
    if (id.x >= grid.x || id.y >= grid.y || id.z >= grid.z)
        return fail(error, "block %u,%u,%u lies outside the grid of (%u,%u,%u)", id.x, id.y, id.z, grid.x, grid.y,
                    grid.z);
    return place->cluster_rank < MOST_CLUSTER_BLOCKS ||
           fail(error, "cluster rank %u is past the limit of %d blocks in a cluster", place->cluster_rank,
                MOST_CLUSTER_BLOCKS);
}

struct open_launch *launch_open_here(struct trace *trace, size_t index, ww_error *error)
{
    struct open_launch *launch = calloc(1, sizeof *launch);
    if (!launch)
        return fail_memory(error), NULL;
    launch->trace = trace;
    launch->index = index;
    if (!trace->reader->open_launch(launch, trace->commands.items[index].launch_number, error))
        return launch_close_here(launch), NULL;
    return launch;
}

static void close_reader(struct open_launch *launch)
{
    if (launch->state)
        launch->trace->reader->close_launch(launch->state);
    launch->state = NULL;
    launch->is_drained = true;
}

bool launch_read_here(struct open_launch *launch, struct held_block **block, ww_error *error)
{
    while (!(*block = block_queue_pop(&launch->clusters.ready)) && !launch->is_drained) {
        struct held_block *read = NULL;
        const bool succeeded = launch->trace->reader->next_block(launch, &read, error) &&
                               clusters_add(&launch->clusters, &launch->launch, read, error);
        if (!succeeded || !read)
            close_reader(launch);
        if (!succeeded)
            return false;
    }
    return true;
}

void launch_close_here(struct open_launch *launch)
{
    if (!launch)
        return;
    close_reader(launch);
    clusters_free(&launch->clusters);
    array_free(&launch->header);
    array_free(&launch->survey);
    free(launch);
}

struct launch *launch_open(struct trace *trace, size_t index, ww_error *error)
{
    struct open_launch *launch =
        trace->ahead ? read_ahead_open(trace->ahead, index, error) : launch_open_here(trace, index, error);
    if (!launch)
        return NULL;
    if (launch->code->number == CODE_UNNUMBERED)
        launch->code->number = trace->numbered_codes++;
    launch->launch.code_number = launch->code->number;
    return &launch->launch;
}

/* The text formats do not say where they end. A grouped file in which no warp exits was written so, and not cut. */
static void check_whole(struct open_launch *open)
{
    struct trace *trace = open->trace;
    const struct launch *launch = &open->launch;
    const double grid_blocks = (double)launch->grid.x * launch->grid.y * launch->grid.z;
    const bool lacks_blocks = (double)open->blocks < grid_blocks;
    const bool lacks_ends = open->unended_warps && (open->exited_warps || open->is_raw);
    open->is_incomplete = trace->summary.machine == MACHINE_NVIDIA && (lacks_blocks || lacks_ends);
    if (!open->is_incomplete || open->index < trace->checked_commands)
        return;
    trace->checked_commands = open->index + 1;
    if (++trace->incomplete_launches > MOST_INCOMPLETE_WARNINGS)
        return;
    const char *rest =
        trace->incomplete_launches == MOST_INCOMPLETE_WARNINGS ? "; further such kernels are not named" : "";
    if (lacks_blocks)
        notify_warning(trace->options.listener,
                       "%s: the kernel holds only %" PRIu64 " of its grid's %.0f blocks, so its results are partial%s",
                       basename(launch->file), open->blocks, grid_blocks, rest);
    else
        notify_warning(trace->options.listener,
                       "%s: the last instruction is no EXIT in %" PRIu64 " of the kernel's %" PRIu64 " warps, so its "
                       "end is missing and its results are partial%s",
                       basename(launch->file), open->unended_warps, open->unended_warps + open->exited_warps, rest);
}

bool launch_is_incomplete(const struct launch *launch)
{
    return ((const struct open_launch *)launch)->is_incomplete;
}

bool launch_next_block(struct launch *launch, struct block **block, ww_error *error)
{
    struct open_launch *open = (struct open_launch *)launch;
    struct held_block *held = NULL;
    const bool read = open->ahead ? read_ahead_next_block(open, &held, error) : launch_read_here(open, &held, error);
    const double progress = held ? share_up_to(held->block.id, launch->grid) : 1;
    if (progress > open->progress)
        open->progress = progress;
    *block = (struct block *)held;
    if (held) {
        open->blocks++;
        open->exited_warps += held->exited_warps;
        open->unended_warps += held->unended_warps;
    } else if (read) {
        check_whole(open);
    }
    return read;
}

double launch_progress(const struct launch *launch)
{
    return ((const struct open_launch *)launch)->progress;
}

void launch_close(struct launch *launch)
{
    struct open_launch *open = (struct open_launch *)launch;
    if (open && open->ahead)
        read_ahead_close(open);
    else
        launch_close_here(open);
}
