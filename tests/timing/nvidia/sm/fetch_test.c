/* A line of code holds 8 instructions, and takes 100 cycles to come. */
#include "timing/replay.h"

#define REAL "icache.perfect=false"

Test(fetch, each_new_line_is_a_miss_without_prefetch)
{
    const struct replay *run = replay("9x NOP", REAL);
    expect_text(issue_cycles(run), "100 101 102 103 104 105 106 107 208");
    expect_equal(run->total.icache_misses, 2);
    expect_equal(run->total.stall_fetch, 200);
}

Test(fetch, the_stream_buffer_asks_for_the_next_lines_when_one_is_demanded)
{
    /* Line 1 is asked for with line 0. One ahead, line 2 is asked for when line 1 is wanted, at 108. */
    expect_equal(last_issue("16x NOP", REAL " icache.prefetch_lines=1"), 115);
    expect_equal(last_issue("17x NOP", REAL " icache.prefetch_lines=1"), 208);
    expect_equal(last_issue("17x NOP", REAL " icache.prefetch_lines=2"), 116);
}

Test(fetch, a_jump_beyond_the_stream_buffer_pays_in_full)
{
    expect_issues("BRA; pc=0x100 NOP", REAL " icache.prefetch_lines=2", "100 101");
    expect_issues("BRA; pc=0x180 NOP", REAL " icache.prefetch_lines=2", "100 201");
}

Test(fetch, the_warps_of_an_sm_share_a_miss)
{
    const struct replay *run = replay("2x warp; NOP", REAL " sm.schedulers=2");
    expect_text(issue_cycles(run), "100 | 100");
    expect_equal(run->total.icache_misses, 1);
}

Test(fetch, a_loop_that_is_larger_than_the_cache_misses_again)
{
    const char *script = "BRA; pc=0x400 BRA; pc=0 BRA";
    expect_issues(script, REAL " icache.size_kib=2", "100 201 202");
    expect_issues(script, REAL " icache.size_kib=1", "100 201 302");
}

Test(fetch, code_stays_cached_for_its_next_launch)
{
    expect_issues("2x kernel a; NOP; kernel b; NOP", REAL, "100 101 202");
}
