/* On the round GPU a texture fetch takes 90 cycles, of which L1 takes 20. L2 answers in 100, and DRAM in 200. */
#include "timing/replay.h"

#define USE "R5 = MOV R4;"

Test(texture, a_fetch_with_addresses_reads_through_l1)
{
    const struct replay *run = replay("2x R4 = TEX.LL R0 @0x1000+4;" USE, "");
    expect_equal(run->total.dram_reads, 4);
    expect_equal(run->total.l1_read_hits, 4);
    expect_equal(run->total.texture_lanes, 64);
    expect_text(run->warnings, "");
}

Test(texture, a_hit_takes_the_texture_latency_and_a_miss_the_trip_more)
{
    expect_issues("R4 = TLD R0 @0x1000;" USE "R4 = TLD R0 @0x1000;" USE, "l1.latency_cycles=20", "0 270 271 361");
}

Test(texture, the_trace_gives_the_size_of_a_texel)
{
    expect_equal(replay("R4 = TLD R0 | 16 1 0x1000 16", "")->total.dram_reads, 16);
}

Test(texture, it_is_cached_where_global_loads_are_not)
{
    expect_equal(replay("2x R4 = TEX R0 @0x1000", "l1.caches_global_loads=false")->total.l1_read_hits, 1);
}

Test(texture, surfaces_are_read_written_and_changed)
{
    const struct replay *run = replay("R4 = SULD.D.BA.2D R0 @0x1000+4; SUST.D.BA.2D R0 R4 @0x2000+4;"
                                      "SURED.D.ADD R0 R4 @0x3000+4; R4 = SUATOM.D.ADD R0 R4 @0x4000+4",
                                      "");
    expect_equal(run->total.dram_reads, 3 * 4);
    expect_equal(run->total.store_insts, 1);
    expect_equal(run->total.atomic_insts, 2);
}

Test(texture, the_result_may_follow_a_zero_register)
{
    expect_issues("R255 = TEX.SCR.LL R4 R0;" USE, "", "0 90");
}

Test(texture, an_access_without_addresses_has_a_caveat_and_a_query_none)
{
    assert_contains(replay("SUST.D.BA.2D R0 R4", "")->warnings, "no addresses for its texture and surface accesses");
    expect_text(replay("R4 = TXQ R0", "")->warnings, "");
}
