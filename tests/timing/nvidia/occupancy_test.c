/* An SM holds 32 warps, 8 blocks, 65,536 registers, and 0, 8 or 16 KiB of shared memory. */
#include "timing/replay.h"

static const struct kernel_record *launch(const char *script, const char *settings)
{
    return &replay(text_of("%s; NOP", script), settings)->kernels.items[0].start;
}

static const char *refusal(const char *script, const char *settings)
{
    return replay_or_fail(text_of("%s; NOP", script), settings, (struct timing_options){0})->error;
}

#define expect_occupancy(script, settings, blocks, limit)              \
    do {                                                               \
        const struct kernel_record *kernel = launch(script, settings); \
        expect_equal(kernel->blocks_per_sm, blocks);                   \
        expect_text(kernel->occupancy_limit, limit);                   \
    } while (0)

Test(occupancy, small_blocks_are_limited_by_block_slots)
{
    expect_occupancy("2x warp", "", 8, "blocks");
    expect_equal(launch("2x warp", "")->warps_per_sm, 16);
}

Test(occupancy, large_blocks_are_limited_by_warps)
{
    expect_occupancy("10x warp", "", 3, "warps");
}

Test(occupancy, registers_are_allocated_to_warps_in_granules)
{
    /* 128 a thread is 4,096 a warp, so 16 warps; 129 is 4,352, so 15. */
    expect_occupancy("kernel registers=128; 4x warp", "", 4, "registers");
    expect_occupancy("kernel registers=129; 4x warp", "", 3, "registers");
}

Test(occupancy, the_registers_of_a_warp_are_all_in_one_sub_core)
{
    /* A quarter of the file holds 3 warps of 4,352, so 12 in all. */
    expect_occupancy("kernel registers=129; 5x warp", "", 3, "registers");
    expect_occupancy("kernel registers=129; 5x warp", "sm.schedulers=4", 2, "registers");
}

Test(occupancy, shared_memory_is_allocated_in_granules_with_the_drivers_part)
{
    expect_occupancy("kernel shared=4096", "", 4, "shared memory");
    expect_occupancy("kernel shared=3200", "", 4, "shared memory"); /* 3,328 each */
    expect_occupancy("kernel shared=4096", "shared.reserved_bytes=1024", 3, "shared memory");
}

Test(occupancy, blocks_beyond_it_wait_their_turn)
{
    expect_issues("kernel shared=8192; 3x block; NOP", "", "0 101 | 1");
}

Test(occupancy, the_carve_out_is_the_smallest_that_holds_the_blocks)
{
    expect_equal(launch("kernel", "")->carveout_bytes, 0);
    expect_equal(launch("kernel shared=1024", "")->carveout_bytes, 8192);
    expect_equal(launch("kernel shared=1025", "")->carveout_bytes, 16384);
    expect_equal(launch("kernel", "shared.carveout_kib=1")->carveout_bytes, 8192);
}

Test(occupancy, a_kernel_may_be_given_a_carve_out_by_name_or_number)
{
    const struct replayed_kernel *kernels =
        replay("kernel gemm shared=4096; NOP; kernel scan shared=4096; NOP; kernel copy; NOP",
               "shared.kernel_carveouts=gemm:8,3:16")
            ->kernels.items;
    cr_expect(kernels[0].start.carveout_bytes == 8192 && kernels[0].start.blocks_per_sm == 2);
    cr_expect(kernels[1].start.carveout_bytes == 16384 && kernels[1].start.blocks_per_sm == 4);
    expect_equal(kernels[2].start.carveout_bytes, 16384);
}

Test(occupancy, a_chosen_carve_out_grows_to_hold_one_block)
{
    expect_occupancy("kernel shared=4096", "shared.kernel_carveouts=1:0", 2, "shared memory");
}

Test(occupancy, a_chosen_carve_out_without_a_size_is_an_error)
{
    assert_contains(refusal("kernel", "shared.kernel_carveouts=gemm"), "'gemm', which is not KERNEL:KIB");
}

Test(occupancy, a_block_that_does_not_fit_is_an_error_that_says_what_it_lacks)
{
    assert_contains(refusal("kernel shared=20000", ""), "kernel-1.traceg: a block needs 20000 bytes of shared memory");
    assert_contains(refusal("kernel registers=255; 16x warp", ""), "a block needs 131072 registers");
    assert_contains(refusal("kernel registers=4000", ""),
                    "128000 registers for each warp, but an SM of round has room for 65536");
    assert_contains(refusal("16x warp", "sm.warps=8"), "a block needs 16 warps");
}
