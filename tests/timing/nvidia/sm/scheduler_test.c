#include "timing/replay.h"

/* The first and last warps stall for 4 cycles after one instruction; the middle one never does. */
#define STALLING "warp; R1 = IADD3; R2 = MOV R1;"
#define THREE_WARPS STALLING "warp; 5x NOP;" STALLING

Test(scheduler, round_robin_gives_each_ready_warp_a_turn)
{
    expect_issues("3x warp; 2x NOP", "sm.scheduler=round-robin", "0 3 | 1 4 | 2 5");
}

Test(scheduler, round_robin_passes_over_a_warp_that_is_not_ready)
{
    /* At 3 the first is not ready, nor at 4 the last; at 6 it is the last one's turn again. */
    expect_issues(THREE_WARPS, "sm.scheduler=round-robin", "0 4 | 1 3 5 7 8 | 2 6");
}

Test(scheduler, greedy_then_oldest_stays_with_a_warp_until_it_stalls)
{
    expect_issues(THREE_WARPS, "sm.scheduler=greedy-oldest", "0 6 | 1 2 3 4 5 | 7 11");
}

Test(scheduler, greedy_then_youngest_does_the_same_from_the_other_end)
{
    expect_issues(THREE_WARPS, "sm.scheduler=greedy-youngest", "7 11 | 1 2 3 4 5 | 0 6");
}

Test(scheduler, age_is_by_start_and_not_by_slot)
{
    /* The third block takes the first one's slot at 1 + 100, just as the second one's load returns. */
    const char *script = "copy 0 128; block; NOP; block; R1 = LDG.E R2 @0; R2 = MOV R1; block; NOP";
    expect_issues(script, "sm.blocks=2", "0 102 | 1 101");
}

Test(scheduler, two_level_takes_turns_within_a_group_until_all_of_it_stalls)
{
    expect_issues("4x warp; NOP; R1 = FADD; R2 = MOV R1", "sm.scheduler=two-level",
                  "0 2 12 | 1 3 13 | 4 6 16 | 5 7 17");
}

Test(scheduler, a_warp_whose_pipe_is_busy_lets_another_go)
{
    expect_issues("warp; R1 = FADD; R2 = FADD; warp; 2x NOP", "fp32.lanes=8", "0 4 | 1 2");
}

Test(scheduler, each_sub_core_issues_one_instruction_a_cycle)
{
    expect_issues("4x warp; 2x NOP", "sm.schedulers=2", "0 1 | 0 1 | 2 3 | 2 3");
}

Test(scheduler, a_sub_core_holds_up_to_64_warps)
{
    const struct replay *run = replay("2x block; 32x warp; 2x NOP", "sm.warps=64 sm.scheduler=round-robin");
    cr_assert_eq(run->issues.count, 128);
    for (uint32_t cycle = 0; cycle < 128; cycle++)
        cr_assert(run->issues.items[cycle].cycle == cycle && run->issues.items[cycle].warp_slot == cycle % 64);
}

Test(scheduler, the_oldest_blocks_warps_take_turns_before_any_of_a_younger_one)
{
    /* The pipe takes an instruction every other cycle, and a warp is ready again after four. */
    const char *script = "block; 3x warp; R1 = IADD3; R1 = IADD3 R1; block; warp; R1 = IADD3; R1 = IADD3 R1";
    expect_issues(script, "int.lanes=16 sm.scheduler=greedy-oldest-block", "0 6 | 2 8 | 4 10 | 12 16");
    expect_issues(script, "int.lanes=16 sm.scheduler=greedy-oldest", "0 4 | 2 6 | 8 12 | 10 14");
}
