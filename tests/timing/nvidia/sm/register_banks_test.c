/* Even registers are in one bank and odd ones in the other. An FFMA takes 10 cycles. */
#include "timing/replay.h"

#define ONE_PORT "sm.register_bank_ports=1"

Test(register_banks, operands_beyond_the_ports_of_a_bank_delay_the_result_and_the_pipe)
{
    const char *three_even = "R1 = FFMA R2 R4 R6; R3 = FADD; R5 = MOV R1";
    expect_issues(three_even, ONE_PORT, "0 3 12");
    expect_issues(three_even, "sm.register_bank_ports=2", "0 2 11");
}

Test(register_banks, different_banks_are_read_at_once)
{
    expect_issues("R1 = FFMA R2 R4 R7; R5 = MOV R1", "sm.register_bank_ports=2", "0 10");
    expect_issues("R1 = FFMA R2 R4 R6; R5 = MOV R1", ONE_PORT " sm.register_banks=8", "0 10");
}

Test(register_banks, a_repeated_register_is_read_once_and_the_zero_register_never)
{
    expect_issues("R1 = FFMA R3 R3 R255; R5 = MOV R1", ONE_PORT, "0 10");
}

Test(register_banks, an_operand_that_the_last_instruction_read_in_the_same_position_is_reused)
{
    const char *script = "R1 = FFMA R2 R4 R6; R3 = FFMA R2 R4 R8; R5 = FADD";
    expect_issues(script, ONE_PORT, "0 3 4");
    expect_issues(script, ONE_PORT " sm.register_reuse=false", "0 3 6");
    expect_issues("R1 = FFMA R2 R4 R6; R3 = FFMA R4 R2 R8; R5 = FADD", ONE_PORT, "0 3 6");
}

Test(register_banks, one_warp_cannot_reuse_the_operands_of_another)
{
    expect_issues("3x warp; R1 = FFMA R2 R4 R6", ONE_PORT, "0 | 3 | 6");
}

Test(register_banks, a_run_of_ffmas_goes_as_fast_as_its_operands_can_be_read)
{
    const char *settings = "sm.register_reads_per_cycle=2";
    expect_issues(
        "R1 = FFMA R10 R11 R12; R2 = FFMA R13 R14 R15; R3 = FFMA R10 R11 R12; R4 = FFMA R13 R14 R15; R5 = FADD",
        settings, "0 1 3 4 6");
    /* One operand of each comes from the reuse cache. */
    expect_issues(
        "R1 = FFMA R10 R11 R12; R2 = FFMA R10 R14 R15; R3 = FFMA R10 R11 R12; R4 = FFMA R10 R14 R15; R5 = FADD",
        settings, "0 1 2 3 4");
}
