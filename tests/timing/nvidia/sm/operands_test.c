/* Dependencies: a trace names only the first register of a wide operand, and no predicate. */
#include "timing/replay.h"

enum { REGISTERS = 16 };

/* The registers N for which the second instruction of "BEFORE<N>AFTER" cannot follow the first at once. */
static const char *registers_that_delay(const char *before, const char *after)
{
    const char *list = "";
    for (int i = 0; i < REGISTERS; i++)
        if (last_issue(text_of("%s%d%s", before, i, after), "") > 1)
            list = text_of("%s%s%d", list, *list ? " " : "", i);
    return list;
}

#define expect_written(instruction, list) expect_text(registers_that_delay(instruction "; R99 = MOV R", ""), list)
#define expect_awaited(instruction, list) expect_text(registers_that_delay("R", " = FADD; " instruction), list)

Test(operands, an_instruction_waits_for_what_it_reads_and_for_what_it_overwrites)
{
    expect_awaited("R1 = FFMA R4 R6 R9", "1 4 6 9");
}

Test(operands, it_waits_for_the_last_of_its_sources)
{
    expect_issues("R1 = FADD; R2 = IADD3; R3 = MOV R1 R2", "", "0 1 10");
}

Test(operands, the_zero_registers_carry_no_dependency)
{
    expect_issues("R255 = FADD; R1 = MOV R255; UR63 = UMOV; R2 = MOV UR63", "", "0 1 2 3");
}

Test(operands, a_load_writes_as_many_registers_as_it_is_wide)
{
    expect_written("R4 = LDS.U16 R0 @0", "4");
    expect_written("R4 = LDS.64 R0 @0", "4 5");
    expect_written("R4 = LDG.E.LTC128B.128 R0 @0", "4 5 6 7");
    expect_written("R4 = LDSM.16.M88.4 R0 @0+16", "4 5 6 7");
}

Test(operands, a_store_reads_a_global_address_as_a_pair_and_all_of_its_data)
{
    expect_awaited("STG.E.128 R2 R8 @0", "2 3 8 9 10 11");
    expect_awaited("STS.64 R2 R8 @0", "2 8 9");
}

Test(operands, double_precision_uses_pairs)
{
    expect_awaited("R0 = DFMA R4 R8 R12", "0 1 4 5 8 9 12 13");
}

Test(operands, a_wide_multiply_has_a_pair_for_its_addend_and_result)
{
    expect_awaited("R0 = IMAD.WIDE R4 R8 R12", "0 1 4 8 12 13");
}

Test(operands, a_conversion_is_wide_on_its_64_bit_side)
{
    expect_awaited("R0 = F2F.F64.F32 R4", "0 1 4");
    expect_awaited("R0 = F2F.F32.F64 R4", "0 4 5");
    expect_awaited("R0 = I2F.S64 R4", "0 4 5");
}

Test(operands, an_mma_uses_fragments_of_its_shape)
{
    /* Of a lane, in halves: A is 16x16/32 = 8 and B is 4. The sums are 4 floats, or 4 halves. */
    expect_awaited("R12 = HMMA.16816.F32 R0 R6 R12", "0 1 2 3 6 7 12 13 14 15");
    expect_awaited("R12 = HMMA.1688.F16 R0 R6 R12", "0 1 6 12 13");
}

Test(operands, a_result_after_a_predicate_is_listed_as_the_first_source)
{
    expect_written("SHFL.IDX R4 R2", "4");
    expect_written("ATOMG.E.ADD R4 R2 R6 @0", "4");
}

Test(operands, a_branch_waits_for_the_latest_compare_and_for_its_predicate_to_arrive)
{
    expect_issues("ISETP.GE.AND R0; BRA", "", "0 10");  /* 4 + 6 */
    expect_issues("DSETP.GT.AND R0; EXIT", "", "0 46"); /* 40 + 6 */
}

Test(operands, the_upper_half_of_a_wide_compare_waits_for_the_lower)
{
    expect_issues("ISETP.GE.U32.AND R0; ISETP.GE.AND.EX R1; BRA", "", "0 4 14");
}

Test(operands, a_select_waits_for_the_latest_compare_and_an_add_does_not)
{
    expect_issues("ISETP.GE.AND R0; R1 = IADD3 R2; R3 = SEL R4 R5", "", "0 1 4");
}
