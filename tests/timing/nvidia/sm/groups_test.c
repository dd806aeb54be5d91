/* Asynchronous copies. One from address 0 takes 100 cycles, from L2, and any other 200. */
#include "timing/replay.h"

#define AMPERE "copy 0 128; kernel architecture=80;"
#define COPY(address) "LDGSTS.E R1 R2 @" #address ";"

Test(groups, a_copy_holds_its_warp_only_when_its_group_is_waited_for)
{
    expect_issues(AMPERE COPY(0x1000) "LDGDEPBAR; R1 = MOV; DEPBAR.LE #0; NOP", "", "0 1 2 3 200");
}

Test(groups, a_group_is_done_when_all_of_its_copies_are)
{
    expect_issues(AMPERE COPY(0x1000) COPY(0) "LDGDEPBAR; DEPBAR.LE #0; NOP", "",
                  "0 1 2 3 201"); /* they leave L1 in order */
}

Test(groups, a_wait_leaves_the_newest_groups_pending)
{
    expect_issues(AMPERE COPY(0) "LDGDEPBAR;" COPY(0x1000) "LDGDEPBAR; DEPBAR.LE #1; DEPBAR.LE #0; NOP", "",
                  "0 1 2 3 4 100 202");
}

Test(groups, an_empty_group_counts_as_one)
{
    expect_issues(AMPERE COPY(0) "2x LDGDEPBAR; DEPBAR.LE #1; NOP", "", "0 1 2 3 100");
}

Test(groups, copies_that_are_in_no_group_yet_are_not_waited_for)
{
    expect_issues(AMPERE COPY(0) "DEPBAR.LE #0; NOP", "", "0 1 2");
}

Test(groups, a_copy_may_hit_in_l1_unless_it_bypasses_it)
{
    const char *script = AMPERE "R2 = LDG.E R4 @0; %s R1 R2 @0; LDGDEPBAR; DEPBAR.LE #0; NOP";
    expect_equal(last_issue(text_of(script, "LDGSTS.E"), ""), 100 + 20);
    expect_equal(last_issue(text_of(script, "LDGSTS.E.BYPASS"), ""), 100 + 100);
}

Test(groups, a_long_pipeline_keeps_its_groups_apart)
{
    /* Two copies are in flight at a time. */
    const char *script = AMPERE;
    for (int i = 0; i < 40; i++)
        script = text_of("%s LDGSTS.E.BYPASS R1 R2 @0; LDGDEPBAR; DEPBAR.LE #1;", script);
    /* Copy 2 issues at 100, when copy 0 is done; copy 38 at 1900, and it is done at 2000. */
    expect_equal(last_issue(text_of("%s NOP", script), ""), 2000);
}

Test(groups, a_bulk_store_is_waited_for_in_the_same_way)
{
    /* 70 in the TMA unit, a second line a cycle later, and 100 to L2 and back. */
    const struct replay *run = replay("kernel architecture=90; mask=1 UTMASTG.2D | 32 0x0 0 64 0 3 2 0x1000 0x2000 0 0;"
                                      "UTMACMDFLUSH; DEPBAR.LE #0; NOP",
                                      "");
    expect_text(issue_cycles(run), "0 1 2 171");
    expect_equal(run->total.l2_write_misses, 2);
}
