#include "timing/replay.h"

Test(tally, issues_are_counted_by_their_active_lanes)
{
    const union counters *total = &replay("mask=0 NOP; mask=0xf NOP; mask=0x1f NOP; 2x NOP", "")->total;
    expect_equal(total->warp_insts, 5);
    expect_equal(total->thread_insts, 4 + 5 + 64);
    cr_expect(total->issue_lanes_0 == 1 && total->issue_lanes_1_4 == 1 && total->issue_lanes_5_8 == 1 &&
              total->issue_lanes_29_32 == 2);
}

Test(tally, work_is_counted_by_unit_and_a_multiply_add_is_two_operations)
{
    const union counters *total =
        &replay("R1 = FFMA; mask=0xff R2 = FADD; R4 = DFMA; R6 = HFMA2; R7 = IMAD; R8 = HMMA.16816.F32", "")->total;
    cr_expect(total->fp_mul_lanes == 64 && total->fp_lanes == 8 && total->dp_mul_lanes == 32 &&
              total->int_mul_lanes == 32);
    expect_equal(total->fp32_flops, 2 * 32 + 8);
    expect_equal(total->fp64_flops, 2 * 32);
    expect_equal(total->fp16_flops, 4 * 32);
    expect_equal(total->tensor_flops, 2 * 16 * 8 * 16);
}

Test(tally, each_distinct_register_is_read_once_for_a_whole_warp)
{
    const union counters *total = &replay("mask=1 R1 = FFMA R2 R2 R3", "")->total;
    expect_equal(total->register_reads, 2 * 32);
    expect_equal(total->register_writes, 32);
}

Test(tally, traffic_belongs_to_the_instruction_that_caused_it)
{
    const struct replay *run = replay("R1 = LDG.E R2 @0+4; R4 = LDG.E R2 @0x1000; STS R2 R3 @0+8", "");
    expect_equal(run->instructions.items[0].counters.dram_reads, 4);
    expect_equal(run->instructions.items[1].counters.dram_reads, 1);
    expect_equal(run->instructions.items[2].counters.shared_bank_conflicts, 1);
}

Test(tally, a_write_back_belongs_to_the_store_and_not_to_the_load_that_evicts_it)
{
    const struct replay *run = replay("STG.E R2 R4 @0x8000+4; R1 = LDG.E R2 @0+128", "l2.size_kib=1 l2.ways=8");
    expect_equal(run->instructions.items[0].counters.dram_writes, 4);
    expect_equal(run->instructions.items[1].counters.dram_writes, 0);
}

Test(tally, launches_of_one_code_share_a_profile)
{
    const struct replay *run = replay("kernel a; NOP; kernel b; NOP; kernel a; NOP", "");
    cr_assert_eq(run->instructions.count, 2);
    expect_equal(run->instructions.items[0].counters.warp_insts, 2);
    expect_equal(run->kernels.items[2].start.code_id, run->kernels.items[0].start.code_id);
}
