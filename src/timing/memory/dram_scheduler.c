/* How a DRAM channel chooses and times its next access.
 *
 * The only event is an access's first column command. A controller opens rows in the background, so an access that
 * needs another row is ready when its precharge and activate, sent as early as they could have been, are over. */
#include "timing/memory/dram_state.h"

static inline uint64_t activate_time(const struct dram *dram, const struct bank *bank, const struct entry *entry)
{
    const uint64_t closed =
        bank->row == NO_ROW ? entry->arrival : max_u64(entry->arrival, bank->precharge_ready) + dram->t.rp;
    return max_u64(closed, max_u64(bank->activate_ready, dram->activate_ready));
}

uint64_t dram_column_time(const struct dram *dram, const struct entry *entry)
{
    const struct bank *bank = &dram->banks[entry->bank];
    const uint64_t bus = max_u64(dram->column_ready[entry->write], dram->group_ready[bank->group]);
    const uint64_t opened = bank->row == entry->row ? 0 : activate_time(dram, bank, entry) + dram->t.rcd;
    return max_u64(max_u64(opened, bus), dram->now);
}

/* Banks take turns: the first whose access is ready goes, or else the one that will be ready soonest. */
static inline void choose_list(struct dram *dram)
{
    if (UNLIKELY(dram->policy.module)) {
        dram_choose_by_module(dram);
        return;
    }
    const struct queue *queue = dram->serving;
    const uint64_t soonest = max_u64(min_u64(dram->column_ready[READ], dram->column_ready[WRITE]), dram->now);
    const uint32_t turn = (dram->last_list + 1) % 64;
    uint64_t best = NEVER;
    FOR_EACH_BIT (bit, queue->waiting >> turn | queue->waiting << (-turn % 64)) {
        const uint32_t list = (uint32_t)(bit + turn) % 64;
        const uint64_t time = dram_column_time(dram, &dram->entries[queue->lists[list].first]);
        dram->next_list = time < best ? list : dram->next_list;
        best = min_u64(best, time);
        if (time <= soonest)
            break;
    }
    dram->status.next_issue = best;
}

static inline struct queue *queue_to_serve(struct dram *dram)
{
    const uint32_t writes = dram->queues[WRITE].count;
    const bool writing = dram->serving == &dram->queues[WRITE];
    const bool eager = dram->draining || (dram->write_when_idle && !dram->queues[READ].count);
    return &dram->queues[(eager ? writes > 0 : writes_are_due(dram->watermarks, writes, writing)) ? WRITE : READ];
}

static void refresh(struct dram *dram)
{
    const uint64_t due = dram->status.next_issue - (dram->status.next_issue - dram->next_refresh) % dram->t.refi;
    uint64_t start = due;
    for (uint32_t i = 0; i < dram->bank_of_row.places; i++) {
        struct bank *bank = &dram->banks[i];
        if (bank->row != NO_ROW)
            start = max_u64(start, max_u64(due, bank->precharge_ready) + dram->t.rp);
        bank->row = NO_ROW;
    }
    dram->activate_ready = max_u64(dram->activate_ready, start + dram->t.rfc);
    dram->next_refresh = due + dram->t.refi;
}

void dram_plan(struct dram *dram)
{
    dram->serving = queue_to_serve(dram);
    choose_list(dram);
    if (UNLIKELY(dram->status.next_issue >= dram->next_refresh) && dram->status.next_issue != NEVER) {
        refresh(dram);
        choose_list(dram);
    }
}

/* A line's bank, and its row there. */
static inline struct interleaved row_of(const struct dram *dram, uint32_t line)
{
    if (LIKELY(!dram->mapping))
        return interleave_place(&dram->bank_of_row, line >> dram->row_shift);
    const ww_place place = dram->mapping->module->mapping.bank_of(&dram->mapping->self, line);
    return (struct interleaved){place.unit % dram->bank_of_row.places, place.index % NO_ROW};
}

VECTORIZED void dram_enqueue(struct dram *dram, const struct dram_access *access)
{
    const uint16_t index = dram->free_entry != NO_ENTRY ? dram->free_entry : ++dram->fresh_entry;
    struct entry *entry = &dram->entries[index];
    const struct interleaved row = row_of(dram, access->line);
    dram->free_entry = entry->next;
    *entry = (struct entry){access->arrival, access->line,   access->owner,      row.round,     access->bytes,
                            NO_ENTRY,        access->kernel, (uint8_t)row.place, access->write, access->merged_sectors,
                            access->warp,    access->sm};
    dram->now = max_u64(dram->now, access->arrival);
    if (dram->status.next_issue == NEVER)
        dram->reported_until = max_u64(dram->reported_until, access->arrival);

    const bool reorders = dram->scheduler == DRAM_FR_FCFS;
    const uint32_t open_row = dram->banks[row.place].row, which = reorders ? row.place : 0;
    struct queue *queue = &dram->queues[access->write ? dram->write_queue : READ];
    struct list *list = &queue->lists[which];
    dram->status.full |= ++queue->count >= queue->capacity ? queue->full : 0;
    queue->waiting |= UINT64_C(1) << which;
    if (list->first == NO_ENTRY) {
        *list = (struct list){index, index};
    } else if (reorders && entry->row == open_row && dram->entries[list->first].row != open_row) {
        entry->next = list->first;
        list->first = index;
    } else {
        dram->entries[list->last].next = index;
        list->last = index;
    }
    if (((list->first == index || dram->policy.module) && queue == dram->serving) ||
        queue_to_serve(dram) != dram->serving)
        dram_plan(dram);
}

void dram_promote_after(struct dram *dram, struct list *list, uint16_t before)
{
    const uint16_t index = dram->entries[before].next;
    dram->entries[before].next = dram->entries[index].next;
    dram->entries[index].next = list->first;
    *list = (struct list){index, list->last == index ? before : list->last};
}

/* Moves a list's oldest entry for a row to its front. */
static inline void promote_row(struct dram *dram, struct list *list, uint32_t row)
{
    uint16_t before = NO_ENTRY, index = list->first;
    while (index != NO_ENTRY && dram->entries[index].row != row) {
        before = index;
        index = dram->entries[index].next;
    }
    if (index != NO_ENTRY && before != NO_ENTRY)
        dram_promote_after(dram, list, before);
}

/* The entry stays as it is until the next is enqueued. */
static inline const struct entry *dequeue(struct dram *dram)
{
    struct queue *queue = dram->serving;
    struct list *list = &queue->lists[dram->next_list];
    const uint16_t index = list->first;
    struct entry *entry = &dram->entries[index];
    list->first = entry->next;
    entry->next = dram->free_entry;
    dram->free_entry = index;
    dram->status.full &= --queue->count < queue->capacity ? ~queue->full : ~0U;
    queue->waiting ^= (uint64_t)(list->first == NO_ENTRY) << dram->next_list;
    dram->last_list = dram->next_list;
    dram->draining &= dram->queues[WRITE].count > 0;
    if (dram->scheduler == DRAM_FR_FCFS)
        promote_row(dram, list, entry->row);
    return entry;
}

static inline void open_row(struct dram *dram, const struct entry *entry, struct dram_service *service)
{
    struct bank *bank = &dram->banks[entry->bank];
    const uint64_t activate = activate_time(dram, bank, entry);
    if (CHECKS_INVARIANTS)
        dram_check_activate(dram, entry->bank, activate);
    service->activated = true;
    service->precharged = bank->used;
    bank->used = true;
    bank->row = entry->row;
    bank->precharge_ready = activate + dram->t.ras;
    bank->activate_ready = activate + dram->t.rc;
    dram->activate_ready = activate + dram->t.rrd;
    if (dram->scheduler == DRAM_FR_FCFS)
        promote_row(dram, &dram->queues[dram->serving == dram->queues].lists[entry->bank], entry->row);
}

/* An access's bursts are tCCDL apart, and other bank groups use the gaps: so it holds its group for tCCDL a burst,
 * and the bus for tCCD. */
VECTORIZED struct dram_service dram_issue(struct dram *dram)
{
    const struct timings *t = &dram->t;
    const uint64_t start = dram->now = dram->status.next_issue;
    const struct entry *entry = dequeue(dram);
    const bool kind = entry->write, simple = dram->scheduler == DRAM_SIMPLE;
    const uint64_t bursts = interleave_place(&dram->bursts, entry->bytes + dram->burst_bytes - 1).round;
    struct bank *bank = &dram->banks[entry->bank];
    struct dram_service service = {.access = {entry->arrival, entry->line, entry->owner, entry->bytes, entry->kernel,
                                              entry->write, entry->sm, entry->warp, entry->merged_sectors},
                                   .start = start,
                                   .busy_ticks = bursts * t->burst};
    if (UNLIKELY(dram->policy.module))
        dram_tell_module(dram, entry);
    if (bank->row != entry->row && !simple)
        open_row(dram, entry, &service);
    if (CHECKS_INVARIANTS)
        dram_check_column(dram, entry, start, bursts);

    const uint64_t row_commands = dram->dual_command_bus ? 0 : (uint64_t)service.activated + service.precharged;
    const uint64_t bus_free = start + max_u64(bursts * t->ccd, (bursts + row_commands) * t->command);
    const uint64_t last_command = start + (bursts - 1) * t->ccdl;
    service.bus_free = dram->column_ready[kind] = bus_free;
    dram->column_ready[!kind] = max_u64(bus_free, last_command + t->to_other_kind[kind]);
    dram->group_ready[bank->group] = last_command + t->ccdl;
    bank->precharge_ready = max_u64(bank->precharge_ready, last_command + t->to_precharge[kind]);

    const uint64_t data_end = simple ? bus_free : last_command + t->data_delay[kind] + t->burst;
    const uint64_t reported = max_u64(data_end, dram->reported_until + service.busy_ticks);
    service.pending_ticks = reported - dram->reported_until;
    dram->reported_until = reported;
    service.done = dram->last_done = max_u64(dram->last_done, (simple ? start : data_end) + t->latency);
    dram_plan(dram);
    return service;
}
