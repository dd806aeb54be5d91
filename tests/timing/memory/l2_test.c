#include "timing/memory/rig.h"
#include <criterion/criterion.h>

TestSuite(l2, .fini = rig_close);

enum { HIT = 40, MISS = 140 };

Test(l2, a_miss_fetches_only_its_sectors_which_then_hit)
{
    struct rig *rig = rig_open("");
    cr_assert_eq(LATENCY(rig, .sectors = 1), MISS);
    cr_assert_eq(LATENCY(rig, .sectors = 1), HIT);
    cr_assert_eq(LATENCY(rig, .sectors = 3), MISS + 1);
    cr_assert(rig->requests[0].from_dram && !rig->requests[1].from_dram);
    cr_assert_eq(rig->kernels[0].l2_read_hits, 2);
    cr_assert_eq(rig->kernels[0].l2_read_misses, 2);
    cr_assert_eq(rig->kernels[0].dram_reads, 2);
}

Test(l2, a_read_of_a_sector_on_its_way_waits_for_the_same_fill)
{
    struct rig *rig = rig_open("");
    SEND(rig, .sm = 0);
    const struct memory_request *merged = SEND(rig, .sm = 1, .cycle = 60);
    rig_run(rig);
    cr_assert_eq(merged->cycle, MISS);
    cr_assert_eq(rig->kernels[0].l2_read_merges, 1);
    cr_assert_eq(rig->kernels[0].dram_reads, 1);
}

Test(l2, a_slice_moves_its_bytes_per_cycle_and_slices_work_side_by_side)
{
    for (uint64_t slices = 1; slices <= 2; slices++) {
        struct rig *rig = rig_warm(rig_open(slices == 1 ? "" : "l2.slices_per_channel=2"));
        SEND(rig, .sm = 0, .line = 0, .sectors = 15);
        const struct memory_request *second = SEND(rig, .sm = 1, .line = 1);
        rig_run(rig);
        cr_assert_eq(second->cycle, slices == 1 ? 4 + HIT : HIT);
    }
}

Test(l2, a_miss_with_no_register_stalls_the_slice_and_the_hits_behind_it)
{
    struct rig *rig = rig_warm(rig_open("l2.miss_registers=1"));
    SEND(rig, .line = 8);
    const struct memory_request *stalled = SEND(rig, .line = 9), *behind = SEND(rig, .line = 2);
    rig_run(rig);
    cr_assert_eq(stalled->cycle, 100 + MISS);
    cr_assert_eq(behind->cycle, 101 + HIT);
    cr_assert_eq(rig->kernels[0].l2_miss_register_stalls, 99);
}

Test(l2, a_full_dram_queue_stalls_the_slice)
{
    struct rig *rig = rig_open("dram.queue_entries=1 dram.bus_bits=8 dram.burst_length=32"); /* 16 cycles a sector */
    for (uint64_t line = 0; line < 3; line++)
        SEND(rig, .line = line);
    rig_run(rig);
    cr_assert_eq(rig->requests[2].cycle, 32 + MISS);
    cr_assert_eq(rig->kernels[0].dram_queue_stalls, 16 - 2);
    cr_assert_eq(rig->kernels[0].dram_busy_cycles, 48);
    cr_assert_eq(rig->kernels[0].dram_pending_cycles, 48);
}

Test(l2, replacement_follows_the_policy)
{
    for (int lru = 0; lru <= 1; lru++) {
        struct rig *rig = rig_warm(rig_open(lru ? "l2.replacement=lru" : "l2.replacement=fifo"));
        LATENCY(rig, .line = 0);
        LATENCY(rig, .line = 8);
        cr_assert_eq(LATENCY(rig, .line = 0), lru ? HIT : MISS);
    }
}

Test(l2, a_write_back_counts_for_the_kernel_that_evicts_and_the_site_that_stored)
{
    struct rig *rig = rig_open("");
    cr_assert_eq(LATENCY(rig, .kind = REQUEST_WRITE, .sectors = 3, .site = 5), HIT + 1);
    LATENCY(rig, .line = 4, .kernel = 1);
    cr_assert_eq(rig->kernels[1].dram_writes, 0);
    LATENCY(rig, .line = 8, .kernel = 1);
    cr_assert_eq(rig->kernels[0].dram_writes, 0);
    cr_assert_eq(rig->kernels[1].dram_writes, 2);
    cr_assert_eq(rig->sites[5].dram_writes, 2);
}

Test(l2, a_whole_written_sector_needs_no_fetch_and_a_partial_one_is_fetched_when_read)
{
    struct rig *rig = rig_open("");
    LATENCY(rig, .kind = REQUEST_WRITE, .sectors = 3, .partial = 2);
    cr_assert_eq(rig->kernels[0].dram_reads, 0);
    cr_assert_eq(LATENCY(rig, .sectors = 1), HIT);
    cr_assert_eq(LATENCY(rig, .sectors = 2), MISS);
}

Test(l2, stores_that_cover_a_sector_between_them_need_no_fetch)
{
    for (uint32_t last_words = 0x40; last_words <= 0xc0; last_words += 0x80) {
        struct rig *rig = rig_open("");
        LATENCY(rig, .kind = REQUEST_WRITE, .partial = 1, .words = 0x3f);
        LATENCY(rig, .kind = REQUEST_WRITE, .partial = 1, .words = last_words);
        cr_expect_eq(LATENCY(rig, .line = 0), last_words == 0xc0 ? HIT : MISS);
    }
}

Test(l2, a_line_does_not_inherit_the_words_of_the_one_that_it_evicts)
{
    struct rig *rig = rig_open("l2.ways=1");
    LATENCY(rig, .kind = REQUEST_WRITE, .line = 0, .partial = 1, .words = 0x0f);
    LATENCY(rig, .kind = REQUEST_WRITE, .line = 8, .partial = 1, .words = 0xf0);
    cr_assert_eq(LATENCY(rig, .line = 8), MISS);
}

Test(l2, a_miss_also_fetches_the_rest_of_its_fetch_bytes)
{
    struct rig *rig = rig_open("l2.fetch_bytes=64");
    cr_assert_eq(LATENCY(rig, .sectors = 2), MISS);
    cr_assert_eq(rig->kernels[0].dram_reads, 2);
    cr_assert_eq(rig->kernels[0].l2_read_misses, 2);
    cr_assert_eq(LATENCY(rig, .sectors = 1), HIT);
    cr_assert_eq(LATENCY(rig, .sectors = 4), MISS);
}

Test(l2, a_set_with_too_many_dirty_lines_writes_the_oldest_back_and_keeps_it)
{
    struct rig *rig = rig_open("l2.ways=4 l2.dirty_percent=50");
    for (uint32_t i = 0; i < 3; i++) {
        cr_assert_eq(rig->kernels[0].dram_writes, 0);
        LATENCY(rig, .kind = REQUEST_WRITE, .line = UINT64_C(2) * i, .site = i + 1);
    }
    cr_assert(rig->kernels[0].dram_writes == 1 && rig->sites[1].dram_writes == 1);
    cr_assert_eq(LATENCY(rig, .line = 0), HIT);
}

Test(l2, with_fetch_on_write_a_partial_store_waits_for_its_sector)
{
    struct rig *rig = rig_open("l2.write_allocate=fetch");
    cr_assert_eq(LATENCY(rig, .kind = REQUEST_WRITE, .sectors = 1, .partial = 1), MISS);
    cr_assert_eq(LATENCY(rig, .kind = REQUEST_WRITE, .sectors = 2), HIT);
    cr_assert_eq(LATENCY(rig, .sectors = 1), HIT);
}

Test(l2, without_write_allocation_a_store_that_misses_goes_to_dram)
{
    struct rig *rig = rig_open("l2.write_allocate=none");
    LATENCY(rig, .kind = REQUEST_WRITE);
    cr_assert_eq(LATENCY(rig, .line = 0), MISS);
    LATENCY(rig, .kind = REQUEST_WRITE);
    cr_assert_eq(rig->kernels[0].dram_writes, 1);
    cr_assert_eq(rig->kernels[0].l2_write_misses, 1);
    cr_assert_eq(rig->kernels[0].l2_write_hits, 1);
}

Test(l2, writing_through_sends_every_store_to_dram_and_leaves_nothing_dirty)
{
    struct rig *rig = rig_open("l2.write_policy=through");
    LATENCY(rig, .kind = REQUEST_WRITE);
    LATENCY(rig, .kind = REQUEST_WRITE);
    cr_assert_eq(LATENCY(rig, .line = 0), HIT);
    LATENCY(rig, .line = 4);
    LATENCY(rig, .line = 8);
    cr_assert_eq(rig->kernels[0].dram_writes, 2);
}

Test(l2, atomics_need_their_data_and_those_on_one_address_go_in_turn)
{
    struct rig *rig = rig_open("l2.atomic_cycles=2");
    cr_assert_eq(LATENCY(rig, .kind = REQUEST_REDUCE, .repeats = 1), MISS);
    cr_assert_eq(LATENCY(rig, .kind = REQUEST_ATOMIC, .repeats = 32), HIT - 1 + 64);
    LATENCY(rig, .line = 4);
    LATENCY(rig, .line = 8);
    cr_assert_eq(rig->kernels[0].dram_writes, 1);
}

#define SPLIT "l2.split=true l2.slices_per_channel=2 l2.far_latency_cycles=30"

Test(l2, a_far_line_is_slower_until_the_near_half_has_a_copy)
{
    struct rig *rig = rig_open(SPLIT);
    cr_assert_eq(LATENCY(rig, .sm = 0, .line = 0), MISS);
    cr_assert_eq(LATENCY(rig, .sm = 1, .line = 0), HIT + 30);
    cr_assert_eq(LATENCY(rig, .sm = 1, .line = 0), HIT);
    cr_assert_eq(LATENCY(rig, .sm = 0, .line = 1), MISS + 30);
    cr_assert_eq(rig->kernels[0].l2_read_hits + rig->kernels[0].l2_read_misses, 4);
}

Test(l2, a_far_read_goes_ahead_of_those_that_wait_at_its_home)
{
    struct rig *rig = rig_warm(rig_open(SPLIT));
    for (int i = 0; i < 5; i++)
        SEND(rig, .sm = 0, .sectors = 15);
    const struct memory_request *far = SEND(rig, .sm = 1, .cycle = 6);
    rig_run(rig);
    cr_assert_eq(far->cycle, 8 + HIT + 30);
}

Test(l2, a_copy_is_of_no_use_until_its_fill_has_ended)
{
    struct rig *rig = rig_open(SPLIT);
    SEND(rig, .sm = 1);
    const struct memory_request *second = SEND(rig, .sm = 3, .cycle = 50);
    rig_run(rig);
    cr_assert_eq(second->cycle, MISS + 30);
}

Test(l2, a_store_goes_to_the_lines_home_and_removes_its_copy)
{
    struct rig *rig = rig_open(SPLIT);
    LATENCY(rig, .sm = 1);
    cr_assert_eq(LATENCY(rig, .sm = 1, .kind = REQUEST_WRITE), HIT + 30);
    cr_assert_eq(LATENCY(rig, .sm = 1), HIT + 30);
}

Test(l2, an_ideal_one_always_hits)
{
    struct rig *rig = rig_open("l2.ideal=true");
    cr_assert_eq(LATENCY(rig, .line = 12345), HIT);
    cr_assert_eq(rig->kernels[0].dram_reads, 0);
}

Test(l2, a_copy_leaves_its_tail_if_the_model_says_so)
{
    struct rig *rig = rig_open("");
    memory_copy_from_host(rig->memory, 0, UINT64_C(100) * LINE_BYTES);
    cr_assert_eq(LATENCY(rig, .line = 92), HIT);
    cr_assert_eq(LATENCY(rig, .line = 91), MISS);
    cr_assert_eq(LATENCY(rig_warm(rig_open("l2.warmed_by_copies=false")), .line = 0), MISS);
}

Test(l2, it_is_flushed_between_kernels_if_the_model_says_so)
{
    for (int flush = 0; flush <= 1; flush++) {
        struct rig *rig = rig_warm(rig_open(flush ? "l2.flush_between_kernels=true" : ""));
        memory_start_kernel(rig->memory, 1000);
        cr_assert_eq(LATENCY(rig, .line = 0), flush ? MISS : HIT);
    }
}

Test(l2, a_coherent_read_may_go_to_the_far_half_every_time)
{
    struct rig *rig = rig_warm(rig_open(SPLIT " l2.coherent_far_latency_cycles=12"));
    cr_assert_eq(LATENCY(rig, .sm = 1, .line = 0), HIT + 30);
    cr_assert_eq(LATENCY(rig, .sm = 1, .line = 0, .is_coherent = true), HIT + 12);
    cr_assert_eq(LATENCY(rig, .sm = 0, .line = 0, .is_coherent = true), HIT);
}

Test(l2, far_reads_take_turns_on_the_link_between_the_halves)
{
    struct rig *rig = rig_warm(rig_open(SPLIT " l2.far_bytes_per_cycle=2"));
    const struct memory_request *first = SEND(rig, .sm = 1, .line = 0), *second = SEND(rig, .sm = 1, .line = 2);
    rig_run(rig);
    cr_assert_eq(second->cycle - first->cycle, SECTOR_BYTES / 2);
}

Test(l2, dram_reads_a_partly_written_sector_in_order_to_write_it)
{
    struct rig *rig = rig_open("l2.merges_partial_writes=true");
    LATENCY(rig, .kind = REQUEST_WRITE, .line = 0, .sectors = 3, .partial = 1);
    /* These two evict it. */
    LATENCY(rig, .kind = REQUEST_WRITE, .line = 4);
    LATENCY(rig, .kind = REQUEST_WRITE, .line = 8);
    cr_assert_eq(rig->kernels[0].dram_writes, 2);
    cr_assert_eq(rig->kernels[0].dram_reads, 1);
}

Test(l2, an_atomic_takes_its_time_for_each_sector)
{
    struct rig *rig = rig_warm(rig_open("l2.atomic_cycles=10"));
    const uint64_t one = LATENCY(rig, .kind = REQUEST_REDUCE, .repeats = 1);
    cr_assert_eq(LATENCY(rig, .kind = REQUEST_REDUCE, .repeats = 1, .sectors = 15), one + 30);
}
