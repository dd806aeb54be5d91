#include "timing/memory/cache.h"
#include <criterion/criterion.h>

static struct arena arena;

static void free_arena(void)
{
    arena_free(&arena);
}

TestSuite(cache, .fini = free_arena);

static struct cache cache_of(uint32_t sets, uint32_t ways, enum indexing indexing, enum replacement replacement)
{
    struct cache cache;
    cr_assert(cache_init(&cache, &arena, sets, ways, indexing, replacement));
    return cache;
}

static bool hits(struct cache *cache, uint64_t line)
{
    bool hit;
    cache_access(cache, line, &hit);
    return hit;
}

static uint32_t slot_of(const struct cache *cache, uint64_t line)
{
    return cache_find(cache, cache_set_of(cache, line), line);
}

static uint32_t hits_on_second_pass(struct cache cache, uint32_t lines, uint64_t stride)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2 * lines; i++)
        count += hits(&cache, UINT64_C(0xFE00000000) + i % lines * stride);
    return count;
}

Test(cache, lru_keeps_the_line_that_was_used_again_and_fifo_does_not)
{
    for (enum replacement replacement = REPLACE_LRU; replacement <= REPLACE_FIFO; replacement++) {
        struct cache cache = cache_of(1, 2, INDEXING_LINEAR, replacement);
        cr_assert(!hits(&cache, 0) && !hits(&cache, 1) && hits(&cache, 0) && !hits(&cache, 2));
        cr_assert_eq(slot_of(&cache, 0) != CACHE_MISS, replacement == REPLACE_LRU);
        cr_assert_eq(slot_of(&cache, 1) != CACHE_MISS, replacement == REPLACE_FIFO);
    }
}

Test(cache, random_replacement_fills_empty_ways_first_and_keeps_part_of_a_loop_that_is_too_long)
{
    cr_assert_eq(hits_on_second_pass(cache_of(1, 24, INDEXING_LINEAR, REPLACE_RANDOM), 24, 1), 24);
    cr_assert_gt(hits_on_second_pass(cache_of(1, 24, INDEXING_LINEAR, REPLACE_RANDOM), 25, 1), 12);
    cr_assert_eq(hits_on_second_pass(cache_of(1, 24, INDEXING_LINEAR, REPLACE_LRU), 25, 1), 0);
}

Test(cache, an_array_of_the_size_of_the_cache_fits_with_any_number_of_sets)
{
    cr_assert_eq(hits_on_second_pass(cache_of(37, 3, INDEXING_LINEAR, REPLACE_LRU), 111, 1), 111);
    cr_assert_eq(hits_on_second_pass(cache_of(64, 256, INDEXING_HASHED, REPLACE_LRU), 16384, 1), 16384);
}

Test(cache, hashing_spreads_a_stride_that_falls_in_one_linear_set)
{
    cr_assert_eq(hits_on_second_pass(cache_of(64, 4, INDEXING_LINEAR, REPLACE_LRU), 128, 64), 0);
    cr_assert_eq(hits_on_second_pass(cache_of(64, 4, INDEXING_HASHED, REPLACE_LRU), 128, 64), 128);
}

Test(cache, lines_that_differ_only_in_high_bits_are_different)
{
    struct cache cache = cache_of(1, 32, INDEXING_LINEAR, REPLACE_LRU);
    for (uint32_t bit = 10; bit < 42; bit++)
        cr_assert_not(hits(&cache, UINT64_C(1) << bit));
}

Test(cache, a_victim_tells_its_line_and_dirty_sectors_until_it_is_replaced)
{
    struct cache cache = cache_of(1, 1, INDEXING_LINEAR, REPLACE_LRU);
    const uint32_t set = cache_set_of(&cache, 7), slot = cache_victim(&cache, set);
    cr_assert_eq(cache_line_in(&cache, slot), CACHE_MISS);
    cache_replace(&cache, set, slot, 0x1234567);
    *cache_dirty(&cache, slot) = *cache_valid(&cache, slot) = 5;
    cr_assert_eq(cache_line_in(&cache, cache_victim(&cache, set)), 0x1234567);
    cache_replace(&cache, set, slot, 7);
    cr_assert_eq(*cache_dirty(&cache, slot) | *cache_valid(&cache, slot), 0);
}

Test(cache, invalidating_and_resizing_empty_it)
{
    struct cache cache = cache_of(8, 2, INDEXING_LINEAR, REPLACE_LRU);
    hits(&cache, 3);
    cache_invalidate_all(&cache);
    cr_assert_not(hits(&cache, 3));
    cache_resize(&cache, 3);
    cr_assert_not(hits(&cache, 3));
    cr_assert_eq(hits_on_second_pass(cache, 6, 1), 6);
    cache_resize(&cache, 3);
    cr_assert_eq(hits_on_second_pass(cache, 9, 1), 0);
}

Test(cache, lru_agrees_with_a_list_of_last_uses)
{
    for (uint32_t ways = 1; ways <= 40; ways += 3) {
        struct cache cache = cache_of(1, ways, INDEXING_LINEAR, REPLACE_LRU);
        uint32_t last_use[64] = {0}, held = 0, seed = ways;
        for (uint32_t time = 1; time < 2000; time++) {
            const uint32_t line = rand_r(&seed) % (ways + 8);
            if (last_use[line] && rand_r(&seed) % 8 == 0) {
                cache_invalidate(&cache, slot_of(&cache, line));
                last_use[line] = 0;
                held--;
                continue;
            }
            if (hits(&cache, line) != (last_use[line] != 0))
                cr_assert_fail("%u ways, access %u", ways, time);
            held += !last_use[line];
            last_use[line] = time;
            uint32_t oldest = line;
            for (uint32_t other = 0; other < 64; other++)
                oldest = last_use[other] && last_use[other] < last_use[oldest] ? other : oldest;
            if (held > ways) {
                last_use[oldest] = 0;
                held--;
            }
        }
    }
}

Test(cache, dealing_divides_exactly_and_fills_every_place_in_each_round)
{
    uint32_t seed = 1;
    for (uint32_t places = 1; places < 3000; places++) {
        const struct interleave linear = interleave_over(places, INDEXING_LINEAR);
        const struct interleave hashed = interleave_over(places, INDEXING_HASHED);
        const uint32_t number = places % 2 ? (uint32_t)rand_r(&seed) : UINT32_MAX;
        const struct interleaved plain = interleave_place(&linear, number), mixed = interleave_place(&hashed, number);
        if (plain.round != number / places || plain.place != number % places || mixed.place >= places ||
            (plain.place && interleave_place(&hashed, number - 1).place != (mixed.place + places - 1) % places))
            cr_assert_fail("%u over %u", number, places);
    }
}
