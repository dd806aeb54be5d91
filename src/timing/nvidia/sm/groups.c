/* Groups of asynchronous work. */
#include "timing/nvidia/sm/groups.h"

#include "base/numbers.h"

uint32_t groups_start_work(struct groups *groups)
{
    const uint32_t place = groups->closed % GROUP_PLACES;
    if (!(groups->used >> place & 1)) {
        groups->used |= 1U << place;
        groups->places[place].unfinished = 0;
        groups->places[place].done = 0;
    }
    groups->places[place].unfinished++;
    return groups->started++ * GROUP_PLACES + place;
}

void groups_finish_work(struct groups *groups, uint32_t ticket, wakeup done)
{
    groups->places[ticket % GROUP_PLACES].unfinished--;
    groups->places[ticket % GROUP_PLACES].done = max_u64(groups->places[ticket % GROUP_PLACES].done, done);
}

struct backlog groups_backlog(const struct groups *groups)
{
    struct backlog backlog = {.next_ticket = groups->started * GROUP_PLACES};
    FOR_EACH_BIT (place, groups->used) {
        backlog.unfinished += groups->places[place].unfinished;
        backlog.done_cycle = max_u64(backlog.done_cycle, wakeup_cycle(groups->places[place].done));
    }
    return backlog;
}

void backlog_finish_work(struct backlog *backlog, uint32_t ticket, uint64_t cycle)
{
    if ((int32_t)(ticket - backlog->next_ticket) < 0) {
        backlog->unfinished--;
        backlog->done_cycle = max_u64(backlog->done_cycle, cycle);
    }
}

wakeup groups_done(const struct groups *groups, uint32_t pending)
{
    wakeup done = 0;
    for (uint64_t age = (uint64_t)pending + 1; age < GROUP_PLACES && age <= groups->closed; age++) {
        const uint64_t place = (groups->closed - age) % GROUP_PLACES;
        if (groups->used >> place & 1)
            done = max_u64(done,
                           groups->places[place].unfinished ? wakeup_delay(UNKNOWN_CYCLE) : groups->places[place].done);
    }
    return done;
}
