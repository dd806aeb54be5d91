/* Divergence, barriers, waiting, and the faults that stop a launch. */
#include "support/scratch.h"
#include "tracer/sass/bench.h"

#include <criterion/criterion.h>
#include <string.h>

static void run(struct bench *bench, const char *code)
{
    cr_assert(bench_run(bench, code), "%s", bench->error.message);
}

static void expect_fault(struct bench bench, const char *code, const char *words)
{
    cr_assert_not(bench_run(&bench, code), "%s", code);
    cr_expect(strstr(bench.error.message, words), "%s", bench.error.message);
}

Test(sass_launch, the_smaller_side_of_a_branch_goes_first_and_both_meet_at_bsync)
{
    struct bench bench = {.threads = 4};
    run(&bench, "ISETP.EQ.AND P0, PT, R0, 0x1, PT; BSSY B0, `(end); @P0 BRA `(end); NOP; end: BSYNC B0;");
    cr_expect_str_eq(bench.steps, "0:f 10:f 20:f 30:f 40:f 50:f 60:f 80:2 70:d 80:d 90:f ");
    cr_expect_eq(bench.totals.warp_instructions, 11);
    cr_expect_eq(bench.totals.thread_instructions, 36);
}

Test(sass_launch, a_barrier_counts_votes_and_ignores_threads_that_have_exited)
{
    struct bench bench = {.threads = 96};
    run(&bench, "ISETP.GE.AND P0, PT, R0, 0x28, PT; @P0 EXIT; BAR.RED.POPC 0x0, PT; B2R.RESULT R4; STG.E [R2.64], R4;");
    cr_expect(bench.words[0] == 40 && bench.words[39] == 40 && bench.words[40] == 0);
}

Test(sass_launch, lanes_take_turns_at_a_lock)
{
    struct bench bench = {.threads = 64};
    run(&bench,
        "MOV R5, 0x1;"
        "BSSY B0, `(held); try: YIELD; ATOMS.EXCH R4, [RZ], R5; ISETP.NE.AND P0, PT, R4, RZ, PT; @P0 BRA `(try);"
        "held: BSYNC B0; LDS R4, [0x4]; STG.E [R2.64], R4; IADD3 R4, R4, 0x1, RZ; STS [0x4], R4; STS [RZ], RZ;");
    uint64_t seen = 0;
    for (size_t i = 0; i < 64; i++)
        seen |= UINT64_C(1) << bench.words[i];
    cr_expect_eq(seen, UINT64_MAX);
}

Test(sass_launch, a_wait_on_an_mbarrier_is_reported_once_its_copy_has_landed)
{
    struct bench bench = {.architecture = 90, .threads = 33, .words = {[101] = 77}};
    run(&bench,
        "ISETP.EQ.AND P0, PT, R0, 0x20, PT; @P0 BRA `(copy);"
        "wait: SYNCS.PHASECHK.TRANS64.TRYWAIT P1, [RZ], RZ; @!P1 BRA `(wait); LDS R4, [0x14]; STG.E [R2.64], R4; EXIT;"
        "copy: UMOV.64 UR4, 0x7ffff800001ffffe; SYNCS.EXCH.64 URZ, [URZ], UR4; SYNCS.ARRIVE.TRANS64 RZ, [RZ], 0x10;"
        "UMOV.64 UR4, 0x10; UMOV.64 UR6, 0x10190; UBLKCP.S.G [UR4], [UR6], 0x1;");
    cr_expect_eq(bench.words[0], 77);
    cr_expect(strstr(bench.steps, "50:ffffffff 60:ffffffff 70:ffffffff 80:"), "%s", bench.steps);
}

Test(sass_launch, blocks_of_a_cluster_read_each_others_shared_memory)
{
    struct bench bench = {.architecture = 90, .blocks = 2, .cluster = 2, .threads = 1};
    run(&bench,
        "S2R R6, SR_CgaCtaId; IADD3 R4, R6, 0x5, RZ; STS [RZ], R4; UCGABAR_ARV; UCGABAR_WAIT; S2R R9, SR_SWINHI;"
        "IMAD R8, R6, -0x1000000, 0x1000000; LD.E R4, [R8.64]; LEA R2, R6, R2, 0x2; STG.E [R2.64], R4;");
    cr_expect(bench.words[0] == 6 && bench.words[1] == 5);
}

Test(sass_launch, a_long_loop_that_reads_the_same_word_is_no_deadlock_and_opens_no_other_block)
{
    struct bench bench = {.blocks = 3};
    run(&bench, "MOV R5, RZ; again: LDS R4, [RZ]; IADD3 R5, R5, 0x1, RZ; ISETP.LT.AND P0, PT, R5, 0x1000, PT; @P0 BRA "
                "`(again);");
    cr_expect_eq(bench.totals.warp_instructions, 3UL * (6 + 4 * 0x1000));
    cr_expect_eq(bench.most_open_blocks, 1);
}

Test(sass_launch, what_is_not_understood_stops_the_launch_when_a_thread_reaches_it)
{
    struct bench bench = {0};
    expect_fault(bench, "FROB R4, R0;", "test.cu:7: the interpreter lacks the instruction FROB, in kernel test");
    expect_fault(bench, "FADD.ODD R4, R0, R0;", "lacks the modifier .ODD");
    expect_fault(bench, "FADD R4, R0.Q7, R0;", "lacks the operand R0.Q7");
    expect_fault(bench, "LOP3.LUT R4, -R0, R0, R0, 0x1, !PT;", "lacks this form of LOP3");
    expect_fault(bench, "S2R R4, SR_PM0;", "lacks the special register SR_PM0");
    expect_fault(bench, "CALL.ABS.NOINC `(cudaLaunchDevice);", "lacks the call cudaLaunchDevice");
    run(&bench, "@!PT FROB R4, R0;");
}

Test(sass_launch, a_bad_address_names_its_thread)
{
    struct bench bench = {0};
    expect_fault(bench, "LDG.E R4, [R2.64+0x3f0];",
                 "0x10400 is outside any allocation, in kernel test, block (0,0,0), thread (4,0,0)");
    expect_fault(bench, "LDG.E.64 R4, [R2.64];", "misaligned");
    expect_fault(bench, "STS [0x8000], R0;", "bytes of shared memory");
    expect_fault(bench, "STL [R1], R0;", "outside the thread's local memory");
    expect_fault(bench, "LDC R4, c[0x3][0x0];", "constant bank 3");
    expect_fault(bench, "RET.ABS R2 0x0;", "where there is no code");
}

Test(sass_launch, deadlocks_are_reported)
{
    struct bench bench = {.threads = 64};
    expect_fault(bench, "SHF.R.U32.HI R4, RZ, 0x5, R0; BAR.SYNC R4;", "deadlock: a thread waits at a barrier");
    expect_fault(bench, "again: LDS R4, [RZ]; BRA `(again);", "deadlock: a thread waits in a loop");
    expect_fault(bench, "again: BRA `(again);", "deadlock");
    expect_fault(bench, "again: LDS R4, [RZ]; NANOSLEEP 0x100; CS2R R6, SR_CLOCKLO; BRA `(again);", "deadlock");
}

static const char *compiled_for(unsigned architecture)
{
    return file_text(text_of("tests/tracer/sass/kernels_sm%u.sass", architecture));
}

Test(sass_launch, compiled_kernels_compute_what_their_source_says)
{
    for (unsigned architecture = 70; architecture <= 90; architecture += 20) {
        struct bench bench = {.architecture = architecture};
        cr_assert(bench_run_listing(&bench, compiled_for(architecture), "recurse"), "%s", bench.error.message);
        for (size_t i = 0; i < 32; i++)
            cr_expect_eq(bench.words[i], ((uint32_t[]){0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55})[i / 3]);
        cr_assert(bench_run_listing(&bench, compiled_for(architecture), "divide"), "%s", bench.error.message);
        for (size_t i = 0; i < 32; i++)
            cr_expect_eq(bench.words[i], ((union {
                                             float f;
                                             uint32_t u;
                                         }){1.1f / (float)i})
                                             .u);
    }
}

Test(sass_launch, blocks_wait_for_later_ones_if_the_gpu_holds_them_all)
{
    struct bench bench = {.architecture = 90, .blocks = 8}, crowded = {.architecture = 90, .blocks = 9};
    cr_assert(bench_run_listing(&bench, compiled_for(90), "count_down"), "%s", bench.error.message);
    cr_expect(bench.words[0] == 8 && bench.most_open_blocks == 8 && !bench.open_blocks);
    cr_assert_not(bench_run_listing(&crowded, compiled_for(90), "count_down"));
    cr_expect(strstr(crowded.error.message, "kernels.cu:28: deadlock, with as many blocks"), "%s",
              crowded.error.message);
}

Test(sass_launch, a_listing_gives_control_bits_and_inlining)
{
    ww_error error = {0};
    struct sass_program *program = sass_load(".text.k:\n"
                                             "//## File \"a.h\", line 3 inlined at \"a.cu\", line 9\n"
                                             "//## File \"a.cu\", line 9\n"
                                             "/*0000*/ @!P2 LDG.E R4, desc[UR4][R6.64+0x8] ; /* 0x0000080406047981 */\n"
                                             "/* 0x004ea2000c1e1900 */\n",
                                             90, NULL, &error);
    cr_assert_eq(sass_instruction_count(program), 1);
    const struct sass_instruction *load = sass_instruction_at(program, 0);
    cr_expect_str_eq(load->text, "@!P2 LDG.E R4, desc[UR4][R6.64+0x8]");
    cr_expect(load->guard.number == 2 && load->guard.inverted && load->operands[0].written &&
              !load->operands[1].written);
    cr_expect(load->operands[1].kind == SASS_ADDRESS && load->operands[1].number == 6 && load->operands[1].value == 8);
    cr_expect(load->control.stall_cycles == 1 && load->control.write_scoreboard == 2 && load->control.wait_mask == 4);
    cr_expect_eq(load->control.read_scoreboard, SASS_NO_SCOREBOARD);
    cr_expect(load->location->line == 3 && load->location->inlined_at->line == 9 &&
              !load->location->inlined_at->inlined_at);
    cr_expect_str_eq(load->location->inlined_at->file, "a.cu");
    sass_free(program);
}
