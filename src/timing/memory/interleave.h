/* Interleaves consecutive numbers over any number of places (channels, slices, sets, banks), without a division. */
#ifndef TIMING_MEMORY_INTERLEAVE_H
#define TIMING_MEMORY_INTERLEAVE_H

#include "base/numbers.h"
#include "model/choices.h"

IMPLEMENTS(INDEXINGS, 2);

/* Each round of `places` numbers puts one in every place. Hashing starts each round at another place, so that a stride
 * of whole rounds is spread too. */
struct interleave {
    uint64_t reciprocal;
    uint32_t places, multiplier;
};

struct interleaved {
    uint32_t place, round;
};

static inline struct interleave interleave_over(uint32_t places, enum indexing indexing)
{
    const uint32_t golden_ratio = 0x9E3779B9;
    return (struct interleave){(UINT64_C(1) << 63) / places + 1, places,
                               indexing == INDEXING_HASHED ? golden_ratio : 0};
}

static inline struct interleaved interleave_place(const struct interleave *interleave, uint32_t number)
{
    const uint32_t places = interleave->places;
    const uint64_t doubled = 2 * (uint64_t)number;
    const uint32_t round = (uint32_t)((unsigned __int128)interleave->reciprocal * doubled >> 64);
    const uint32_t first = (uint32_t)((uint64_t)(round * interleave->multiplier) * places >> 32);
    const uint32_t place = number - round * places + first;
    return (struct interleaved){min_u32(place, place - places), round};
}

/* Stands in for address translation: folds a virtual line number into 31 bits, which is 256 GiB of 128-byte lines.
 * Neighbours stay neighbours, and regions far apart land at unrelated offsets. */
static inline uint32_t physical_line(uint64_t line)
{
    return ((uint32_t)line + (uint32_t)(line >> 31) * 0x4F1BC000U) & INT32_MAX;
}

#endif
