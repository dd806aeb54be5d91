#include "timing/replay.h"

Test(stalls, a_lost_slot_goes_to_the_unit_whose_result_is_awaited)
{
    const union counters *total = &replay("R0 = IADD3; R0 = FADD; R0 = DADD; R0 = MUFU.SIN; R0 = LDS @0;"
                                          "R0 = HMMA.1688.F16; R0 = MOV",
                                          "")
                                       ->total;
    expect_equal(total->stall_int, 4 - 1);
    expect_equal(total->stall_fp, 10 - 1);
    expect_equal(total->stall_fp64, 40 - 1);
    expect_equal(total->stall_sfu, 18 - 1);
    expect_equal(total->stall_shared, 30 - 1);
    expect_equal(total->stall_tensor, 18 - 1);
    expect_equal(total->stall_idle, 0);
}

Test(stalls, a_wait_is_for_the_result_first_and_then_for_the_pipe)
{
    /* The second FADD has its operand at 1 + 4, and its pipe at 8. */
    const struct replay *run = replay("R1 = FADD; R2 = IADD3; R3 = FADD R2", "fp32.lanes=4");
    expect_equal(run->total.stall_int, 3);
    expect_equal(run->total.stall_pipe, 3);
    expect_equal(run->instructions.items[2].counters.stall_int, 3);
    expect_equal(run->instructions.items[2].counters.stall_pipe, 3);
}

Test(stalls, a_scheduler_blames_the_wait_that_ends_first_and_the_profile_counts_every_warps)
{
    /* One warp waits from 1 to 40 and the other from 2 to 11. */
    const struct replay *run = replay("warp; R2 = DADD; R4 = MOV R2; warp; R2 = FADD; R5 = MOV R2", "");
    expect_equal(run->total.stall_fp, 9);
    expect_equal(run->total.stall_fp64, 28);
    expect_equal(run->instructions.items[1].counters.stall_fp64, 39);
    expect_equal(run->instructions.items[2].counters.not_selected_cycles, 1);
}

Test(stalls, schedulers_and_sms_with_no_warp_are_idle_as_all_are_during_a_launch)
{
    expect_equal(replay("10x NOP", "gpu.sms=2 sm.schedulers=2 launch.latency_cycles=100")->total.stall_idle,
                 110 * 4 - 10);
}

Test(stalls, the_time_before_a_block_starts_is_idle_even_if_its_first_fetch_misses)
{
    const struct replay *run =
        replay("block; NOP; block; pc=0x1000 NOP",
               "icache.perfect=false sm.blocks=1 launch.latency_cycles=30 clock.sample_cycles=50");
    expect_equal(run->total.stall_fetch, 2 * 100);
    expect_equal(run->total.stall_idle, 30 + 100);
}

Test(stalls, a_wait_is_cut_at_the_edges_of_samples)
{
    const struct replay *run = replay("R1 = LDG.E R2 @0; R3 = MOV R1", "clock.sample_cycles=80");
    cr_assert_eq(run->samples.count, 3);
    expect_equal(run->samples.items[0].total.stall_dram, 79);
    expect_equal(run->samples.items[1].total.stall_dram, 80);
    expect_equal(run->samples.items[2].total.stall_dram, 40);
}

Test(stalls, a_warp_at_a_barrier_waits_for_the_barrier_once_its_load_has_come)
{
    const struct replay *run = replay("warp; R1 = LDG.E R2 @0; BAR.SYNC; R1 = MOV; warp; R1 = TEX; R1 = MOV",
                                      "sm.schedulers=2 texture.latency_cycles=2000");
    expect_equal(run->samples.items[1].total.stall_barrier, 500);
}

Test(stalls, the_profile_names_the_instruction_that_was_waited_for)
{
    const struct replay *run = replay("R1 = LDG.E R2 @0; R4 = FADD; R5 = MOV R4; R6 = FADD R1 R5", "");
    cr_assert_eq(run->waits.count, 2);
    const struct wait_record *waits = run->waits.items;
    cr_expect(waits[0].index == 2 && waits[0].waited_index == 1 && waits[0].cycles == 9);
    cr_expect(waits[1].index == 3 && waits[1].waited_index == 0 && waits[1].cycles == 200 - 12);
}

Test(stalls, one_instruction_may_wait_for_many_others)
{
    const char *script = "";
    for (int i = 0; i < 20; i++)
        script = text_of("%s pc=%d R1 = FADD; pc=0 R255 = MOV R1;", script, 16 + 16 * (i % 10));
    const struct replay *run = replay(script, "");
    cr_assert_eq(run->waits.count, 10);
    for (size_t i = 0; i < 10; i++)
        expect_equal(run->waits.items[i].cycles, 2 * 9);
    expect_equal(run->instructions.items[1].counters.stall_fp, 20 * 9);
}

Test(stalls, the_issue_log_gives_each_wait_and_its_main_cause)
{
    const struct replay *run = replay("NOP; R1 = FADD; mask=0xf R2 = MOV R1", "");
    cr_assert_eq(run->issues.count, 3);
    expect_equal(run->issues.items[1].stall_cause, COUNTER_NONE);
    const struct issue_record *last = &run->issues.items[2];
    cr_expect(last->cycle == 11 && last->pc == 0x20 && last->mask == 0xf && last->kernel_id == 1);
    cr_expect(last->stall_cycles == 9 && last->stall_cause == COUNTER_stall_fp);
    expect_text(last->opcode, "MOV");
}

Test(stalls, the_issue_log_is_of_one_sm_over_a_range_of_cycles)
{
    const struct replay *run = REPLAY_WITH("block; 400x NOP; block; 40x R1 = FADD", "gpu.sms=2", .log_sm = 1,
                                           .log_from_cycle = 150, .log_until_cycle = 190);
    expect_text(issue_cycles(run), "150 160 170 180");
}
