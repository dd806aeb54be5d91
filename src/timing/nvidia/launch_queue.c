/* The host's commands, in the order that the GPU may take them. */
#include "timing/nvidia/launch_queue.h"

#include "base/error.h"
#include "base/numbers.h"
#include <inttypes.h>
#include <string.h>

/* Only the launches before a selected one warm the caches, so the last must be known beforehand. */
static bool find_last_selected(struct launch_queue *queue, ww_error *error)
{
    const struct trace_summary *summary = trace_summary(queue->trace);
    queue->last_position = summary->launch_count;
    for (size_t command = summary->command_count; queue->options->kernels && command--;) {
        if (trace_command_at(queue->trace, command).kind != COMMAND_LAUNCH)
            continue;
        if (selection_may_match(queue->selection, queue->last_position)) {
            struct launch *launch = launch_open(queue->trace, command, error);
            if (!launch)
                return queue->options->keep_whole_kernels; /* the run then ends before it */
            const bool matches = selection_matches(queue->selection, queue->last_position, launch);
            launch_close(launch);
            if (matches)
                return true;
        }
        queue->last_position--;
    }
    return queue->last_position ||
           fail(error, "--kernels %s matches none of the trace's %zu launches; `warpwatt info` lists them",
                queue->options->kernels, summary->launch_count);
}

bool launch_queue_open(struct launch_queue *queue, struct trace *trace, const struct ww_model *model,
                       const struct timing_options *options, ww_error *error)
{
    *queue = (struct launch_queue){
        .trace = trace,
        .options = options,
        .selection = selection_parse(options->kernels, error),
        .reach = model->gpu_concurrent_kernels > 1 ? MOST_QUEUED_LAUNCHES : 1,
    };
    return queue->selection && find_last_selected(queue, error);
}

void launch_queue_close(struct launch_queue *queue)
{
    while (queue->waiting_count)
        launch_close(queue->waiting[--queue->waiting_count].launch);
    selection_free(queue->selection);
}

static bool reads_to_its_end(struct trace *trace, size_t command, ww_error *error)
{
    struct launch *launch = launch_open(trace, command, error);
    if (!launch)
        return false;
    struct block *block;
    bool is_read;
    while ((is_read = launch_next_block(launch, &block, error)) && block)
        block_release(block);
    launch_close(launch);
    return is_read;
}

static bool enqueue(struct launch_queue *queue, size_t command, ww_error *error)
{
    const struct timing_options *options = queue->options;
    const bool warms = options->warm_up && queue->pass == 0;
    if (!warms && !selection_may_match(queue->selection, queue->position))
        return true;
    if (options->keep_whole_kernels && queue->pass == 0 && queue->observed_count &&
        !reads_to_its_end(queue->trace, command, error)) {
        notify_warning(options->listener, "%s; the run ends before this kernel", error->message);
        queue->is_cut_short = true;
        queue->last_position = queue->position - 1;
        return true;
    }
    struct launch *launch = launch_open(queue->trace, command, error);
    if (!launch)
        return false;
    const bool is_observed = selection_matches(queue->selection, queue->position, launch);
    queue->observed_count += is_observed;
    if (is_observed || warms)
        queue->waiting[queue->waiting_count++] =
            (struct queued_launch){launch,
                                   queue->position,
                                   is_observed,
                                   queue->pass > 0,
                                   false,
                                   command,
                                   queue->pass * queue->last_position + queue->position};
    else
        launch_close(launch);
    return true;
}

static bool fill(struct launch_queue *queue, bool is_idle, struct memory_system *memory, ww_error *error)
{
    while (queue->waiting_count < queue->reach) {
        if (queue->position >= queue->last_position) {
            if (queue->pass + 1 >= queue->options->repeat)
                return true;
            queue->pass++;
            queue->command = queue->position = 0;
        }
        const struct trace_command command = trace_command_at(queue->trace, queue->command);
        if (command.kind == COMMAND_LAUNCH) {
            queue->position++;
            if (!enqueue(queue, queue->command, error))
                return false;
        } else if (queue->pass == 0) {
            if (!is_idle || queue->waiting_count)
                return true;
            memory_copy_from_host(memory, command.address, command.bytes);
        }
        queue->command++;
    }
    return true;
}

/* Unless the trace says what a launch waits for, streams do: the default one, 0, overlaps with no other. */
static bool may_overlap(const struct queued_launch *later, const struct queued_launch *earlier)
{
    if (later->order < earlier->order) /* it has been overtaken */
        return true;
    if (!later->is_observed || !earlier->is_observed || earlier->is_alone)
        return false;
    const struct launch *launch = later->launch;
    const uint64_t bit = later->position - earlier->position - 1;
    if (launch->knows_waits)
        return later->order - earlier->order == bit + 1 && bit < 64 && !(launch->waits_for >> bit & 1);
    return launch->stream && earlier->launch->stream && launch->stream != earlier->launch->stream;
}

/* Whether any launch could start beside the first that waits. */
static bool has_company(const struct launch_queue *queue)
{
    for (uint32_t i = 1; i < queue->waiting_count; i++)
        if (may_overlap(&queue->waiting[i], &queue->waiting[0]))
            return true;
    return false;
}

bool launch_queue_take(struct launch_queue *queue, const struct queued_launch *const *running, uint32_t running_count,
                       struct memory_system *memory, struct queued_launch *next, ww_error *error)
{
    next->launch = NULL;
    if (!fill(queue, running_count == 0, memory, error))
        return false;
    for (uint32_t i = 0; i < queue->waiting_count; i++) {
        bool may_start = true;
        for (uint32_t other = 0; other < running_count + i; other++)
            may_start &= may_overlap(&queue->waiting[i], other < i ? &queue->waiting[other] : running[other - i]);
        if (may_start) {
            *next = queue->waiting[i];
            next->is_alone = queue->options->tolerance > 0 && !running_count && !has_company(queue);
            memmove(&queue->waiting[i], &queue->waiting[i + 1], (--queue->waiting_count - i) * sizeof *next);
            break;
        }
    }
    return true;
}

double launch_queue_progress(const struct launch_queue *queue, const struct queued_launch *running)
{
    const double launches = (double)(running->position - 1) + launch_progress(running->launch);
    return (queue->pass + launches / (double)queue->last_position) / max_u32(queue->options->repeat, 1);
}
