#include "timing/replay.h"

#define expect_footprint(access, lines, sectors)       \
    do {                                               \
        const struct replay *run = replay(access, ""); \
        expect_equal(run->total.load_requests, lines); \
        expect_equal(run->total.l1_sectors, sectors);  \
    } while (0)

Test(coalescer, consecutive_words_make_one_request_for_a_line)
{
    expect_footprint("R4 = LDG.E R0 @0x1000+4", 1, 4);
    expect_footprint("R4 = LDG.E R0 @0x107c+-4", 1, 4);
}

Test(coalescer, only_the_sectors_that_active_lanes_touch_are_asked_for)
{
    expect_footprint("R4 = LDG.E R0 @0x1000", 1, 1);
    expect_footprint("mask=0xffff R4 = LDG.E R0 @0x1000+4", 1, 2);
    expect_footprint("R4 = LDG.E R0 @0x1000,0x9040,0x1060", 2, 3);
}

Test(coalescer, a_misaligned_warp_spills_into_the_next_line)
{
    expect_footprint("R4 = LDG.E R0 @0x1004+4", 2, 5);
}

Test(coalescer, one_pattern_is_coalesced_anew_at_another_alignment)
{
    expect_footprint("R4 = LDG.E R0 @0x1000+4; pc=0 R4 = LDG.E R0 @0x2040+4; pc=0 R4 = LDG.E R0 @0x3000+4", 4, 12);
}

Test(coalescer, the_width_comes_from_the_opcode)
{
    expect_footprint("R4 = LDG.E.S8 R0 @0x1000+1", 1, 1);
    expect_footprint("R4 = LDG.E.128 R0 @0x1000+16", 4, 16);
}

Test(coalescer, a_stride_of_a_line_makes_a_request_for_each_lane)
{
    expect_footprint("R4 = LDG.E R0 @0x1000+128", 32, 32);
}

Test(coalescer, l1_takes_a_pass_for_each_few_lines_or_for_each_word_of_a_bank)
{
    /* The store fills L1, and has left by the time of the load, at 91. A hit is 20 cycles, and 2 a further pass. */
    const char *script = "mask=0xff STG.E.256 R0 R8 @0+%d; R0 = TEX; mask=0xff R4 = LDG.E R0 @0+%d; R5 = MOV R4";
    expect_equal(last_issue(text_of(script, 160, 160), ""), 91 + 22);                    /* 8 lines, 4 a pass */
    expect_equal(last_issue(text_of(script, 160, 160), "l1.tags_per_cycle=2"), 91 + 26); /* or 2 */
    expect_equal(last_issue(text_of(script, 128, 128), ""), 91 + 34);                    /* 8 words of one bank */
}
