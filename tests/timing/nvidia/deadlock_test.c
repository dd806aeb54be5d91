#include "timing/replay.h"

#define INIT_2 "mask=1 UR63 = SYNCS.EXCH.64 UR4 UR6 @0x400 $0x1ffffc;"
#define WAIT "SYNCS.PHASECHK.TRANS64.TRYWAIT UR4 R0 @0x400 $0; EXIT;"

static const char *failure(const char *script, const char *settings)
{
    return replay_or_fail(script, settings, (struct timing_options){0})->error;
}

Test(deadlock, warps_at_different_barriers_are_named_by_block_warp_and_pc)
{
    const char *error =
        failure("block; NOP; block; warp; NOP; warp; NOP; BAR.SYNC #1 #64; EXIT; warp; BAR.SYNC #2 #64; EXIT", "");
    assert_contains(error, "kernel-1.traceg: the trace cannot go on: in block (1,0,0), warp 1 at PC 0010 (BAR.SYNC) "
                           "waits for barrier 1, which 1 of its warps have reached");
}

Test(deadlock, a_wait_on_an_mbarrier_is_let_go_with_what_it_lacks)
{
    const struct replay *run =
        replay("kernel architecture=90;" INIT_2 "mask=1 R255 = SYNCS.ARRIVE.TRANS64 UR4 R0 @0x400 $64;" WAIT, "");
    assert_contains(run->warnings,
                    "warp 0 at PC 0020 (SYNCS.PHASECHK.TRANS64.TRYWAIT) waits for the mbarrier at 0x400");
    assert_contains(run->warnings, "1 of 2 arrivals and 64 bytes");
    expect_equal(run->total.warp_insts, 4);
}

Test(deadlock, a_cluster_that_waits_for_a_stuck_block_is_stuck)
{
    assert_contains(failure("kernel cluster=2; warp; UCGABAR_ARV; UCGABAR_WAIT; EXIT; warp; BAR.SYNC; EXIT;"
                            "block; warp; UCGABAR_ARV; UCGABAR_WAIT; EXIT; warp; BAR.SYNC; EXIT",
                            "gpu.sms=2"),
                    "waits for the other blocks of its cluster");
}

Test(deadlock, it_is_found_while_other_blocks_wait_for_room)
{
    assert_contains(failure("3x block; warp; BAR.SYNC #1 #64; EXIT; warp; BAR.SYNC #2 #64; EXIT", "sm.blocks=1"),
                    "in block (0,0,0)");
}

Test(deadlock, a_long_silence_is_not_one)
{
    expect_equal(last_issue("warp; BAR.SYNC; NOP; warp; R1 = TEX; R1 = MOV", "texture.latency_cycles=9000"), 9002 + 10);
}
