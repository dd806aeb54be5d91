/* A fully associative TLB for each SM, with LRU replacement and a fixed cost for a miss. */
#include <string.h>
#include <warpwatt/module.h>

enum { ENTRIES, PAGE_KIB, MISS_CYCLES, LOOKUP_PJ };
enum { LOOKUPS, MISSES };
enum { MOST_ENTRIES = 1024 };

static uint32_t translate(ww_instance *self, const ww_request *request)
{
    uint64_t *pages = self->state; /* the latest first, each plus one */
    const uint64_t page = request->line / ((uint64_t)self->keys[PAGE_KIB] * 1024 / WW_LINE_BYTES) + 1;
    uint32_t at = 0;
    while (at + 1 < self->keys[ENTRIES] && pages[at] != page)
        at++;
    const bool missed = pages[at] != page;
    memmove(pages + 1, pages, at * sizeof *pages);
    pages[0] = page;
    self->counters[LOOKUPS]++;
    self->counters[MISSES] += missed;
    return missed ? (uint32_t)self->keys[MISS_CYCLES] : 0;
}

WW_MODULE = {
    .name = "tlb",
    .description = "Makes a request wait when its page is not among the SM's latest",
    .keys = {[ENTRIES] = {"tlb.entries", 16, 1, MOST_ENTRIES, "Pages that an SM's TLB holds"},
             [PAGE_KIB] = {"tlb.page_kib", 2048, 1, 1 << 20, "The size of a page"},
             [MISS_CYCLES] = {"tlb.miss_cycles", 100, 0, 100000, "Time to get a translation that the TLB lacks"},
             [LOOKUP_PJ] = {"tlb.lookup_pj", 2, 0, 1e6, "Energy of one lookup; an estimate", true}},
    .counters = {[LOOKUPS] = {"tlb_lookups", "requests", "Requests that were translated", "tlb.lookup_pj"},
                 [MISSES] = {"tlb_misses", "requests", "Those whose page the TLB lacked"}},
    .state_bytes = MOST_ENTRIES * sizeof(uint64_t),
    .translation = {.translate = translate},
};
