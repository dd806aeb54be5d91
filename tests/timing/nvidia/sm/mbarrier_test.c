/* A SYNCS takes effect 30 cycles after its issue, as shared memory does. A bulk copy spends 70 in the TMA unit. */
#include "timing/replay.h"

#include "base/numbers.h"

#define HOPPER "copy 0 4096; kernel architecture=90"
#define SUB_CORES "gpu.sms=2 sm.schedulers=4"

/* The state of a new mbarrier is (0x100000 - arrivals) * 2. */
#define INIT_1 "mask=1 UR63 = SYNCS.EXCH.64 UR4 UR6 @0x400 $0x1ffffe;"
#define INIT_2 "mask=1 UR63 = SYNCS.EXCH.64 UR4 UR6 @0x400 $0x1ffffc;"
#define INIT_32 "mask=1 UR63 = SYNCS.EXCH.64 UR4 UR6 @0x400 $0x1fffc0;"
#define SYNCS(modifiers, value) "mask=1 R255 = SYNCS.ARRIVE.TRANS64" modifiers " UR4 R0 @0x400 $" #value ";"
#define ARRIVE SYNCS(".A1T0", 0)
#define WAIT_0 "SYNCS.PHASECHK.TRANS64.TRYWAIT UR4 R0 @0x400 $0;"
#define WAIT_1 "SYNCS.PHASECHK.TRANS64.TRYWAIT UR4 R0 @0x400 $0x80000000;"
#define LOAD "mask=1 UTMALDG.2D | 32 0x400 0 32 0 3 1 0x300000000000 0 0;"
#define UNTIL_90 "R1 = TXQ; R2 = MOV R1;"

Test(mbarrier, a_wait_ends_with_the_last_arrival)
{
    expect_issues(HOPPER ";" INIT_2 ARRIVE WAIT_0 "NOP; warp;" UNTIL_90 ARRIVE, SUB_CORES, "0 1 2 121 | 0 90 91");
}

Test(mbarrier, each_active_lane_arrives)
{
    expect_issues(HOPPER ";" INIT_32 "R255 = SYNCS.ARRIVE.TRANS64.A1T0 UR4 R0 @0x400 $0;" WAIT_0 "NOP", "", "0 1 2 31");
}

Test(mbarrier, one_lane_may_arrive_for_many)
{
    expect_issues(HOPPER ";" INIT_32 SYNCS(".ART0", 32) WAIT_0 "NOP", "", "0 1 2 31");
}

Test(mbarrier, on_a_new_one_the_phase_before_the_first_is_over)
{
    expect_issues(HOPPER ";" INIT_1 WAIT_1 "NOP", "", "0 1 2");
}

Test(mbarrier, phases_alternate)
{
    expect_issues(HOPPER ";" INIT_1 ARRIVE WAIT_0 WAIT_1 "NOP; warp;" UNTIL_90 ARRIVE, SUB_CORES,
                  "0 1 2 31 121 | 0 90 91");
}

Test(mbarrier, a_test_does_not_wait)
{
    expect_issues(HOPPER ";" INIT_1 "SYNCS.PHASECHK.TRANS64 UR4 R0 @0x400 $0; NOP", "", "0 1 2");
}

Test(mbarrier, a_phase_lasts_until_the_expected_bytes_have_come)
{
    expect_issues(HOPPER ";" INIT_1 SYNCS(".A0TR", 64) ARRIVE WAIT_0 "NOP; warp;" UNTIL_90 SYNCS(".A0TX", 64),
                  SUB_CORES, "0 1 2 3 121 | 0 90 91");
}

Test(mbarrier, a_bulk_load_delivers_its_bytes_from_l2)
{
    /* Issued at 2: 70, then 100 from L2. */
    const struct replay *run = replay(HOPPER ";" INIT_1 SYNCS("", 32) LOAD WAIT_0 "NOP", "");
    expect_text(issue_cycles(run), "0 1 2 3 172");
    expect_equal(run->total.l2_read_hits, 1);
    expect_equal(run->total.l1_read_misses, 0);
    expect_equal(run->total.shared_passes, 1);
}

Test(mbarrier, a_bulk_load_asks_for_a_line_each_cycle)
{
    /* One transfer of 8 lines, or 4 of half a line, which pair up. L2 takes a cycle more for a whole line. */
    const char *script =
        HOPPER ";" INIT_1 "mask=1 R255 = SYNCS.ARRIVE.TRANS64 UR4 R0 @0x400 $%d; mask=1 %s;" WAIT_0 "NOP";
    expect_equal(last_issue(text_of(script, 1024, "UBLKCP.S.G | 1024 0x400 0 1024 0 3 1 0x300000000000 0 0"), ""),
                 173 + 7);
    expect_equal(last_issue(text_of(script, 256, "UTMALDG.2D | 64 0x400 0 256 0 4 0x300000000000 4 64 64 64 0 0"), ""),
                 173 + 1);
}

Test(mbarrier, the_latency_of_a_bulk_load_does_not_delay_other_loads)
{
    expect_issues(HOPPER ";" LOAD "R4 = LDG.E R6 @0x100; R5 = MOV R4", "", "0 1 101");
}

Test(mbarrier, a_phase_waits_for_every_bulk_load)
{
    expect_equal(last_issue(HOPPER ";" INIT_1 SYNCS("", 64) LOAD UNTIL_90 LOAD WAIT_0 "NOP", ""), 94 + 170);
}

Test(mbarrier, bytes_may_come_before_they_are_expected)
{
    expect_equal(last_issue(HOPPER ";" INIT_1 LOAD UNTIL_90 UNTIL_90 SYNCS("", 32) WAIT_0 "NOP", ""), 184 + 30);
}

Test(mbarrier, bytes_out_of_bounds_are_delivered_without_a_request)
{
    const struct replay *run =
        replay(HOPPER ";" INIT_1 SYNCS("", 32) "mask=1 UTMALDG.2D | 32 0x400 0 0 32 3 0 0 0;" WAIT_0 "NOP", "");
    expect_text(issue_cycles(run), "0 1 2 3 72");
    expect_equal(run->total.load_requests, 0);
}

Test(mbarrier, a_bulk_prefetch_brings_lines_into_l2)
{
    expect_equal(last_issue(HOPPER "; mask=1 UTMAPF.L2.2D | 128 0x0 0 128 0 3 1 0x300000008000 0 0;" UNTIL_90 UNTIL_90
                                   "R4 = LDG.E R6 @0x8000; R5 = MOV R4",
                            ""),
                 183 + 100);
}

Test(mbarrier, a_multicast_load_reaches_the_other_blocks_a_cluster_latency_later)
{
    const char *script = HOPPER " cluster=2; block;" INIT_1 SYNCS(
        "", 32) "mask=1 UTMALDG.2D.MULTICAST | 32 0x400 1 0x3 32 0 3 1 0x300000000000 0 0;" WAIT_0 "NOP; block;" INIT_1
                "mask=1 R255 = SYNCS.ARRIVE.TRANS64 UR4 R0 @0x1000400 $32;" WAIT_0 "NOP";
    const struct replay *run = replay(script, SUB_CORES);
    expect_equal(run->cycles, 172 + 150 + 1);
    expect_equal(run->total.load_requests, 1);
}

Test(mbarrier, an_address_may_name_another_block_of_the_cluster)
{
    /* The arrival issues at 0, and takes 30 + 150. */
    const struct replay *run =
        replay(HOPPER " cluster=2; block; mask=1 R255 = SYNCS.ARRIVE.TRANS64.RED.A1T0 UR4 R0 @0x1000400 $0;"
                      "block;" INIT_1 WAIT_0 "NOP",
               SUB_CORES);
    expect_equal(run->cycles, 180 + 1);
}

Test(mbarrier, a_replay_region_is_run_once_and_its_wait_stands_for_the_passes_left_out)
{
    const struct replay *run = replay(HOPPER ";" INIT_1 "pc=0 REPLAY_START #0 #0; pc=0x10 " WAIT_0
                                             "mask=0 BRA; pc=0 REPLAY_END #0 #0; warp;" UNTIL_90 ARRIVE,
                                      SUB_CORES);
    expect_text(issue_cycles(run), "0 1 121 | 0 90 91");
}

Test(mbarrier, a_replay_region_may_lack_its_wait_and_its_end)
{
    expect_issues(HOPPER "; REPLAY_START #0 #0; R1 = FADD; EXIT", "", "0 1");
}

#define COPY(address) "LDGSTS.E.BYPASS R1 R2 @" #address ";"

Test(mbarrier, an_arrival_of_copies_waits_for_those_before_it_and_not_for_later_ones)
{
    /* From address 0 a copy takes 100 cycles, and from 0x8000 200. */
    const char *script = HOPPER ";" INIT_32 "%s ARRIVES.LDGSTSBAR.64.ARVCNT UR4 @0x400; %s" WAIT_0 "NOP";
    expect_equal(last_issue(text_of(script, COPY(0), COPY(0x8000)), ""), 1 + 100);
    expect_equal(last_issue(text_of(script, COPY(0x8000), COPY(0)), ""), 1 + 200);
    expect_equal(last_issue(text_of(script, COPY(0x8000) COPY(0), ""), ""), 1 + 200 + 1);
    expect_equal(last_issue(text_of(script, "", COPY(0)), ""), 1 + 30);
}

Test(mbarrier, copies_may_end_a_transaction_in_place_of_arriving)
{
    expect_equal(last_issue(HOPPER ";" INIT_1 COPY(0) SYNCS(
                                ".RED.A0T1", 0) "mask=1 ARRIVES.LDGSTSBAR.64.TRANSCNT UR4 @0x400;" ARRIVE WAIT_0 "NOP",
                            ""),
                 1 + 100);
}

Test(mbarrier, without_register_values_nothing_waits_and_there_is_one_warning)
{
    const struct replay *run = replay(HOPPER "; mask=1 UR63 = SYNCS.EXCH.64 UR4 UR6 @0x400;"
                                             "2x SYNCS.PHASECHK.TRANS64.TRYWAIT UR4 R0 @0x400; NOP",
                                      "");
    expect_text(issue_cycles(run), "0 1 2 3");
    assert_contains(run->warnings, "ALLOW_REG_VAL_TRACING=1");
    cr_expect_eq(strchr(run->warnings, '\n')[1], '\0');
}

Test(mbarrier, markers_are_no_instructions)
{
    const struct replay *run = replay(HOPPER "; NOP; pc=0 REPLAY_START #0 #0; pc=0x10 NOP; pc=0 REPLAY_END #0 #0", "");
    expect_text(issue_cycles(run), "0 1");
    expect_equal(run->total.warp_insts, 2);
    expect_equal(run->instructions.count, 2);
}

Test(mbarrier, a_tile_across_the_edge_is_credited_with_its_transfers_and_the_bytes_outside)
{
    const char *script = HOPPER ";" INIT_1 SYNCS("", 96) "mask=1 UTMALDG.2D | 32 0x400 0 %s 0 0;" WAIT_0 "NOP";
    const char *const tiles[] = {"32 64 3 1 0x300000000000", "96 64 3 3 0x300000000000", "32 64 4 0x300000000000 1"};
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        const struct replay *run = replay(text_of(script, tiles[i]), "");
        expect_text(issue_cycles(run), "0 1 2 3 172");
        expect_text(run->warnings, "");
    }
}

Test(mbarrier, a_remote_store_delivers_each_lanes_width)
{
    const char *script =
        HOPPER " cluster=2; block; mask=0xf %s R2 R4 @0x100040001000800+8;"
               "block;" INIT_1 "mask=1 R255 = SYNCS.ARRIVE.TRANS64 UR4 R0 @0x1000400 $%d;" WAIT_0 "NOP";
    expect_equal(replay(text_of(script, "STAS.64", 32), SUB_CORES)->cycles, 30 + 150 + 1);
    expect_equal(replay(text_of(script, "REDAS.ADD", 16), SUB_CORES)->cycles, 30 + 150 + 1);
    assert_contains(replay(text_of(script, "STAS", 32), SUB_CORES)->warnings, "and 16 bytes");
}

Test(mbarrier, bit_63_starts_it_in_phase_one)
{
    const struct replay *run =
        replay(HOPPER "; mask=1 UR63 = SYNCS.EXCH.64 UR4 UR6 @0x400 $0xfffff800001ffffe;" WAIT_0 WAIT_1
                      "NOP; warp;" UNTIL_90 ARRIVE,
               SUB_CORES);
    expect_text(issue_cycles(run), "0 1 2 121 | 0 90 91");
    expect_text(run->warnings, "");
}

Test(mbarrier, a_wait_that_nothing_signals_is_a_failed_probe)
{
    const struct replay *run = replay(HOPPER ";" INIT_1 WAIT_0 "NOP", "");
    expect_text(issue_cycles(run), "0 1 2");
    assert_contains(run->warnings, "a probe that failed");
}

#define TEST_0 "pc=0x20 SYNCS.PHASECHK.TRANS64 UR4 R0 @0x400 $0;"

Test(mbarrier, a_test_waits_if_it_is_marked_repeated_or_in_a_loop)
{
    const char *const loops[] = {"pc=0 REPLAY_START #0 #0;" TEST_0 "mask=0 BRA; pc=0 REPLAY_END #0 #0;",
                                 TEST_0 "BRA;" TEST_0 "BRA;" TEST_0 "mask=0 BRA;", TEST_0 "mask=0 BRA #0x20;"};
    for (size_t i = 0; i < COUNT_OF(loops); i++)
        expect_issues(text_of(HOPPER ";" INIT_1 "%s warp;" UNTIL_90 ARRIVE, loops[i]), SUB_CORES, "0 1 121 | 0 90 91");
}

Test(mbarrier, a_load_from_another_blocks_shared_memory_takes_the_cluster_latency)
{
    const char *script = HOPPER " cluster=2; block; R4 = LD.E R2 @%s+4; R5 = MOV R4; block; NOP";
    expect_equal(replay(text_of(script, SCRIPT_SHARED_BASE), SUB_CORES)->cycles, 30 + 1);
    expect_equal(replay(text_of(script, "0x7e0004000000"), SUB_CORES)->cycles, 30 + 150 + 1);
}
