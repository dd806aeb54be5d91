#include "timing/replay.h"

Test(dispatch, a_kernel_lasts_for_its_launch_and_until_the_cycle_after_its_last_issue)
{
    const struct replay *run = replay("3x NOP", "launch.latency_cycles=1234");
    expect_text(issue_cycles(run), "1234 1235 1236");
    expect_equal(run->kernels.items[0].start.launch_cycles, 1234);
    expect_equal(run->kernels.items[0].end.cycles, 1237);
}

Test(dispatch, a_kernel_lasts_until_its_stores_are_acknowledged)
{
    expect_equal(replay("STG.E R0 R2 @0", "")->cycles, 80 + 1);
}

Test(dispatch, blocks_start_at_the_chips_rate)
{
    expect_issues("4x block; NOP", "launch.blocks_per_cycle=0.125", "0 8 16 24");
    expect_equal(replay("8x block; NOP", "gpu.sms=8 launch.blocks_per_cycle=2")->cycles, 3 + 1);
}

Test(dispatch, every_sm_gets_a_block_before_any_gets_a_second)
{
    const union counters *sms = replay("5x block; NOP", "gpu.sms=3")->kernels.items[0].sms;
    cr_expect(sms[0].blocks == 2 && sms[1].blocks == 2 && sms[2].blocks == 1);
}

Test(dispatch, every_crossbar_port_gets_a_block_before_any_gets_a_second)
{
    const union counters *sms = replay("2x block; NOP", "gpu.sms=4 crossbar.sms_per_port=2")->kernels.items[0].sms;
    cr_expect(sms[0].blocks == 1 && sms[2].blocks == 1);
}

Test(dispatch, a_block_follows_the_end_of_another_after_a_latency)
{
    expect_issues("3x block; 2x NOP", "sm.blocks=1 launch.block_latency_cycles=33", "0 1 35 36 70 71");
}

Test(dispatch, the_next_block_goes_where_room_comes_first)
{
    const struct replay *run = replay("block; 20x NOP; block; 10x NOP; block; NOP", "gpu.sms=2 sm.blocks=1");
    expect_equal(run->kernels.items[0].sms[1].blocks, 2);
    expect_equal(run->cycles, 10 + 100 + 1);
}

Test(dispatch, a_cluster_waits_until_there_is_room_for_all_of_it)
{
    /* The first cluster's blocks end at 1 and 30. */
    expect_equal(
        replay("kernel cluster=2; block; NOP; block; 30x NOP; 2x block; 5x NOP", "gpu.sms=2 sm.blocks=1")->cycles,
        30 + 100 + 5);
}

Test(dispatch, a_cluster_that_can_never_fit_is_an_error)
{
    const struct replay *run =
        replay_or_fail("kernel cluster=4; 4x block; NOP", "sm.blocks=2", (struct timing_options){0});
    assert_contains(run->error, "a cluster of 4 blocks does not fit");
}
