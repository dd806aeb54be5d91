/* A prefetcher that learns the stride of each load of each warp (Chen and Baer, 1995; by warp, as Lee et al., 2010). */
#include <warpwatt/module.h>

enum { DEGREE, ENTRIES, LOOKUP_PJ };
enum { LOOKUPS };
enum { MOST_ENTRIES = 1024 };

struct entry {
    uint64_t line, cycle; /* the first line of the load's last execution */
    int64_t stride;
    uint32_t pc;
    uint16_t sm, warp;
    bool is_valid, is_steady;
};

static struct entry *entry_of(const ww_instance *self, const ww_request *load)
{
    const uint32_t hash = (load->pc * 0x9E3779B9U >> 16) + load->sm * self->warps_per_sm + load->warp;
    return (struct entry *)self->state + hash % (uint32_t)self->keys[ENTRIES];
}

static uint32_t predict(ww_instance *self, const ww_request *load, bool hit, uint64_t lines[WW_MOST_PREFETCHES])
{
    (void)hit;
    self->counters[LOOKUPS]++;
    struct entry *entry = entry_of(self, load);
    if (!entry->is_valid || entry->pc != load->pc || entry->sm != load->sm || entry->warp != load->warp) {
        *entry = (struct entry){load->line,     load->cycle,        .pc = load->pc,
                                .sm = load->sm, .warp = load->warp, .is_valid = true};
        return 0;
    }
    if (entry->cycle != load->cycle && entry->line != load->line) {
        const int64_t stride = (int64_t)(load->line - entry->line);
        entry->is_steady = stride == entry->stride;
        entry->stride = stride;
        entry->line = load->line;
    }
    entry->cycle = load->cycle;

    const uint32_t count = entry->is_steady ? (uint32_t)self->keys[DEGREE] : 0;
    for (uint32_t i = 0; i < count; i++)
        lines[i] = load->line + (i + 1) * (uint64_t)entry->stride;
    return count;
}

WW_MODULE = {
    .name = "stride",
    .description = "Fetches ahead of a load whose address has twice moved by the same number of lines",
    .keys = {[DEGREE] = {"stride.degree", 2, 1, WW_MOST_PREFETCHES, "Strides fetched ahead"},
             [ENTRIES] = {"stride.entries", 256, 1, MOST_ENTRIES, "Entries of the table of loads"},
             [LOOKUP_PJ] = {"stride.lookup_pj", 3, 0, 1e6, "Energy of one lookup in it; an estimate", true}},
    .counters = {[LOOKUPS] = {"stride_lookups", "lookups", "Lookups in the table of loads", "stride.lookup_pj"}},
    .state_bytes = MOST_ENTRIES * sizeof(struct entry),
    .prefetcher = {.predict = predict},
};
