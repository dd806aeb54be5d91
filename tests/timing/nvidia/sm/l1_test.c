#include "timing/replay.h"

/* Each of these waits for the one before. */
#define LOAD(address) "R1 = LDG.E R2 @" #address ";"
#define USE "R4 = MOV R1;"

Test(l1, a_load_takes_the_latency_of_the_level_that_serves_it)
{
    /* DRAM, 200; L1, 20; L2, where the copy lies, 100. */
    const struct replay *run = replay("copy 0x2000 128;" LOAD(0x1000) LOAD(0x1000) LOAD(0x2000) USE, "");
    expect_text(issue_cycles(run), "0 200 220 320");
    expect_equal(run->total.stall_dram, 199);
    expect_equal(run->total.stall_l1, 19);
    expect_equal(run->total.stall_l2, 99);
}

Test(l1, a_miss_fetches_only_its_sectors)
{
    expect_issues(LOAD(0x1000) LOAD(0x1020) LOAD(0x1004) USE, "", "0 200 400 420");
}

Test(l1, a_load_ends_with_the_last_of_its_lines)
{
    /* Its line in DRAM is the second to leave the port. */
    expect_issues("copy 0 128; R1 = LDG.E R2 @0,0x1004;" USE, "", "0 201");
}

Test(l1, a_read_of_a_sector_on_its_way_waits_for_the_same_fill)
{
    const struct replay *run = replay("R5 = LDG.E R6 @0x1000;" LOAD(0x1004) USE, "");
    expect_text(issue_cycles(run), "0 1 201");
    expect_equal(run->total.l1_read_merges, 1);
    expect_equal(run->total.load_requests, 1);
}

Test(l1, a_read_just_before_the_fill_merges_too)
{
    /* The fill reaches L1 at 180, in the same window as the second load. */
    const struct replay *run =
        replay("R5 = LDG.E R6 @0x1000; R2 = TEX;" LOAD(0x1000) USE, "texture.latency_cycles=174");
    expect_text(issue_cycles(run), "0 1 175 201");
    expect_equal(run->total.l1_read_merges, 1);
}

Test(l1, a_hit_may_pass_an_earlier_miss)
{
    expect_issues("warp;" LOAD(0) LOAD(0) USE "warp; R2 = TEX;" LOAD(0x1000),
                  "texture.latency_cycles=189 l1.hits_pass_misses=true", "0 200 220 | 1 190");
}

Test(l1, a_read_of_a_sector_on_its_way_passes_nothing)
{
    expect_issues("R5 = LDG.E R6 @0x1000;" LOAD(0x1004) USE, "l1.hits_pass_misses=true", "0 1 201");
}

Test(l1, a_hit_waits_for_an_earlier_miss_of_any_warp)
{
    /* The second warp's miss, issued at 190, ends at 390. The first warp's hit follows it with one pass. */
    expect_equal(last_issue("warp;" LOAD(0) LOAD(0) USE "warp; R2 = TEX;" LOAD(0x1000), "texture.latency_cycles=189"),
                 391);
}

Test(l1, stores_that_fill_a_sector_between_them_need_no_read)
{
    const struct replay *run =
        replay("mask=1 STG.E.128 R2 R4 @0; mask=1 STG.E.128 R2 R4 @16; R1 = LDG.E.CG R2 @0;" USE, "");
    expect_equal(run->total.dram_reads, 0);
}

Test(l1, a_miss_waits_for_a_free_register)
{
    /* The first answer frees its register when it reaches L1, at 180; the third load, sent at 2, would end at 202. */
    const struct replay *run = replay("R5 = LDG.E R2 @0; R6 = LDG.E R2 @0x80;" LOAD(0x100) USE, "l1.miss_registers=2");
    expect_text(issue_cycles(run), "0 1 2 380");
    expect_equal(run->total.l1_miss_register_stalls, 178);
}

Test(l1, a_store_holds_a_register_until_it_is_acknowledged)
{
    expect_issues("STG.E R2 R6 @0;" LOAD(0x100) USE, "l1.miss_registers=1", "0 1 280"); /* 80 + 200 */
}

Test(l1, a_miss_without_a_register_holds_up_the_hits_behind_it)
{
    /* The miss of cycle 202 leaves at 200 + 180 + 1, and the hit leaves L1 a cycle after its answer. */
    expect_equal(
        last_issue(LOAD(0) USE "R5 = LDG.E R2 @0x80; R6 = LDG.E R2 @0x100;" LOAD(0) USE, "l1.miss_registers=1"),
        381 + 200 + 1);
}

#define ONE_SET "shared.carveouts_kib=0 l1.size_kib=1 l1.ways=8"

Test(l1, the_policy_chooses_which_line_a_miss_evicts)
{
    /* Eight lines fill the one set. Line 0 is used again before a ninth comes, and once more after it. */
    const char *script = "mask=0xff R1 = LDG.E R2 @0+128;" LOAD(0) LOAD(0x1000) LOAD(0);
    expect_equal(replay(script, ONE_SET)->total.l1_read_hits, 2);
    expect_equal(replay(script, ONE_SET " l1.replacement=fifo")->total.l1_read_hits, 1);
}

Test(l1, shared_memory_is_carved_out_of_it)
{
    /* Twice through 6 KiB. Of 16 KiB, 8 are left and all hits, or 4 are left and nothing does. */
    const char *twice = "R1 = LDG.E R2 @0+128; mask=0xffff R1 = LDG.E R2 @0x1000+128;";
    const char *script = text_of("kernel shared=4096; %s%s", twice, twice);
    const char *settings = "l1.size_kib=16 l1.ways=32 sm.blocks=1";
    expect_equal(replay(script, settings)->total.l1_read_hits, 48);
    expect_equal(replay(script, text_of("%s shared.carveout_kib=16", settings))->total.l1_read_hits, 0);
    expect_equal(replay(script, text_of("%s shared.carveout_kib=16 l1.unified=false", settings))->total.l1_read_hits,
                 48);
}

Test(l1, the_write_policy_says_what_a_store_leaves_in_it)
{
    /* The store is to a line that L1 lacks, or holds; then comes a load: 20 from L1, 100 from L2. */
    const char *absent = "mask=0xff STG.E R2 R6 @0+4;" LOAD(0) USE;
    const char *held = LOAD(0) "mask=0xff STG.E R2 R1 @0+4;" LOAD(0) USE;
    expect_issues(absent, "l1.write_policy=through-allocate", "0 1 21");
    expect_issues(absent, "l1.write_policy=through", "0 1 101");
    expect_issues(held, "l1.write_policy=through", "0 200 201 221");
    expect_issues(held, "l1.write_policy=evict", "0 200 201 301");
}

Test(l1, a_partly_written_sector_must_still_be_read)
{
    expect_issues("copy 0 128; mask=1 STG.E R2 R6 @0;" LOAD(4) USE, "", "0 1 101");
}

Test(l1, every_store_goes_to_l2)
{
    const struct replay *run = replay("2x STG.E R2 R6 @0+4", "");
    expect_equal(run->total.l1_write_misses, 4);
    expect_equal(run->total.l1_write_hits, 4);
    expect_equal(run->total.store_requests, 2);
}

Test(l1, a_coherent_load_goes_past_it)
{
    expect_issues(LOAD(0) "R1 = LDG.E.STRONG.GPU R2 @0; R1 = LDG.E.STRONG.CTA R2 @0;" USE, "", "0 200 300 320");
}

Test(l1, one_that_does_not_cache_global_loads_still_caches_read_only_ones)
{
    expect_issues("2x" LOAD(0) "2x R1 = LDG.E.CONSTANT R2 @0;" USE, "l1.caches_global_loads=false",
                  "0 200 300 400 420");
}

Test(l1, it_is_flushed_between_kernels_if_the_model_says_so)
{
    const char *script = "2x kernel;" LOAD(0) USE;
    expect_equal(replay(script, "")->kernels.items[1].end.cycles, 101);
    expect_equal(replay(script, "l1.flush_between_kernels=false")->kernels.items[1].end.cycles, 21);
}

Test(l1, each_sm_has_its_own)
{
    expect_equal(replay("2x block;" LOAD(0) LOAD(0), "gpu.sms=2")->total.l1_read_misses, 2);
}
