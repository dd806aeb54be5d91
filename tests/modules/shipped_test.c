/* The built-in modules, each on a trace that is made to show it. tests/timing/round.ini is the GPU. */
#include "model/modules.h"
#include "timing/replay.h"

/* Each of these waits for the one before. */
#define LOAD(address) "R1 = LDG.E R2 @" #address ";"
#define AT_ONE_PC(address) "pc=0 " LOAD(address)
#define USE "R4 = MOV R1;"
#define PAUSE "R1 = TEX R1; R1 = TEX R1; R1 = TEX R1;"
#define NO_L1 " l1.caches_global_loads=false"

Test(modules, each_built_in_one_is_declared_as_a_plug_in_must_be)
{
    struct ww_model model;
    ww_error error;
    model_defaults(&model);
    while (model.module_count) {
        const ww_module *module = model.modules[--model.module_count].declared;
        cr_expect(module_check_declaration(&model, module, &error), "%s", error.message);
    }
}

Test(modules, next_line_turns_the_miss_on_the_next_line_into_a_hit)
{
    const char *script = LOAD(0x1000) PAUSE LOAD(0x1080) USE;
    expect_equal(last_issue(script, ""), 200 + 270 + 200);
    expect_equal(last_issue(script, "l1.prefetcher=next-line"), 200 + 270 + 20);
    const struct replay *run = replay(script, "l1.prefetcher=next-line next-line.degree=3");
    expect_equal(run->total.l1_prefetches, 3);
    expect_equal(run->total.l1_prefetches_useful, 1);
    expect_equal(run->total.dram_reads, 4);
}

Test(modules, a_load_of_a_line_that_is_being_prefetched_waits_for_it_and_counts_it_late)
{
    const struct replay *run = replay("R5 = LDG.E R6 @0x1000;" LOAD(0x1080) USE, "l1.prefetcher=next-line");
    cr_expect_geq(run->issues.items[2].cycle, 201);
    expect_equal(run->total.l1_prefetches_late, 1);
    expect_equal(run->total.dram_reads, 2);
}

Test(modules, a_prefetched_line_that_leaves_unused_is_useless)
{
    const struct replay *run = replay(LOAD(0x1000) LOAD(0x2000) LOAD(0x3000) LOAD(0x4000) LOAD(0x5000) USE,
                                      "l1.prefetcher=next-line shared.carveouts_kib=0 l1.size_kib=1 l1.ways=8");
    expect_equal(run->total.l1_prefetches, 5);
    expect_equal(run->total.l1_prefetches_useless, 1);
}

Test(modules, a_prefetch_takes_no_mshr_that_it_would_have_to_wait_for)
{
    const char *settings = "l1.prefetcher=next-line next-line.degree=8 l1.miss_registers=3";
    expect_equal(replay(LOAD(0x1000) USE, settings)->total.l1_prefetches, 2);
}

Test(modules, l2_prefetches_the_lines_of_its_own_channel)
{
    const char *script = LOAD(0x1000) PAUSE LOAD(0x1080) USE;
    const struct replay *run = replay(script, "l2.prefetcher=next-line");
    expect_equal(run->issues.items[5].cycle, 200 + 270 + 100);
    expect_equal(run->total.l2_prefetches_useful, 1);
    expect_equal(run->kernels.items[0].all_channels.l2_prefetches, 1);
    expect_equal(replay(script, "l2.prefetcher=next-line dram.channels=2")->total.l2_prefetches, 0);
}

Test(modules, stride_fetches_ahead_once_a_load_has_moved_twice_by_as_much)
{
    const char *script = AT_ONE_PC(0x1000) AT_ONE_PC(0x1300) AT_ONE_PC(0x1600) AT_ONE_PC(0x1900) USE;
    const struct replay *run = replay(script, "l1.prefetcher=stride stride.degree=1");
    expect_text(issue_cycles(run), "0 200 400 600 620");
    expect_equal(run->total.l1_prefetches, 2);
    expect_equal(run->total.module_1, 4);
    expect_equal(
        replay(AT_ONE_PC(0x1000) AT_ONE_PC(0x1300) AT_ONE_PC(0x1700), "l1.prefetcher=stride")->total.l1_prefetches, 0);
}

Test(modules, srrip_keeps_a_line_that_was_used_twice_through_a_scan)
{
    /* All in one set of four ways. */
    const char *script = LOAD(0) LOAD(0) LOAD(0x100) LOAD(0x200) LOAD(0x300) LOAD(0x400) LOAD(0x500) LOAD(0) USE;
    expect_equal(replay(script, "l2.size_kib=1 l2.ways=4" NO_L1)->total.dram_reads, 7);
    expect_equal(replay(script, "l2.size_kib=1 l2.ways=4 l2.replacement=srrip" NO_L1)->total.dram_reads, 6);
}

Test(modules, ccws_throttles_warps_that_thrash_l1_until_their_lines_fit)
{
    /* Each of eight warps goes round four lines of its own, and L1 holds sixteen. */
    const char *script = "";
    for (int warp = 1; warp <= 8; warp++)
        script =
            text_of("%s warp; 200x R1 = LDG.E R2 @0x%x000,0x%x080,0x%x100,0x%x180;", script, warp, warp, warp, warp);
    const char *small = "shared.carveouts_kib=0 l1.size_kib=2 l1.ways=16 l2.bytes_per_cycle=2";
    const struct replay *run = replay(script, small);
    const uint64_t misses = run->total.l1_read_misses, cycles = run->cycles;
    run = replay(script, text_of("%s sm.scheduler=ccws", small));
    cr_expect_lt(run->total.l1_read_misses, misses / 2);
    cr_expect_lt(run->cycles, cycles);
    cr_expect_gt(run->total.module_3, 0);
}

Test(modules, ccws_is_greedy_and_oldest_while_no_line_is_lost)
{
    const char *script = "3x warp;" LOAD(0x1000) "5x R3 = FADD R3; 4x NOP;" USE;
    expect_issues(script, "sm.scheduler=ccws", issue_cycles(replay(script, "")));
}

Test(modules, bliss_lets_an_sm_through_that_another_would_starve_with_row_hits)
{
    /* SM 0 reads 64 lines of one row, and SM 1, a little later, one of another row of the only bank. */
    const char *script =
        "block; R1 = LDG.E R2 @0+128; R3 = LDG.E R2 @0x1000+128; block; R1 = MUFU.RCP; R1 = MUFU.RCP R1;"
        "R1 = LDG.E R1 @0x100000;" USE;
    const char *dram = "gpu.sms=2 dram.banks=1 dram.bank_groups=1 dram.row_bytes=8192 dram.tccd_cycles=8";
    uint64_t waits[2];
    for (int bliss = 0; bliss < 2; bliss++) {
        const struct replay *run =
            REPLAY_WITH(script, text_of("%s dram.scheduler=%s", dram, bliss ? "bliss" : "fr-fcfs"), .log_sm = 1);
        waits[bliss] = run->issues.items[3].cycle - run->issues.items[2].cycle;
        expect_equal(run->total.module_1, bliss);
    }
    cr_expect_gt(waits[0], 64UL * 8);
    cr_expect_lt(waits[1], 300);
}

Test(modules, a_tlb_miss_delays_the_first_request_to_each_page)
{
    const char *script = LOAD(0x1000) LOAD(0x2000) LOAD(0x201000) LOAD(0x3000) USE;
    expect_issues(script, "l1.translation=tlb tlb.miss_cycles=50", "0 250 450 700 900");
    expect_issues(script, "l1.translation=tlb tlb.miss_cycles=50 tlb.entries=1", "0 250 450 700 950");
}

Test(modules, neighbours_share_an_sm_and_so_their_lines)
{
    const char *script = "block;" LOAD(0x1000) "block;" LOAD(0x1000) "block;" LOAD(0x2000) "block;" LOAD(0x2000);
    expect_equal(replay(script, "gpu.sms=2")->total.l1_read_misses, 4);
    expect_equal(replay(script, "gpu.sms=2 gpu.placement=neighbours")->total.l1_read_misses, 2);
    expect_equal(replay(script, "gpu.sms=2 gpu.placement=neighbours sm.blocks=1")->total.blocks, 4);
}

Test(modules, whole_rows_opens_one_row_where_interleaving_opens_one_in_each_channel)
{
    const char *script = "R1 = LDG.E R2 @0+64;" USE, *dram = "dram.scheduler=fr-fcfs dram.channels=4";
    expect_equal(replay(script, dram)->total.dram_activates, 4);
    expect_equal(replay(script, text_of("%s dram.mapping=whole-rows", dram))->total.dram_activates, 1);
}
