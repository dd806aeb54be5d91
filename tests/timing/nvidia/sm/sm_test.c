#include "timing/replay.h"

Test(sm, warps_start_at_their_interval)
{
    expect_issues("4x warp; NOP", "sm.schedulers=4 launch.warp_interval_cycles=2.5", "0 | 2 | 5 | 7");
}

Test(sm, a_new_warp_goes_to_the_sub_core_that_holds_the_fewest)
{
    /* Blocks of three warps do not pile up on the first of two sub-cores. */
    expect_issues("2x block; 3x warp; NOP", "sm.schedulers=2", "0 | 0 | 1 | 1 | 2 | 2");
}

Test(sm, a_warp_goes_on_after_an_exit_until_its_lines_run_out)
{
    expect_issues("EXIT; mask=0 EXIT; NOP", "", "0 1 2");
}

Test(sm, a_block_holds_its_place_until_its_last_warp_ends)
{
    expect_issues("2x block; warp; NOP; warp; R1 = TEX; R2 = MOV R1", "sm.blocks=1", "0 192 | 1 91 193 283");
}

Test(sm, residency_is_summed_over_cycles)
{
    /* One warp is there for 1 cycle and the other for 12. */
    const union counters *total = &replay("warp; NOP; warp; R1 = FADD; R2 = MOV R1", "launch.latency_cycles=70")->total;
    expect_equal(total->resident_warp_cycles, 1 + 12);
    expect_equal(total->resident_block_cycles, 12);
    expect_equal(total->active_sm_cycles, 12);
}

Test(sm, a_later_block_may_name_registers_that_the_running_ones_did_not)
{
    const char *wide = "";
    for (int i = 2; i < 50; i++)
        wide = text_of("%s R%d = MOV;", wide, i);
    const char *script = text_of("block; R1 = TEX; R0 = MOV R1; 2x block; NOP; block; %s", wide);
    expect_equal(last_issue(script, "sm.blocks=2 texture.latency_cycles=1000"), 1000);
}

Test(sm, waits_of_any_length_end_on_time)
{
    expect_issues("3x MEMBAR.SC.GPU; NOP", "lsu.fence_latency_cycles=100000", "0 100000 200000 300000");
    expect_equal(last_issue("5000x R1 = DADD", ""), 4999 * 40);
}

Test(sm, blocks_may_take_turns_at_where_their_first_warp_goes)
{
    /* Each block has one busy warp. Side by side, they take half as long. */
    const char *script = "2x block; warp; 100x NOP; warp; NOP";
    cr_expect_geq(last_issue(script, "sm.schedulers=2"), 199);
    cr_expect_leq(last_issue(script, "sm.schedulers=2 sm.rotates_warps=true"), 101);
}
