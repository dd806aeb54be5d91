/* The blacklisting memory scheduler (Subramanian et al., ICCD 2014), with SMs as its sources. An SM that has been
 * served many times in a row goes last, until the blacklist is cleared. */
#include <string.h>
#include <warpwatt/module.h>

enum { STREAK, CLEAR_CYCLES };
enum { BLACKLISTINGS };

struct streak {
    uint64_t clear_cycle;
    uint32_t sm, length;
};

static int64_t priority(const ww_instance *self, const ww_dram_access *access)
{
    const bool *blacklist = self->items;
    const bool is_blacklisted = access->sm != WW_NO_SM && blacklist[access->sm];
    return 2 * !is_blacklisted + access->is_row_hit;
}

static void served(ww_instance *self, const ww_dram_access *access, uint64_t cycle)
{
    struct streak *streak = self->state;
    bool *blacklist = self->items;
    if (cycle >= streak->clear_cycle) {
        memset(blacklist, 0, self->sms * sizeof *blacklist);
        streak->clear_cycle = cycle + (uint64_t)self->keys[CLEAR_CYCLES];
    }
    streak->length = streak->sm == access->sm ? streak->length + 1 : 1;
    streak->sm = access->sm;
    if (access->sm != WW_NO_SM && streak->length >= self->keys[STREAK] && !blacklist[access->sm]) {
        blacklist[access->sm] = true;
        self->counters[BLACKLISTINGS]++;
    }
}

WW_MODULE = {
    .name = "bliss",
    .description = "Serves open rows first, but last of all the SMs that have lately had a long streak",
    .keys = {[STREAK] = {"bliss.streak", 4, 1, 1024, "Accesses in a row that put an SM on the blacklist"},
             [CLEAR_CYCLES] = {"bliss.clear_cycles", 10000, 1, 1e9, "Core cycles between clearings of the blacklist"}},
    .counters = {[BLACKLISTINGS] = {"bliss_blacklistings", "SMs", "Times that an SM was put on a blacklist"}},
    .state_bytes = sizeof(struct streak),
    .item_bytes = sizeof(bool),
    .dram_scheduler = {.priority = priority, .served = served},
};
