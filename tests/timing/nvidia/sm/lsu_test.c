#include "timing/replay.h"

#define USE "R9 = MOV R4;"

Test(lsu, a_sub_core_makes_addresses_at_its_interval)
{
    /* The third starts at 8, and takes 30. */
    expect_issues("2x STS R0 R1 @0; R4 = LDS R0 @0;" USE, "lsu.address_interval_cycles=4", "0 1 2 38");
}

Test(lsu, a_full_queue_stalls_memory_instructions_until_one_leaves)
{
    /* They leave at 0, 4, 8 ..., and each makes room for the second after it. */
    const struct replay *run = replay("5x STS R0 R1 @0", "lsu.address_interval_cycles=4 lsu.queue_entries=2");
    expect_text(issue_cycles(run), "0 1 2 4 8");
    expect_equal(run->total.stall_memory_pipe, 1 + 3);
}

Test(lsu, the_sub_cores_share_one_pipeline)
{
    expect_issues("4x warp; R4 = LDS R0 @0;" USE, "sm.schedulers=4 lsu.interval_cycles=2", "0 30 | 0 32 | 0 34 | 0 36");
}

Test(lsu, l1_has_an_interval_of_its_own_which_may_be_fractional)
{
    /* Four stores take 4 x 2.5 cycles, and the load hits. */
    expect_equal(last_issue("4x STG.E R0 R2 @0+4; R4 = LDG.E R0 @0;" USE, "l1.interval_cycles=2.5"), 10 + 20);
}

Test(lsu, a_shuffle_takes_as_long_as_shared_memory)
{
    expect_issues("SHFL.BFLY R4 R2;" USE, "", "0 30");
}

Test(lsu, an_access_with_no_active_lane_only_takes_its_slot)
{
    const struct replay *run = replay("mask=0 R4 = LDG.E R0 @0;" USE, "");
    expect_text(issue_cycles(run), "0 1");
    expect_equal(run->total.l1_requests, 0);
}

Test(lsu, a_constant_load_misses_once_for_each_line)
{
    /* 15 on a hit, and 60 more on a miss. */
    const struct replay *run = replay("R4 = LDC @0; R4 = LDC @60; R4 = LDC @64;" USE, "");
    expect_text(issue_cycles(run), "0 75 90 165");
    expect_equal(run->total.constant_misses, 2);
}

Test(lsu, the_constant_cache_holds_its_size)
{
    const char *script = "2x R4 = LDC @0+64"; /* 2 KiB */
    expect_equal(replay(script, "constant.size_kib=2")->total.constant_misses, 1);
    expect_equal(replay(script, "constant.size_kib=1")->total.constant_misses, 2);
}

Test(lsu, the_constant_cache_serves_one_address_at_a_time)
{
    expect_issues("R4 = LDC @0; R4 = LDC @0,4,8,12;" USE, "", "0 75 96"); /* 15 + 3 x 2 */
}

Test(lsu, a_constant_load_without_addresses_hits)
{
    expect_issues("R4 = LDC R0;" USE, "", "0 15");
}

Test(lsu, local_memory_is_interleaved_by_lane)
{
    /* One offset in every thread is a line for each word. */
    expect_equal(replay("R4 = LDL R0 @0x100", "")->total.l1_sectors, 4);
    expect_equal(replay("R4 = LDL.128 R0 @0x100", "")->total.load_requests, 4);
    expect_equal(replay("R4 = LDL R0 @0x100+4", "")->total.load_requests, 32);
}

Test(lsu, a_local_access_holds_the_pipeline_for_each_of_its_passes)
{
    /* 32 lines at four tags a cycle, and then a shared load of 30 cycles. */
    expect_issues("STL R0 R1 @0x100+4; R4 = LDS R0 @0+4;" USE, "", "0 1 38");
}

Test(lsu, a_spilled_register_comes_back_from_l1)
{
    expect_issues("STL R0 R1 @0x100; R4 = LDL R0 @0x100;" USE, "", "0 1 21");
}

Test(lsu, each_warp_has_local_memory_of_its_own)
{
    expect_equal(replay("2x block; 2x warp; R4 = LDL R0 @0x100", "gpu.sms=2")->total.dram_reads, 4 * 4);
}

Test(lsu, a_generic_access_goes_to_the_space_of_its_address)
{
    expect_issues("R4 = LD.E R0 @" SCRIPT_SHARED_BASE "+4;" USE, "", "0 30");
    expect_issues("STL R0 R1 @0; R4 = LD.E R0 @" SCRIPT_LOCAL_BASE ";" USE, "", "0 1 21");
    expect_issues("R4 = LD.E R0 @0x7f0000000000;" USE, "", "0 200");
}

Test(lsu, a_global_atomic_is_done_in_l2_and_removes_the_line_from_l1)
{
    expect_issues("R4 = LDG.E R0 @0; mask=1 ATOMG.E.ADD R4 R0 R2 @0; R4 = LDG.E R0 @0;" USE, "l2.atomic_cycles=0",
                  "0 200 300 400");
}

Test(lsu, atomics_on_one_address_take_turns)
{
    const char *script = "copy 0 128; mask=0xff ATOMG.E.ADD R4 R0 R2 @0+%d;" USE;
    expect_equal(last_issue(text_of(script, 4), "l2.atomic_cycles=3"), 100 + 3);
    expect_equal(last_issue(text_of(script, 0), "l2.atomic_cycles=3"), 100 + 8 * 3);
}

Test(lsu, a_store_or_a_reduction_does_not_hold_its_warp)
{
    expect_issues("STG.E R0 R4 @0; RED.E.ADD R0 R4 @0; R4 = MOV", "", "0 1 2");
}

Test(lsu, a_texture_fetch_has_a_fixed_latency_and_makes_no_traffic)
{
    const struct replay *run = replay("R4 = TEX.LL R0;" USE, "");
    expect_text(issue_cycles(run), "0 90");
    expect_equal(run->total.texture_lanes, 32);
    expect_equal(run->total.crossbar_flits, 0);
}

Test(lsu, the_answer_to_an_ended_block_does_not_reach_its_successor)
{
    /* The second block starts at 101 in the first one's slot, whose load returns at 200. */
    expect_issues("block; R4 = LDG.E R0 @0; block; R4 = LDG.E R0 @0x1000;" USE, "sm.blocks=1", "0 101 301");
}

Test(lsu, overwriting_a_source_waits_until_it_has_been_read)
{
    expect_issues("STS R2 R4 @0+4; R4 = IADD3", "lsu.operand_cycles=14", "0 14");
    expect_issues("STS R2 R4 @0+4; R5 = IADD3 R4", "lsu.operand_cycles=14", "0 1");
    expect_issues("STS R2 R4 @0+4; R4 = IADD3", "", "0 1");
}

Test(lsu, a_source_is_read_only_once_its_instruction_has_left_the_queue)
{
    /* The first store holds the pipeline for 32 passes. */
    expect_issues("STS R0 R1 @0+128; STS R2 R4 @0+4; R4 = IADD3", "lsu.operand_cycles=14", "0 1 46");
}

Test(lsu, an_instruction_leaves_its_queue_as_fast_as_its_registers)
{
    /* The store takes an address of two registers and four of data along; then the load takes 30 cycles. */
    expect_issues("STG.E.128 R2 R4 @0; R8 = LDS R9 @0; R10 = MOV R8", "lsu.register_cycles=2", "0 1 42");
}

Test(lsu, an_empty_mask_may_still_take_its_turn)
{
    const char *script = "mask=0 STS R2 R4; R8 = LDS R9 @0; R10 = MOV R8";
    expect_issues(script, "lsu.interval_cycles=10", "0 1 31");
    expect_issues(script, "lsu.interval_cycles=10 lsu.takes_empty_masks=true", "0 1 40");
}

Test(lsu, a_narrow_shared_memory_holds_the_pipeline_longer_for_each_pass)
{
    /* The store has 32 passes. */
    expect_issues("STS R2 R4 @0+128; R8 = LDS R9 @0; R10 = MOV R8", "shared.pass_cycles=2", "0 1 94");
}

Test(lsu, an_atomic_that_counts_its_lanes_takes_one_address_at_once)
{
    expect_equal(replay("ATOMS.ADD R2 R4 @0", "")->total.shared_passes, 32);
    expect_equal(replay("ATOMS.POPC.INC.32 R2 @0", "")->total.shared_passes, 1);
}

Test(lsu, a_wide_constant_takes_longer_to_read)
{
    expect_issues("R2 = LDC.64; R4 = LDC; R5 = MOV R4", "constant.bytes_per_cycle=1", "0 1 23");
}
