/* Sectors are marked in pages of 64, and then read off in order of address. */
#include "trace/survey/footprint.h"

#include "base/numbers.h"

/* That is 1 GiB of addresses, and far more than any cache holds. */
enum { PAGE_SECTORS = 64, MOST_PAGES = 1 << 19 };

struct sector_page {
    uint64_t number, touched, written; /* an empty slot has touched nothing */
};

static struct sector_page *slot_of(const struct sector_set *set, uint64_t number)
{
    /* Four neighbouring pages stay together, since they tend to be used together. */
    for (size_t at = ((number / 4 * 0x9e3779b97f4a7c15) >> 32) * 4 + number % 4;; at++) {
        struct sector_page *page = &set->pages[at & (set->slot_count - 1)];
        if (!page->touched || page->number == number)
            return page;
    }
}

static bool double_slots(struct sector_set *set)
{
    const struct sector_set old = *set;
    const size_t slot_count = max_u64(2 * old.slot_count, 64);
    struct sector_page *pages = old.page_count < MOST_PAGES ? calloc(slot_count, sizeof *pages) : NULL;
    if (!pages)
        return false;
    set->pages = pages;
    set->slot_count = slot_count;
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.pages[i].touched)
            *slot_of(set, old.pages[i].number) = old.pages[i];
    free(old.pages);
    return true;
}

void sector_set_add(void *context, uint64_t first, uint64_t count, bool is_write)
{
    struct sector_set *set = context;
    while (count && !set->has_overflowed) {
        if (2 * set->page_count >= set->slot_count && !double_slots(set)) {
            set->has_overflowed = true;
            return;
        }
        const uint64_t here = min_u64(count, PAGE_SECTORS - first % PAGE_SECTORS);
        const uint64_t mask = UINT64_MAX >> (PAGE_SECTORS - here) << first % PAGE_SECTORS;
        struct sector_page *page = slot_of(set, first / PAGE_SECTORS);
        set->page_count += !page->touched;
        page->number = first / PAGE_SECTORS;
        page->touched |= mask;
        page->written |= is_write ? mask : 0;
        first += here;
        count -= here;
    }
}

/* Joins it to the last extent if fewer than `gap` sectors lie between; with no gap, only to one of its own kind. */
static bool add_extent(struct extent_list *footprint, struct extent extent, uint64_t gap)
{
    struct extent *last = footprint->count ? &footprint->extents[footprint->count - 1] : NULL;
    const uint64_t between = last ? extent.first - last->first - last->span : 0;
    if (last && (gap ? between < gap : !between && last->is_written == extent.is_written)) {
        last->span += between + extent.span;
        last->touched += extent.touched;
        last->is_written |= extent.is_written;
        return true;
    }
    if (footprint->count == MOST_EXTENTS)
        return false;
    footprint->extents[footprint->count++] = extent;
    return true;
}

static bool list_extents(const struct sector_set *set, uint64_t gap, struct extent_list *footprint)
{
    footprint->count = 0;
    footprint->is_rough = gap || set->has_overflowed;
    for (const struct sector_page *page = set->pages; page && page < set->pages + set->page_count; page++) {
        for (uint64_t left = page->touched; left;) {
            const uint32_t start = lowest_bit(left);
            const bool is_written = page->written >> start & 1;
            const uint64_t others = ~((left & (is_written ? page->written : ~page->written)) >> start);
            const uint64_t length = others ? lowest_bit(others) : PAGE_SECTORS;
            if (!add_extent(footprint, (struct extent){page->number * PAGE_SECTORS + start, length, length, is_written},
                            gap))
                return false;
            left &= ~(UINT64_MAX >> (PAGE_SECTORS - length) << start);
        }
    }
    return true;
}

static int by_number(const void *left, const void *right)
{
    const struct sector_page *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

void sector_set_finish(struct sector_set *set, struct extent_list *footprint)
{
    for (size_t slot = 0, kept = 0; slot < set->slot_count; slot++)
        if (set->pages[slot].touched)
            set->pages[kept++] = set->pages[slot];
    if (set->page_count)
        qsort(set->pages, set->page_count, sizeof *set->pages, by_number);
    for (uint64_t gap = 0; !list_extents(set, gap, footprint);)
        gap = gap ? 4 * gap : 1;
    free(set->pages);
    *set = (struct sector_set){0};
}
