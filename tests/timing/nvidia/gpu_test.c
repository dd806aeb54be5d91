#include "timing/replay.h"

#define LONG_KERNEL "kernel a; 100x R1 = FADD;" /* 991 cycles */
#define LOAD "R1 = LDG.E R2 @0; R1 = MOV"

Test(gpu, a_limit_on_cycles_stops_the_run_there_as_partial)
{
    const struct replay *run = REPLAY_WITH(LONG_KERNEL LONG_KERNEL LONG_KERNEL, "", .most_cycles = 991 + 555);
    cr_expect(run->partial && run->kernels.count == 2);
    cr_expect(!run->kernels.items[0].end.partial && run->kernels.items[1].end.partial);
    expect_equal(run->cycles, 991 + 555);
    expect_equal(run->total.warp_insts, 100 + 56);
}

Test(gpu, a_limit_on_cycles_may_fall_just_after_a_kernels_end)
{
    expect_equal(REPLAY_WITH(LONG_KERNEL LONG_KERNEL, "", .most_cycles = 995)->cycles, 995);
}

Test(gpu, a_limit_on_instructions_stops_the_run_within_a_window)
{
    /* A window is at most 80 cycles, in which 8 of these issue. */
    const struct replay *run = REPLAY_WITH(LONG_KERNEL, "", .most_warp_insts = 30);
    cr_expect(run->partial && run->total.warp_insts >= 30 && run->total.warp_insts < 30 + 8);
}

Test(gpu, a_limit_on_blocks_lets_those_that_started_finish)
{
    const struct replay *run = REPLAY_WITH("3x kernel; 4x block; 10x NOP", "sm.blocks=1", .most_blocks = 6);
    cr_expect(run->partial && run->kernels.count == 2 && run->kernels.items[1].end.partial);
    expect_equal(run->total.warp_insts, 6 * 10);
}

Test(gpu, a_run_that_just_reaches_its_limits_is_complete)
{
    cr_expect_not(REPLAY_WITH(LONG_KERNEL, "", .most_cycles = 991, .most_warp_insts = 100, .most_blocks = 1)->partial);
}

Test(gpu, warming_up_counts_towards_no_limit)
{
    cr_expect_not(REPLAY_WITH(LONG_KERNEL LONG_KERNEL, "", .kernels = "2", .warm_up = true, .most_cycles = 1000,
                              .most_warp_insts = 150, .most_blocks = 1)
                      ->partial);
}

static bool stop(void *context, double done)
{
    (void)context, (void)done;
    return false;
}

Test(gpu, a_listener_can_stop_the_run)
{
    const struct replay *run = REPLAY_WITH(LONG_KERNEL LONG_KERNEL, "", .listener = &(ww_listener){.progress = stop});
    cr_expect(run->partial && run->kernels.count == 1);
}

Test(gpu, the_crossbar_l2_and_dram_have_clocks_of_their_own)
{
    /* A load is 20 cycles in L1, 2 x 10 in the crossbar, 60 in L2 and 100 in DRAM. */
    expect_equal(last_issue(LOAD, "clock.crossbar_mhz=500"), 200 + 20);
    expect_equal(last_issue(LOAD, "clock.l2_mhz=2000"), 200 - 30);
    expect_equal(last_issue(LOAD, "clock.dram_mhz=250"), 200 + 300);
}

Test(gpu, a_slower_core_waits_fewer_of_its_cycles_for_dram)
{
    expect_equal(last_issue(LOAD, "clock.core_mhz=500 clock.dram_mhz=1000"), 200 - 50);
}

static double slow_first_launch(void *context, size_t launch_index)
{
    (void)context;
    return launch_index ? 1000 : 500;
}

Test(gpu, each_kernel_may_have_its_own_core_clock)
{
    const struct replay *run = REPLAY_WITH("2x kernel;" LOAD, "clock.dram_mhz=1000 l2.flush_between_kernels=true",
                                           .choose_mhz = slow_first_launch);
    cr_expect(run->kernels.items[0].start.clock_mhz == 500 && run->kernels.items[1].start.clock_mhz == 1000);
    expect_text(issue_cycles(run), "0 150 151 351");
}

#define SHORT_AND_LONG "kernel a stream=7; R1 = LDG.E R2 @0+4; R1 = MOV; kernel b stream=8; 100x R1 = FADD;"

Test(gpu, counters_stay_with_their_kernel_when_kernels_overlap)
{
    const struct replayed_kernel *kernels = replay(SHORT_AND_LONG, "gpu.sms=2 gpu.concurrent_kernels=2")->kernels.items;
    cr_expect(kernels[0].total.warp_insts == 2 && kernels[0].total.dram_reads == 4 && !kernels[0].total.fp_lanes);
    cr_expect(kernels[1].total.warp_insts == 100 && !kernels[1].total.dram_reads && !kernels[1].total.stall_dram);
}

Test(gpu, a_kernel_that_ends_beside_another_ends_with_its_window)
{
    /* Its last issue is at 203. */
    const struct replay *run = replay(SHORT_AND_LONG, "gpu.sms=2 gpu.concurrent_kernels=2 gpu.window_cycles=50");
    expect_equal(run->kernels.items[0].end.cycles, 250);
    expect_equal(run->kernels.items[1].end.cycles, 991);
}

Test(gpu, an_sm_runs_one_kernel_at_a_time)
{
    expect_equal(replay(SHORT_AND_LONG, "gpu.concurrent_kernels=2 gpu.window_cycles=50")->cycles, 250 + 991);
}
