/* Which writes end a wait for a flag, and when. A trace has no values, so that is told from the order of each warp's
 * own reads and writes. */
#include "timing/nvidia/polling/flags.h"

#include "timing/nvidia/sm/issue.h"

uint32_t flags_find(const struct flags *flags, uint64_t address)
{
    if (!flags->list.count || address < flags->lowest || address > flags->highest)
        return NO_FLAG;
    return intern_find(&flags->addresses, &address, sizeof address);
}

bool flags_add(struct flags *flags, uint64_t address)
{
    flags->lowest = flags->list.count ? min_u64(flags->lowest, address) : address;
    flags->highest = max_u64(flags->highest, address);
    const uint32_t number = intern(&flags->addresses, &address, sizeof address);
    return number != INTERN_NONE && array_extend(&flags->list, (size_t)number + 1);
}

void flags_free(struct flags *flags)
{
    for (size_t i = 0; i < flags->list.count; i++) {
        array_free(&flags->list.items[i].writers);
        array_free(&flags->list.items[i].waiters);
    }
    array_free(&flags->list);
    intern_free(&flags->addresses);
}

/* A warp's nth wait is for the nth write of each other warp. Warps that each wait and then write take turns, in the
 * order of their blocks. One that only watches a count waits for an even share of it each time. */
static uint64_t writes_needed(const struct flag_event *wait, const struct flag_writer *writer)
{
    const struct stop *stop = wait->stop;
    if (writer->serial == wait->serial)
        return 0;
    if (stop->habit == HABIT_ONLY_WAITS && writer->counts)
        return divide_up((uint64_t)stop->round * writer->writes, stop->rounds);
    const bool is_later =
        stop->habit == HABIT_WAITS_FIRST && writer->habit == HABIT_WAITS_FIRST && writer->serial > wait->serial;
    return min_u32(stop->round - is_later, writer->writes);
}

static bool has_its_writes(const struct flag *flag, struct flag_waiter *waiter)
{
    if (waiter->next_writer < flag->first_unfinished) {
        waiter->next_writer = flag->first_unfinished;
        waiter->write_cycle = max_u64(waiter->write_cycle, flag->finished_cycle);
    }
    for (; waiter->next_writer < flag->writers.count; waiter->next_writer++) {
        const struct flag_writer *writer = &flag->writers.items[waiter->next_writer];
        const uint64_t needed = writes_needed(&waiter->event, writer);
        if (writer->done < needed)
            return false;
        waiter->write_cycle = max_u64(waiter->write_cycle, needed ? writer->last_cycle : 0);
    }
    return true;
}

static bool takes_lock(struct flag *flag, struct flag_waiter *waiter)
{
    if (flag->holder && flag->holder != waiter->event.serial + 1)
        return false;
    flag->holder = waiter->event.serial + 1;
    waiter->write_cycle = max_u64(waiter->write_cycle, flag->unlock_cycle);
    return true;
}

static void release(const struct flag_waiter *waiter, struct worker *worker, uint64_t cycle)
{
    sm_attach(waiter->event.sm, worker);
    waiter->event.sm->next_event = 0;
    warp_release(waiter->event.sm, waiter->event.warp, cycle, COUNTER_stall_barrier);
}

/* The write takes half a trip to reach L2, the next poll comes half a trip later on average, and its answer takes
 * another half. The warp's own poll has already been sent, and no answer comes sooner than a window. */
static uint64_t sighting_cycle(const struct flag_waiter *waiter)
{
    const struct sm *sm = waiter->event.sm;
    const uint64_t beyond_l1 = memory_lookahead(sm->memory), trip = beyond_l1 + sm->model->l1_latency_cycles;
    return max_u64(waiter->event.cycle + beyond_l1, waiter->write_cycle ? waiter->write_cycle - 1 + 3 * trip / 2 : 0);
}

/* Releases the warp, or leaves it at the first of its flags that is not ready. */
static void pursue(struct flag_waiter waiter, struct worker *worker)
{
    struct flag_event *event = &waiter.event;
    for (; event->stop < event->end; event->stop++, waiter.next_writer = 0) {
        if (event->stop->kind != STOP_WAIT && event->stop->kind != STOP_LOCK)
            continue;
        struct flag *flag = &event->flags->list.items[event->stop->flag];
        if (event->stop->kind == STOP_LOCK ? takes_lock(flag, &waiter) : has_its_writes(flag, &waiter))
            continue;
        event->warp->sync.held_for = event->stop->flag;
        if (!array_push(&flag->waiters, waiter)) {
            sm_attach(event->sm, worker);
            sm_fail_memory(event->sm);
        }
        return;
    }
    release(&waiter, worker, sighting_cycle(&waiter));
}

static void note_write(struct flag *flag, const struct flag_event *event)
{
    struct flag_writer *writer = &flag->writers.items[event->stop->writer];
    writer->done++;
    writer->last_cycle = event->cycle;
    if (flag->holder == event->serial + 1) {
        flag->holder = 0;
        flag->unlock_cycle = event->cycle;
    }
    for (; flag->first_unfinished < flag->writers.count; flag->first_unfinished++) {
        writer = &flag->writers.items[flag->first_unfinished];
        if (writer->done < writer->writes)
            break;
        flag->finished_cycle = max_u64(flag->finished_cycle, writer->last_cycle);
    }
}

void flags_hear(const struct flag_event *event, struct worker *worker)
{
    if (event->stop->kind != STOP_WRITE) {
        pursue((struct flag_waiter){.event = *event}, worker);
        return;
    }
    struct flag *flag = &event->flags->list.items[event->stop->flag];
    note_write(flag, event);
    /* Those who must wait on are put back, each at or before its old place. */
    const size_t count = flag->waiters.count;
    flag->waiters.count = 0;
    for (size_t i = 0; i < count; i++) {
        struct flag_waiter waiter = flag->waiters.items[i];
        if (waiter.event.stop->kind == STOP_WAIT && waiter.next_writer != event->stop->writer)
            flag->waiters.items[flag->waiters.count++] = waiter;
        else
            pursue(waiter, worker);
    }
}

void flags_let_go(struct flags *flags, uint32_t flag, struct worker *worker, uint64_t cycle)
{
    struct flag *stuck = &flags->list.items[flag];
    for (size_t i = 0; i < stuck->waiters.count; i++)
        release(&stuck->waiters.items[i], worker, cycle);
    stuck->waiters.count = 0;
}
