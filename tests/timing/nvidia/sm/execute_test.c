#include "timing/replay.h"

Test(execute, a_shared_fp64_pipe_serves_the_sub_cores_in_turn)
{
    /* Two lanes take 16 cycles for a warp. With a pipe each, the sub-cores have one lane. */
    const char *script = "2x warp; R2 = DADD";
    expect_issues(script, "sm.schedulers=2 fp64.lanes=2 fp64.shared=true", "0 | 16");
    expect_issues(script, "sm.schedulers=2 fp64.lanes=2", "0 | 0");
}

Test(execute, a_fence_waits_for_the_warps_stores_and_then_for_its_own_latency)
{
    expect_issues("MEMBAR.SC.GPU; NOP", "", "0 50");
    expect_issues("STG.E R0 R2 @0; MEMBAR.SC.GPU; NOP", "", "0 1 150");
}

Test(execute, a_fence_waits_for_the_earlier_stores_of_its_sm_but_not_for_loads_or_later_stores)
{
    expect_issues("warp; STG.E R0 R2 @0; warp; MEMBAR.SC.GPU; NOP; warp; STG.E R0 R2 @0x80", "", "0 | 1 150 | 2");
    expect_issues("warp; R4 = LDG.E R0 @0; warp; MEMBAR.SC.GPU; NOP", "", "0 | 1 51");
}

Test(execute, a_fence_waits_for_a_store_whose_answer_is_already_on_its_way)
{
    expect_issues("STG.E R0 R2 @0; R4 = DADD; R4 = DADD R4; R6 = MOV R4; MEMBAR.SC.GPU; NOP", "", "0 1 41 81 82 150");
}

Test(execute, a_fence_of_the_block_waits_only_for_the_memory_pipeline)
{
    expect_issues("STS R0 R2 @0+128; MEMBAR.SC.CTA; NOP", "", "0 1 62"); /* 32 passes + 30 */
}

Test(execute, inactive_lanes_are_charged_for_unless_they_are_gated)
{
    const char *script = "mask=0xff R1 = FADD";
    expect_equal(replay(script, "")->total.fp_lanes, 8);
    expect_equal(replay(script, "sm.clock_gated_lanes=false")->total.fp_lanes, 8 + 24 / 2);
}

/* Each of these holds the tensor core for 16 x 8 x 16 / 128 = 16 cycles, and is done 10 later. */
#define GMMA(closes_group) "R24 = HGMMA.64x8x16.F32 R24 | " #closes_group " 0 0 0;"
#define HOPPER "kernel architecture=90;"

Test(execute, a_warpgroup_mma_runs_while_its_warp_goes_on)
{
    expect_issues(HOPPER GMMA(1) "R1 = FADD; WARPGROUP.DEPBAR.LE #0 #0; R2 = MOV R24", "", "0 1 2 26");
}

Test(execute, the_tensor_core_holds_one_warpgroup_mma_in_waiting)
{
    /* They start at 0, 16 and 32, although each adds to the same sums. */
    expect_issues(HOPPER GMMA(0) GMMA(0) GMMA(1) "WARPGROUP.DEPBAR.LE #0 #0; NOP", "", "0 1 17 18 58");
}

Test(execute, a_warpgroup_may_leave_its_newest_groups_pending)
{
    expect_issues(HOPPER GMMA(1) GMMA(1) "WARPGROUP.DEPBAR.LE #1 #0; WARPGROUP.DEPBAR.LE #0 #0; NOP", "",
                  "0 1 2 26 42");
}

Test(execute, the_four_warps_of_a_warpgroup_share_an_mma)
{
    /* Each sub-core has a quarter of the tensor cores, so 64 cycles. */
    const struct replay *run = replay(HOPPER "4x warp;" GMMA(1) "WARPGROUP.DEPBAR.LE #0 #0; NOP", "sm.schedulers=4");
    expect_text(issue_cycles(run), "0 1 74 | 0 1 74 | 0 1 74 | 0 1 74");
    expect_equal(run->total.tensor_flops, 2 * 64 * 8 * 16);
}

Test(execute, a_warpgroup_mma_waits_for_an_operand_in_registers)
{
    expect_issues(HOPPER "R4 = LDS R0 @0; R24 = HGMMA.64x8x16.F32 R4 R24 | 1 0 0 0", "", "0 30");
}

Test(execute, where_a_trace_has_no_commit_flags_each_warpgroup_mma_is_a_group)
{
    expect_issues(HOPPER "R24 = HGMMA.64x8x16.F32 R24 #0; WARPGROUP.DEPBAR.LE #0; NOP", "", "0 1 26");
}
