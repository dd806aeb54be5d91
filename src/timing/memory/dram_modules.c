/* A DRAM channel whose scheduler is a module. */
#include "timing/memory/dram_state.h"

bool dram_add_modules(struct dram *dram, const struct module_host *host, const struct instance *mapping)
{
    dram->mapping = mapping && mapping->module->mapping.bank_of ? mapping : NULL;
    return instance_create(&dram->policy, host, host->model->dram_scheduler, host->model->gpu_sms);
}

static ww_dram_access view_of(const struct dram *dram, const struct entry *entry)
{
    return (ww_dram_access){entry->arrival / CYCLE_TICKS,
                            entry->bank,
                            entry->row,
                            entry->sm,
                            entry->warp,
                            entry->write,
                            dram->banks[entry->bank].row == entry->row};
}

struct candidate {
    int64_t priority;
    uint64_t arrival;
};

static struct candidate candidate_of(const struct dram *dram, const struct entry *entry)
{
    const ww_dram_access access = view_of(dram, entry);
    return (struct candidate){dram->policy.module->dram_scheduler.priority(&dram->policy.self, &access),
                              entry->arrival};
}

static bool goes_before(struct candidate a, struct candidate b)
{
    return a.priority != b.priority ? a.priority > b.priority : a.arrival < b.arrival;
}

/* Moves the bank's most urgent entry to the front of its list. */
static struct candidate promote_best(struct dram *dram, struct list *list)
{
    struct candidate best = candidate_of(dram, &dram->entries[list->first]);
    uint16_t before_best = NO_ENTRY;
    for (uint16_t before = list->first, index; (index = dram->entries[before].next) != NO_ENTRY; before = index) {
        const struct candidate candidate = candidate_of(dram, &dram->entries[index]);
        if (goes_before(candidate, best))
            best = candidate, before_best = before;
    }
    if (before_best != NO_ENTRY)
        dram_promote_after(dram, list, before_best);
    return best;
}

void dram_choose_by_module(struct dram *dram)
{
    const struct queue *queue = dram->serving;
    struct candidate best = {0};
    dram->status.next_issue = NEVER;
    FOR_EACH_BIT (bank, queue->waiting) {
        const struct candidate candidate = promote_best(dram, &queue->lists[bank]);
        const uint64_t time = dram_column_time(dram, &dram->entries[queue->lists[bank].first]);
        if (time < dram->status.next_issue || (time == dram->status.next_issue && goes_before(candidate, best))) {
            dram->status.next_issue = time;
            dram->next_list = (uint32_t)bank;
            best = candidate;
        }
    }
}

void dram_tell_module(struct dram *dram, const struct entry *entry)
{
    const ww_dram_access access = view_of(dram, entry);
    if (dram->policy.module->dram_scheduler.served)
        dram->policy.module->dram_scheduler.served(&dram->policy.self, &access, dram->now / CYCLE_TICKS);
}
