/* A trip to L2 takes 100 cycles, so a waiting warp goes on 150 after the write that it waits for. */
#include "timing/replay.h"

#define SMS "gpu.sms=4"
#define WARM "copy 0 4096;"
#define WORK_900 "91x pc=0x1000 R1 = FADD R1;"
#define READ(address) "pc=0x100 mask=1 R8 = LDG.E.STRONG.GPU R2 @" #address "; mask=1 ISETP.NE R8;"
#define POLL(address) READ(address) "mask=1 BRA;"
#define WRITE(address) "pc=0x200 mask=1 STG.E.STRONG.GPU R2 R4 @" #address ";"
#define ADD(address) "pc=0x300 mask=1 RED.E.ADD.STRONG.GPU R2 R4 @" #address ";"

static const char *times(int count, const char *script)
{
    const size_t length = strlen(script);
    char *text = (char *)text_of("%*s", count * (int)length, "");
    for (int i = 0; i < count; i++)
        memcpy(text + i * length, script, length + 1);
    return text;
}

static uint64_t cycles_without_caveat(const char *script)
{
    const struct replay *run = replay(script, SMS);
    expect_text(run->warnings, "");
    return run->cycles;
}

static void expect_between(uint64_t cycles, uint64_t least, uint64_t most)
{
    cr_expect(cycles >= least && cycles <= most, "%llu cycles", (unsigned long long)cycles);
}

Test(polling, a_loop_ends_with_the_write_however_often_it_ran)
{
    for (int passes = 2; passes < 3000; passes *= 10) {
        const struct replay *run =
            replay(text_of(WARM "block; %s block;" WORK_900 WRITE(0), times(passes, POLL(0))), SMS);
        cr_expect_eq(run->issues.items[1].cycle, 901 + 150);
        expect_equal(run->issues.count, 3);
        expect_equal(run->total.warp_insts, 3 * passes + 92);
        expect_equal(run->total.skipped_insts, 3 * passes - 3);
    }
}

Test(polling, a_flag_that_is_already_written_costs_one_trip)
{
    expect_equal(last_issue(WARM "block;" WORK_900 POLL(0) POLL(0) "block;" WRITE(0), SMS),
                 last_issue(WARM "block;" WORK_900 POLL(0), SMS));
}

Test(polling, one_pass_waits_if_its_branch_leads_back_to_the_read)
{
    expect_between(
        cycles_without_caveat(WARM "block;" READ(0) "mask=0 BRA #0x100;" WORK_900 "block;" WORK_900 WRITE(0)), 1950,
        2000);
}

Test(polling, one_pass_that_may_be_no_wait_has_a_caveat_that_names_the_blocks)
{
    const struct replay *run = replay(WARM "block;" POLL(0) "block;" WORK_900 WRITE(0), SMS);
    cr_expect_lt(last_issue(WARM "block;" POLL(0) "block;" WORK_900 WRITE(0), SMS), 150);
    assert_contains(run->warnings, "block (0,0,0) branches on an address that block (1,0,0) writes");
}

Test(polling, a_grid_barrier_holds_every_round_for_its_slowest_block)
{
    const char *sync = text_of(ADD(0) "%s", times(50, POLL(0)));
    expect_between(
        cycles_without_caveat(text_of(WARM "block;" WORK_900 "%s %s" WORK_900 "block; %s" WORK_900 "%s block; %s %s",
                                      sync, sync, sync, sync, ADD(0) POLL(0), ADD(0) POLL(0))),
        2700 + 2 * 100, 2700 + 2 * 170);
}

#define ARRIVE "pc=0x400 MEMBAR.CTA; mask=1 ATOMG.E.ADD.STRONG.GPU R6 R2 R4 @0x80; mask=1 ISETP.NE R6; mask=1 BRA;"

Test(polling, the_block_that_arrived_last_under_the_tracer_waits_too)
{
    expect_between(
        cycles_without_caveat(WARM "block;" ARRIVE WRITE(0) WORK_900 "block;" WORK_900 ARRIVE POLL(0) POLL(0)), 1950,
        2050);
}

Test(polling, a_look_back_waits_for_the_first_write_of_each_lanes_block)
{
    const char *look = "pc=0x100 mask=3 R8 = LDG.E.64.STRONG.GPU R2 @0+8; ISETP.NE R9; VOTE.ANY; BRA;";
    const char *script =
        text_of(WARM "block; %s %s block;" WRITE(0) WORK_900 WORK_900 WRITE(0) "block;" WORK_900 WRITE(8), look, look);
    expect_equal(replay(script, SMS)->issues.items[1].cycle, 901 + 150);
}

Test(polling, a_look_back_is_known_by_its_form_though_it_never_had_to_spin)
{
    const char *script = WARM "block;" WRITE(16) "mask=3 R8 = LDG.E.64.STRONG.GPU R2 @0+8; ISETP.NE R8; VOTE.ANY; BRA;"
                                                 "block;" WRITE(0) "block;" WORK_900 WRITE(8);
    const struct replay *run = replay(script, SMS);
    expect_equal(run->issues.items[2].cycle, 901 + 150);
    expect_text(run->warnings, "");
}

Test(polling, a_watcher_of_a_count_waits_for_all_that_is_added)
{
    const char *script = WARM "block;" POLL(0) POLL(0) "2x block;" ADD(0) WORK_900 ADD(0);
    expect_equal(replay(script, SMS)->issues.items[1].cycle, 902 + 150);
}

Test(polling, blocks_that_wait_and_then_write_take_turns)
{
    expect_between(cycles_without_caveat(WARM "3x block;" POLL(0) POLL(0) WORK_900 WRITE(0)), 2700 + 400, 2700 + 600);
}

#define TRY "pc=0x500 mask=1 ATOMG.E.CAS.STRONG.GPU R6 R2 R4 R5 @0; mask=1 ISETP.NE R6; mask=1 BRA;"

Test(polling, a_lock_goes_to_whoever_comes_first)
{
    expect_between(cycles_without_caveat(text_of(
                       WARM "block;" WORK_900 TRY WORK_900 WRITE(0) "block; %s" WORK_900 WRITE(0), times(100, TRY))),
                   1800 + 250, 1800 + 450);
}

Test(polling, every_warp_leaves_out_the_same_passes_of_a_loop_with_a_barrier)
{
    const char *script = WARM "block; warp; %s warp; %s block;" WORK_900 WRITE(0);
    const uint64_t few =
        cycles_without_caveat(text_of(script, times(3, READ(0) "BAR.RED; BRA;"), times(3, "BAR.RED; BRA;")));
    expect_between(few, 1050, 1250);
    expect_equal(cycles_without_caveat(text_of(script, times(90, READ(0) "BAR.RED; BRA;"), times(90, "BAR.RED; BRA;"))),
                 few);
}

Test(polling, loops_that_count_work_or_retry_are_replayed_whole)
{
    const char *const passes[] = {"pc=0x100 R8 = LDG.E.STRONG.GPU R2 @0; R9 = IADD3 R9 R8; ISETP.NE R7; BRA #0x100;",
                                  POLL(0) "R1 = FFMA R1;", POLL(0) "R1 = LDG.E R4 @0x100;"};
    for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
        expect_equal(replay(text_of(WARM "block; %s block;" WRITE(0), times(9, passes[i])), SMS)->total.skipped_insts,
                     0);
    const struct replay *run = replay(text_of(WARM "2x block; %s", times(9, TRY)), SMS);
    expect_equal(run->total.skipped_insts, 0);
    expect_text(run->warnings, "");
}

Test(polling, a_flag_that_no_block_writes_has_a_caveat)
{
    const struct replay *run = replay(WARM POLL(0) POLL(0), SMS);
    expect_equal(run->total.skipped_insts, 0);
    assert_contains(run->warnings, "no block beside it writes");
}

Test(polling, a_barrier_of_more_blocks_than_fit_goes_on_with_a_caveat)
{
    const struct replay *run = replay(WARM "9x block;" ADD(0) POLL(0) POLL(0), SMS " sm.blocks=1");
    expect_equal(run->total.blocks, 9);
    assert_contains(run->warnings, "may hold too few of the kernel's blocks");
}

Test(polling, threads_change_nothing)
{
    const char *round = text_of("40x R1 = FADD; " ADD(0) "%s", times(5, POLL(0)));
    const char *script = text_of(WARM "8x block; 4x warp; %s", times(6, round));
    const uint64_t alone = REPLAY_WITH(script, SMS, .threads = 1)->cycles;
    expect_equal(REPLAY_WITH(script, SMS, .threads = 3)->cycles, alone);
}

Test(polling, each_block_has_its_own_shared_memory)
{
    const char *script = "2x block; warp; %s %s warp;" WORK_900 "ST.E.STRONG.SYS R2 R4 @" SCRIPT_SHARED_BASE;
    const char *pass = "pc=0x100 R8 = LD.E.STRONG.SYS R2 @" SCRIPT_SHARED_BASE "; ISETP.NE R8; BRA;";
    expect_equal(replay(text_of(script, pass, pass), SMS)->total.skipped_insts, 0);
}
