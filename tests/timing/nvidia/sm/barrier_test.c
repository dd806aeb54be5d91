/* A barrier opens 10 cycles after its last arrival, and a cluster's 150 after. Each warp has a sub-core. */
#include "timing/replay.h"

#define FOUR "sm.schedulers=4"
#define UNTIL_25 "R1 = S2R; R2 = MOV R1;" /* the next instruction issues at 26 */
#define UNTIL_90 "R1 = TEX; R2 = MOV R1;"

Test(barrier, warps_wait_for_the_last_of_their_block)
{
    const struct replay *run = replay("warp; BAR.SYNC; NOP; warp;" UNTIL_25 "BAR.SYNC; NOP", FOUR);
    expect_text(issue_cycles(run), "0 36 | 0 25 26 36");
    expect_equal(run->total.stall_barrier, 35 + 9);
}

Test(barrier, it_can_be_used_again_at_once)
{
    expect_issues("2x warp; 3x BAR.SYNC; NOP", "", "0 12 22 34 | 1 11 23 33");
}

Test(barrier, blocks_do_not_wait_for_each_other)
{
    expect_issues("block; BAR.SYNC; NOP; block;" UNTIL_25 "BAR.SYNC; NOP", FOUR, "0 10 | 0 25 26 36");
}

Test(barrier, a_warp_that_ends_is_no_longer_awaited)
{
    /* It is gone at 27, whatever the mask of its last instruction. */
    expect_issues("warp; BAR.SYNC; NOP; warp;" UNTIL_25 "mask=1 EXIT", FOUR, "0 37 | 0 25 26");
}

Test(barrier, a_warp_is_awaited_until_it_ends_even_if_that_is_soon)
{
    expect_issues("warp; 3x NOP; BAR.SYNC; NOP; warp; R1 = UMOV; R2 = MOV R1", "sm.schedulers=2", "0 1 2 3 19 | 0 8");
    expect_issues("warp; R1 = UMOV; R2 = MOV R1; warp; 3x NOP; BAR.SYNC; NOP", "sm.schedulers=2", "0 8 | 0 1 2 3 19");
}

Test(barrier, a_warp_with_no_instructions_is_never_awaited)
{
    expect_issues("warp; BAR.SYNC; NOP; warp", FOUR, "0 10");
}

Test(barrier, a_warp_whose_trace_ends_at_it_counts_only_once)
{
    expect_issues("warp; BAR.SYNC; warp; BAR.SYNC; NOP; warp;" UNTIL_25 "BAR.SYNC; NOP", FOUR, "0 | 0 36 | 0 25 26 36");
}

Test(barrier, one_with_no_active_lane_is_passed)
{
    expect_issues("warp; mask=0 BAR.SYNC; NOP; warp;" UNTIL_25, FOUR, "0 1 | 0 25");
}

Test(barrier, a_named_one_waits_for_its_own_count_of_threads)
{
    expect_issues("2x warp; BAR.SYNC #1 #64; NOP; warp; BAR.SYNC #2 #64; NOP; warp;" UNTIL_25 "BAR.SYNC #2 #64; NOP",
                  FOUR, "0 10 | 0 10 | 0 36 | 0 25 26 36");
}

Test(barrier, a_warp_may_arrive_without_waiting)
{
    expect_issues("warp; BAR.ARV #1 #64; NOP; warp;" UNTIL_25 "BAR.SYNC #1 #64; NOP", FOUR, "0 1 | 0 25 26 36");
    expect_issues("warp; BAR.SYNC #1 #64; NOP; warp;" UNTIL_25 "BAR.ARV #1 #64; NOP", FOUR, "0 36 | 0 25 26 27");
}

Test(barrier, its_number_may_be_in_a_register)
{
    expect_issues("warp; R4 = BAR.SYNC #64 #0 $3; NOP; warp; BAR.SYNC #3 #64; NOP; warp;" UNTIL_25, FOUR,
                  "0 10 | 0 10 | 0 25");
}

Test(barrier, a_trace_with_one_immediate_has_only_barriers_of_the_whole_block)
{
    expect_issues("warp; BAR.SYNC #32; NOP; warp;" UNTIL_25 "BAR.SYNC #1; NOP", FOUR, "0 36 | 0 25 26 36");
}

#define CLUSTER(blocks) "kernel architecture=90 cluster=" #blocks ";"
#define SYNC "UCGABAR_ARV; UCGABAR_WAIT; NOP;"
#define SMS "gpu.sms=4 sm.schedulers=4"

Test(barrier, a_cluster_waits_for_its_last_block_on_whichever_sm)
{
    const char *late = "block;" UNTIL_25 SYNC, *early = "block;" SYNC;
    expect_equal(replay(text_of(CLUSTER(2) "%s%s", late, early), SMS)->cycles, 26 + 150 + 1);
    expect_equal(replay(text_of(CLUSTER(2) "%s%s", early, late), SMS)->cycles, 26 + 150 + 1);
}

Test(barrier, a_cluster_waits_for_every_warp_of_a_block)
{
    expect_equal(replay(CLUSTER(2) "2x block; warp;" SYNC "warp;" UNTIL_90 SYNC, SMS)->cycles, 91 + 150 + 1);
}

Test(barrier, work_between_arriving_and_waiting_hides_the_clusters_latency)
{
    expect_equal(last_issue(CLUSTER(2) "2x block; UCGABAR_ARV;" UNTIL_90 "UCGABAR_WAIT; NOP", SMS), 150);
    expect_equal(last_issue(CLUSTER(2) "2x block; UCGABAR_ARV;" UNTIL_90 UNTIL_90 "UCGABAR_WAIT; NOP", SMS), 184);
}

Test(barrier, a_clusters_barrier_can_be_used_again)
{
    expect_issues(CLUSTER(2) "2x block;" SYNC SYNC, SMS, "0 1 150 151 152 301");
}

Test(barrier, clusters_do_not_wait_for_each_other)
{
    expect_issues(CLUSTER(2) "2x block;" SYNC "2x block;" UNTIL_90 SYNC, SMS, "0 1 150");
}

Test(barrier, a_block_that_ends_is_no_longer_awaited_by_its_cluster)
{
    expect_equal(replay(CLUSTER(2) "block;" SYNC "block;" UNTIL_90, SMS)->cycles, 91 + 150 + 1);
}

Test(barrier, a_block_that_arrives_and_ends_counts_only_once)
{
    const char *script = CLUSTER(3) "block;" SYNC UNTIL_90 "block; UCGABAR_ARV; block;" UNTIL_90 SYNC;
    expect_equal(replay(script, SMS)->cycles, 91 + 150 + 1 + 91);
}

Test(barrier, its_number_and_count_may_be_in_registers)
{
    /* The third warp takes no part. A number of 0x42 or a count of 2 threads would not hold the first. */
    const char *const forms[] = {"BAR.SYNC #2 #64", "BAR.SYNC R9 #2 #0 $64", "R9 = BAR.SYNC #64 #0 $2",
                                 "R9 = BAR.SYNC R9 #0 #0 $0x400002"};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
        expect_issues(text_of("warp; %s; NOP; warp;" UNTIL_90 "BAR.ARV #2 #64; warp;" UNTIL_90 UNTIL_90, forms[i]),
                      "sm.schedulers=4", "0 101 | 0 90 91 | 0 90 91 181");
}

Test(barrier, named_ones_that_the_trace_does_not_tell_apart_have_a_caveat)
{
    assert_contains(replay("BAR.SYNC #64", "")->warnings, "named barriers");
    assert_contains(replay("BAR.SYNC R9 #2 #0", "")->warnings, "named barriers");
    expect_text(replay("BAR.SYNC #0", "")->warnings, "");
}
