/* One window: every SM runs alone, then every memory partition. Nothing that one does reaches another any sooner. */
#include "base/error.h"
#include "timing/nvidia/chip.h"
#include "timing/nvidia/sm/tally.h"

/* Less work than this in the last window, and handing it to threads would cost more than it saves. */
enum { PARALLEL_ISSUES = 400, PARALLEL_REQUESTS = 200 };

static const struct sm_place *first_place(const struct chip *chip, uint32_t port)
{
    return &chip->places[min_u32(port * chip->sms_per_port, chip->model->gpu_sms)];
}

/* The SM that a worker is likely to run after this one, if there is any. */
static const struct sm *next_sm(const struct chip *chip, const struct sm_place *place, uint32_t task)
{
    if (place + 1 < first_place(chip, chip->tasks[task] + 1) && place[1].kernel)
        return place[1].sm;
    const struct sm_place *next = task + 1 < chip->task_count ? first_place(chip, chip->tasks[task + 1]) : NULL;
    return next && next->kernel ? next->sm : NULL;
}

static void run_port(void *context, uint32_t worker_index, uint32_t task)
{
    const struct chip *chip = context;
    struct worker *worker = &chip->workers[worker_index];
    const uint32_t port = chip->tasks[task];
    const struct memory_answers answers = memory_receive(chip->memory, &worker->memory, port, chip->until);
    for (const struct sm_place *place = first_place(chip, port); place < first_place(chip, port + 1); place++) {
        if (!place->kernel)
            continue;
        if (chip->last_host_bytes > HOST_CACHE_BYTES) {
            host_prefetch_finish(&worker->host_prefetcher, place->sm, chip->until);
            host_prefetch_aim(&worker->host_prefetcher, next_sm(chip, place, task));
        }
        sm_run(place->sm, worker, answers, chip->cycle, chip->until);
        if (chip->ends_sample)
            tally_until(place->sm, chip->until, false);
    }
    memory_depart(chip->memory, &worker->memory, port, chip->until);
}

static void run_partition(void *context, uint32_t worker, uint32_t task)
{
    const struct chip *chip = context;
    memory_serve(chip->memory, &chip->workers[worker].memory, chip->tasks[task], chip->until);
}

static void run_tasks(struct chip *chip, uint32_t count, pool_task *task, bool is_heavy)
{
    chip->task_count = count;
    if (chip->pool && is_heavy && count > 1)
        pool_run(chip->pool, count, task, chip);
    else
        for (uint32_t i = 0; i < count; i++)
            task(chip, 0, i);
}

static uint32_t list_busy_ports(struct chip *chip)
{
    uint32_t count = 0;
    for (uint32_t k = 0; k < chip->running_count; k++) {
        const struct kernel *kernel = chip->running[k];
        for (size_t i = 0; i < kernel->sms.count; i++) {
            struct sm *sm = kernel->sms.items[i];
            sm->is_logging = kernel->queued.is_observed && sm->index == chip->options->log_sm &&
                             chip->cycle - chip->hidden_cycles < chip->options->log_until_cycle &&
                             chip->until - chip->hidden_cycles > chip->options->log_from_cycle;
            if (chip->port_listed_until[sm->port] != chip->until &&
                (sm->next_event < chip->until || memory_port_has_answers(chip->memory, sm->port))) {
                chip->port_listed_until[sm->port] = chip->until;
                chip->tasks[count++] = sm->port;
            }
        }
    }
    return count;
}

static bool check_workers(const struct chip *chip, ww_error *error)
{
    const struct worker *first = NULL;
    for (const struct worker *worker = chip->workers; worker < chip->workers + chip->worker_count; worker++)
        if (worker->has_failed && (!first || worker->failed_sm < first->failed_sm))
            first = worker;
    if (first)
        *error = first->error;
    return !first && (!memory_has_failed(chip->memory) || fail_memory(error));
}

static int by_cycle(const void *left, const void *right)
{
    const struct issue_record *a = left, *b = right;
    return a->cycle != b->cycle ? (a->cycle > b->cycle) - (a->cycle < b->cycle) : (int)a->scheduler - (int)b->scheduler;
}

static bool report_issues(const struct chip *chip, struct sm *sm, ww_error *error)
{
    qsort(sm->log.items, sm->log.count, sizeof *sm->log.items, by_cycle);
    for (struct issue_record *record = sm->log.items; record < sm->log.items + sm->log.count; record++) {
        record->cycle -= chip->hidden_cycles;
        if (record->cycle >= chip->options->log_from_cycle && record->cycle < chip->options->log_until_cycle &&
            !OBSERVE(chip->observer, issue, record, error))
            return false;
    }
    sm->log.count = 0;
    return true;
}

static void deliver_messages(struct chip *chip, const struct kernel *kernel, struct sm *from)
{
    for (size_t i = 0; i < kernel->sms.count; i++) {
        struct sm *to = kernel->sms.items[i];
        for (size_t m = 0; m < from->messages.count; m++)
            cluster_deliver(to, &chip->workers[0], &from->messages.items[m]);
    }
    from->messages.count = 0;
}

/* Gathers what the SMs have left for the chip, and how much they did. */
static bool gather(struct chip *chip, const struct kernel *kernel, bool *is_quiet, ww_error *error)
{
    for (size_t i = 0; i < kernel->sms.count; i++) {
        struct sm *sm = kernel->sms.items[i];
        *is_quiet &= !sm->issued && !sm->mshrs.in_flight;
        chip->last_issues += sm->issued;
        chip->last_requests += sm->mshrs.in_flight;
        chip->warp_insts += kernel->queued.is_observed ? sm->issued : 0;
        chip->last_host_bytes += host_forecast(sm);
        sm->issued = 0;
        if (sm->messages.count)
            deliver_messages(chip, kernel, sm);
        if (sm->log.count && !report_issues(chip, sm, error))
            return false;
    }
    return true;
}

bool window_run(struct chip *chip, ww_error *error)
{
    const uint64_t clusters_before = chip->clusters_started;
    for (uint32_t k = 0; k < chip->running_count; k++)
        if (!dispatch_blocks(chip, chip->running[k], error))
            return false;

    const uint64_t expected =
        chip->last_issues + 2 * chip->last_requests + 16 * (chip->clusters_started - clusters_before);
    run_tasks(chip, list_busy_ports(chip), run_port, expected >= PARALLEL_ISSUES);
    run_tasks(chip, memory_busy_partitions(chip->memory, chip->tasks), run_partition,
              chip->last_requests >= PARALLEL_REQUESTS);

    bool is_quiet = true;
    chip->last_issues = chip->last_requests = chip->last_host_bytes = 0;
    for (uint32_t k = 0; k < chip->running_count; k++)
        if (!gather(chip, chip->running[k], &is_quiet, error))
            return false;
    if (!check_workers(chip, error) || !(ledger_note_issues(&chip->ledger, chip->last_issues) || fail_memory(error)))
        return false;
    for (uint32_t k = 0; k < chip->running_count; k++)
        if (!dispatch_retire(chip, chip->running[k], error))
            return false;
    return !is_quiet || deadlock_check(chip, error);
}
