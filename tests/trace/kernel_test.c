#include "trace/reading.h"

static const char *raw_file(const char *lines)
{
    return scratch_file("kernel", text_of("%s%s", header_of(5), lines));
}

static void assert_refused(const char *text, const char *cause)
{
    assert_contains(refusal_of(scratch_file("kernel", text)), cause);
}

static void assert_block_refused(const char *lines, const char *cause)
{
    assert_refused(text_of("%s#BEGIN_TB\n%s", header_of(3), lines), cause);
}

Test(trace_kernel, the_header_fills_in_the_launch)
{
    ww_error error;
    struct trace *trace = trace_open(HOPPER, NULL, &error);
    cr_assert_eq(trace_summary(trace)->architecture, 90);
    struct launch *first = launch_open(trace, 1, &error), *second = launch_open(trace, 2, &error);
    cr_assert_str_eq(first->name, "_Z4tilePf");
    cr_assert(first->grid.x == 2 && first->block.x == 64 && first->shared_bytes == 2048 && first->registers == 32);
    cr_assert(first->shared_base == 0x7e0003000000 && first->local_base == 0x7e0001000000);
    cr_assert_eq(first->code, second->code);
    launch_close(first);
    launch_close(second);
    trace_close(trace);
}

Test(trace_kernel, a_bad_header_is_refused)
{
    assert_refused("-kernel name = k\n-grid dim = (0,1,1)\n", "kernel:2: the value of \"grid dim\"");
    assert_refused("-kernel name = k\n-grid dim = (1,1,1)\n", "kernel:3: the header ends without a line \"-block dim");
    assert_refused("-kernel name = k\n-block dim = (65536,65536,1)\n", "more than the limit of 32768 threads");
    assert_refused("-kernel name = k\r-grid dim = (1,1,1)\r", "kernel:1: the lines end with CR alone");
    assert_refused(header_of(3), "no instruction follows the header");
}

Test(trace_kernel, a_bad_block_is_refused)
{
    assert_block_refused("thread block = 4,0,0\n", "kernel:9: block 4,0,0 lies outside the grid");
    assert_block_refused("thread block = 0,0,0\nwarp = 0\ninsts = 1\n" EXIT_LINE, "kernel:12: the file ends inside");
    assert_block_refused("thread block = 0,0,0\nwarp = 0\ninsts = 0\n" EXIT_LINE, "kernel:12: there are more instr");
    assert_block_refused("thread block = 0,0,0\nwarp = 0\ninsts = 0\nwarp = 0\n", "kernel:12: warp 0 is listed twice");
    assert_block_refused("thread block = 0,0,0\nwarp = 0\ninsts = 2\n" EXIT_LINE "#END_TB\n",
                         "kernel:13: warp 0 has only 1 of the 2 instructions that line 11 promises");
}

#define BLOCK(x) "thread block = " #x ",0,0\nwarp = 0\ninsts = 1\n" EXIT_LINE "#END_TB\n"
#define NEXT(x) "#BEGIN_TB\n" BLOCK(x)

Test(trace_kernel, a_block_that_is_listed_twice_is_refused)
{
    assert_block_refused(BLOCK(1) NEXT(1), "kernel:15: block 1,0,0 is listed twice");
    assert_block_refused(BLOCK(0) NEXT(1) NEXT(0) NEXT(1) NEXT(0) NEXT(1) NEXT(0) NEXT(1) NEXT(0),
                         "kernel:57: there are more blocks than the grid");
}

Test(trace_kernel, a_line_past_the_limit_is_refused)
{
    assert_refused(kernel_of(3, text_of("%17000000s", EXIT_LINE)), "kernel:12: the line is longer than the limit");
}

Test(trace_kernel, raw_lines_are_sorted_by_block_and_warp)
{
    const char *path = raw_file("0 1 0 0 0000 00000001 0 EXIT 0 0\n"
                                "3 0 0 1 0000 00000002 0 NOP 0 0\n"
                                "3 0 0 0 0000 00000003 0 EXIT 0 0\n"
                                "3 0 0 1 0010 00000004 0 EXIT 0 0\n");
    cr_assert_str_eq(meaning_of(path), "launch k\nblock 3,0,0\nwarp 0\n0 3 EXIT\nwarp 1\n0 2 NOP\n10 4 EXIT\n"
                                       "block 0,1,0\nwarp 0\n0 1 EXIT\n");
}

Test(trace_kernel, of_a_raw_pair_of_copies_the_global_one_is_kept)
{
    const char *path = raw_file("0 0 0 0 0000 00000001 0 LDGSTS.E 0 4 2 0x40\n"
                                "0 0 0 1 " EXIT_LINE "0 0 0 0 0000 00000001 0 LDGSTS.E 0 4 2 0x7f00\n"
                                "0 0 0 0 " EXIT_LINE);
    assert_contains(meaning_of(path), "warp 0\n0 1 LDGSTS.E w4 [7f00]\n10 ffffffff EXIT\nwarp 1");
    cr_assert_null(strstr(file_text(text_of("%s/kernel-1.traceg", unpacked(path))), "0x40"));
}

Test(trace_kernel, a_raw_pair_with_source_lines_is_unpacked_whole_as_the_grouping_tool_leaves_it)
{
    const char *pair =
        "0 0 0 0 7 0000 00000001 0 LDGSTS.E 0 4 2 0x40\n0 0 0 0 7 0000 00000001 0 LDGSTS.E 0 4 2 0x7f00\n";
    const char *path = raw_file(text_of("%s%s0 0 0 0 8 " EXIT_LINE, pair, pair));
    assert_contains(meaning_of(path), "warp 0\n7: 0 1 LDGSTS.E w4 [7f00]\n7: 0 1 LDGSTS.E w4 [7f00]\n8: ");
    cr_assert_str_eq(meaning_of(unpacked(path)), meaning_of(path));
    assert_contains(refusal_of(raw_file(text_of("%s0 0 0 0 0000 00000001 0 LDGSTS.E 0 4 2 0x40\n", pair))),
                    "only some of the kernel's LDGSTS lines");
}

Test(trace_kernel, a_cluster_s_blocks_come_together)
{
    const char *path = raw_file("0 0 0 0 0 0 0 0 0 0 0 " EXIT_LINE "1 0 0 0 1 0 0 0 0 0 0 " EXIT_LINE
                                "0 1 0 0 0 0 0 0 1 0 1 " EXIT_LINE "1 1 0 0 1 0 0 0 1 0 1 " EXIT_LINE);
    const char *warp = "warp 0\n10 ffffffff EXIT\n";
    cr_assert_str_eq(meaning_of(path), text_of("launch k\nblock 0,0,0 rank 0 of 2\n%sblock 0,1,0 rank 1 of 2\n%s"
                                               "block 1,0,0 rank 0 of 2\n%sblock 1,1,0 rank 1 of 2\n%s",
                                               warp, warp, warp, warp));
}

Test(trace_kernel, a_cut_in_a_raw_trace_is_noticed)
{
    assert_contains(refusal_of(raw_file("0 0 0 0 0000 00000003 0 ST 0 4 1 0x7f00 12")),
                    "kernel:8: the file ends inside");
    assert_contains(warnings_of(raw_file("0 0 0 0 0000 00000003 0 EXIT 0 0")), "only 1 of its grid's 8 blocks");
    const char *lines = "";
    for (int block = 0; block < 8; block++)
        lines = text_of("%s%d %d 0 0 " EXIT_LINE, lines, block % 4, block / 4);
    cr_assert_str_empty(warnings_of(raw_file(lines)));
    assert_contains(warnings_of(raw_file(text_of("0 0 0 1 0000 00000003 0 NOP 0 0\n%s", lines))),
                    "no EXIT in 1 of the kernel's 9 warps");
}
