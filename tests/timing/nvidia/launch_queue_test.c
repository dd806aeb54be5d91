#include "timing/replay.h"

/* A kernel of one block that lasts 161 cycles. */
#define KERNEL(name, stream) "kernel " #name " stream=" #stream "; 5x R0 = DADD;"
#define OVERLAP "gpu.sms=4 gpu.concurrent_kernels=4"

/* Each kernel's name and first cycle. */
static const char *starts(const struct replay *run)
{
    const char *text = "";
    for (const struct replayed_kernel *kernel = run->kernels.items; kernel < run->kernels.items + run->kernels.count;
         kernel++)
        text = text_of("%s%s%s@%d", text, *text ? " " : "", kernel->start.name, (int)kernel->start.start_cycle);
    return text;
}

Test(launch_queue, kernels_run_in_turn_by_default_whatever_their_streams)
{
    expect_text(starts(replay(KERNEL(a, 7) KERNEL(b, 8), "gpu.sms=4")), "a@0 b@161");
}

Test(launch_queue, kernels_of_different_streams_overlap_on_request)
{
    const struct replay *run = replay(KERNEL(a, 7) KERNEL(b, 8), OVERLAP);
    expect_text(starts(run), "a@0 b@0");
    expect_equal(run->cycles, 161);
}

Test(launch_queue, a_stream_keeps_its_order_while_another_passes_it)
{
    expect_text(starts(replay(KERNEL(a, 7) KERNEL(b, 7) KERNEL(c, 8), OVERLAP)), "a@0 c@0 b@161");
}

Test(launch_queue, the_default_stream_overlaps_with_nothing_and_is_never_passed)
{
    expect_text(starts(replay(KERNEL(a, 7) KERNEL(b, 0) KERNEL(c, 8), OVERLAP)), "a@0 b@161 c@322");
}

Test(launch_queue, no_more_kernels_overlap_than_the_limit)
{
    expect_text(starts(replay(KERNEL(a, 7) KERNEL(b, 8) KERNEL(c, 9), "gpu.sms=4 gpu.concurrent_kernels=2")),
                "a@0 b@0 c@161");
}

Test(launch_queue, a_copy_waits_for_the_kernels_before_it)
{
    expect_text(starts(replay(KERNEL(a, 7) "copy 0 128;" KERNEL(b, 8), OVERLAP)), "a@0 b@161");
}

Test(launch_queue, a_copy_takes_no_time_and_warms_l2_for_the_kernels_after_it)
{
    const struct replay *run =
        replay("kernel; R1 = LDG.E R2 @0; R1 = MOV; copy 0 4096; kernel; R1 = LDG.E R2 @0x800; R1 = MOV", "");
    expect_text(issue_cycles(run), "0 200 201 301");
}

#define FOUR_KERNELS KERNEL(scan, 0) KERNEL(gemm, 0) KERNEL(sort, 0) KERNEL(sgemm, 0)

Test(launch_queue, kernels_are_selected_by_range_or_by_part_of_their_name)
{
    expect_text(starts(REPLAY_WITH(FOUR_KERNELS, "", .kernels = "2-3")), "gemm@0 sort@161");
    expect_text(starts(REPLAY_WITH(FOUR_KERNELS, "", .kernels = "1,gemm")), "scan@0 gemm@161 sgemm@322");
}

Test(launch_queue, a_selection_of_nothing_is_an_error)
{
    assert_contains(replay_or_fail(FOUR_KERNELS, "", (struct timing_options){.kernels = "fft"})->error,
                    "--kernels fft matches none of the trace's 4 launches");
}

#define READER "R1 = LDG.E R2 @0; R1 = MOV;"

Test(launch_queue, the_kernels_before_a_selected_one_warm_the_caches_on_request_and_are_not_counted)
{
    const char *script = "3x kernel a;" READER;
    expect_equal(REPLAY_WITH(script, "", .kernels = "2")->cycles, 201);
    const struct replay *run = REPLAY_WITH(script, "", .kernels = "2", .warm_up = true);
    expect_text(issue_cycles(run), "0 100");
    cr_expect(run->kernels.count == 1 && run->cycles == 101 && run->total.warp_insts == 2 && !run->total.dram_reads);
    cr_expect(run->instructions.count == 2 && run->instructions.items[0].counters.warp_insts == 1);
}

Test(launch_queue, a_repeat_keeps_the_caches_and_has_a_launch_latency_of_its_own)
{
    const struct replay *run =
        REPLAY_WITH("kernel a;" READER, "launch.latency_cycles=1000 launch.repeat_latency_cycles=10", .repeat = 3);
    expect_text(starts(run), "a@0 a@1201 a@1312");
    expect_equal(run->cycles, 1201 + 2 * 111);
}

Test(launch_queue, only_the_selected_kernels_are_repeated)
{
    expect_text(starts(REPLAY_WITH(FOUR_KERNELS, "", .kernels = "2,3", .warm_up = true, .repeat = 2)),
                "gemm@0 sort@161 gemm@322 sort@483");
}

#define BROKEN_SECOND KERNEL(a, 0) "kernel b; block; NOP; block; NOP | 4 9;" KERNEL(c, 0)

Test(launch_queue, a_kernel_that_cannot_be_read_fails_the_run)
{
    assert_contains(replay_or_fail(BROKEN_SECOND, "", (struct timing_options){0})->error, "kernel-2.traceg:");
}

Test(launch_queue, on_request_the_whole_kernels_before_it_are_kept_as_a_partial_run)
{
    const struct replay *run = REPLAY_WITH(BROKEN_SECOND, "", .keep_whole_kernels = true);
    expect_text(starts(run), "a@0");
    cr_expect(run->partial && !run->kernels.items[0].end.partial);
    assert_contains(run->warnings, "kernel-2.traceg:");
}

Test(launch_queue, they_are_kept_too_when_its_name_is_needed_for_a_selection)
{
    const struct replay *run = REPLAY_WITH(KERNEL(gemm, 0) "kernel registers=99999999999; NOP", "", .kernels = "gemm",
                                           .keep_whole_kernels = true);
    cr_expect(run->partial && run->kernels.count == 1);
}
