/* The set of sectors that a launch touches, as a short list of extents. */
#ifndef TRACE_SURVEY_FOOTPRINT_H
#define TRACE_SURVEY_FOOTPRINT_H

#include "trace/survey/walker.h"

enum { MOST_EXTENTS = 48 };

struct extent {
    uint64_t first, span; /* in sectors */
    uint64_t touched;     /* of those */
    bool is_written;
};

struct extent_list {
    struct extent extents[MOST_EXTENTS]; /* in order of address */
    uint32_t count;
    bool is_rough; /* extents were joined across gaps, or reads with writes */
};

/* A zeroed one is empty. */
struct sector_set {
    struct sector_page *pages; /* a hash table */
    size_t page_count, slot_count;
    bool has_overflowed; /* sectors were left out, for lack of room */
};

/* Its context is a `struct sector_set`. */
sector_visitor sector_set_add;

/* Leaves the set empty. */
void sector_set_finish(struct sector_set *set, struct extent_list *footprint);

#endif
