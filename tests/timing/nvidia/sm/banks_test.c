/* Shared memory takes 30 cycles, and 2 more for each further pass. */
#include "timing/replay.h"

#define expect_passes(access, passes, conflicts)                         \
    do {                                                                 \
        const struct replay *run = replay(access "; R9 = MOV R4", "");   \
        expect_equal(run->total.shared_passes, passes);                  \
        expect_equal(run->total.shared_bank_conflicts, conflicts);       \
        expect_equal(run->issues.items[1].cycle, 30 + 2 * ((passes)-1)); \
    } while (0)

Test(banks, lanes_in_different_banks_take_one_pass)
{
    expect_passes("R4 = LDS R0 @0+4", 1, 0);
    expect_passes("R4 = LDS R0 @0+132", 1, 0);
}

Test(banks, different_words_of_one_bank_take_a_pass_each)
{
    expect_passes("R4 = LDS R0 @0+8", 2, 1);
    expect_passes("R4 = LDS R0 @0+128", 32, 31);
}

Test(banks, lanes_that_read_one_word_share_a_pass)
{
    expect_passes("R4 = LDS R0 @64", 1, 0);
    expect_passes("R4 = LDS.U8 R0 @0+1", 1, 0);
    expect_passes("R4 = LDS R0 @0,128", 2, 1);
}

Test(banks, inactive_lanes_cause_no_conflict)
{
    expect_passes("mask=0x111 R4 = LDS R0 @0+128", 3, 2);
}

Test(banks, wide_accesses_go_by_half_and_quarter_warps)
{
    expect_passes("R4 = LDS.64 R0 @0+8", 2, 0);
    expect_passes("R4 = LDS.128 R0 @0+16", 4, 0);
    expect_passes("R4 = LDS.64 R0 @0+16", 4, 2);
}

Test(banks, a_wide_access_whose_neighbours_read_the_same_takes_half_the_passes)
{
    expect_passes("R4 = LDS.64 R0 @0,0+8", 1, 0);
    expect_passes("R4 = LDS.128 R0 @0", 2, 0);
}

Test(banks, ldsm_takes_a_pass_for_each_matrix_of_eight_rows)
{
    expect_passes("R4 = LDSM.16.M88.4 R0 @0+16", 4, 0);
    expect_passes("R4 = LDSM.16.M88.2 R0 @0+16", 2, 0);
    expect_passes("R4 = LDSM.16.M88 R0 @0+128", 8, 7);
}

Test(banks, passes_hold_the_pipeline_against_the_next_access)
{
    expect_issues("STS R0 R1 @0+128; R4 = LDS R0 @0+4; R5 = MOV R4", "", "0 1 62"); /* 32 + 30 */
}

Test(banks, a_shared_atomic_reads_and_writes_for_each_lane_on_a_word)
{
    expect_issues("R4 = ATOMS.ADD R0 R1 @0+4; R5 = MOV R4", "", "0 32");        /* 2 passes */
    expect_issues("mask=0xf R4 = ATOMS.ADD R0 R1 @0; R5 = MOV R4", "", "0 44"); /* 8 passes */
}

Test(banks, the_model_gives_their_number)
{
    expect_issues("R4 = LDS R0 @0+4; R5 = MOV R4", "shared.banks=8", "0 36"); /* 4 passes */
}
