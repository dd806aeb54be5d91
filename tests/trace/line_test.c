#include "trace/reading.h"

/* The lines are given four times, so that they are both parsed and recognised as known. */
static void assert_read_as(int version, const char *lines, const char *steps)
{
    const char *path = scratch_file("kernel", kernel_of(version, text_of("%s%s%s%s", lines, lines, lines, lines)));
    cr_assert_str_eq(meaning_of(path), text_of("launch k\nblock 0,0,0\nwarp 0\n%s%s%s%s", steps, steps, steps, steps));
}

/* The bad line stands where a known line that is much like it is expected. */
static void assert_refused(const char *line, const char *cause)
{
    const char *good = "0030 00000003 1 R6 LDG.E 1 R2 4 1 0x7f00 4\n";
    const char *path = scratch_file("kernel", kernel_of(5, text_of("%s%s%s%s%s\n", good, good, good, good, line)));
    assert_contains(refusal_of(path), text_of("kernel:16: %s", cause));
}

Test(trace_line, numbers_each_kind_of_register)
{
    assert_read_as(5, "00a0 ffffffff 1 UR4 IADD3 4 R255 UR63 P1 UP2 0 -5 7\n",
                   "a0 ffffffff IADD3 260 < 255 319 513 522 #-5 #7\n");
}

Test(trace_line, reads_the_three_address_encodings)
{
    assert_read_as(5,
                   "0000 00000005 0 ST 0 4 0 0x0000000000000100 0x90 16\n"
                   "0010 0000000e 0 ST 0 4 1 0x100 -4 16\n"
                   "0020 00000013 0 ST 0 4 2 0x100 8 -264 16\n"
                   "0030 00000100 0 ST 0 4 2 0xFFFFFFFFFFFFFFF0 16\n"
                   "0040 00000000 0 ST 0 4 1 0x0 0 16\n",
                   "0 5 ST w4 #16 [100 90]\n10 e ST w4 #16 [100 fc f8]\n20 13 ST w4 #16 [100 108 0]\n"
                   "30 100 ST w4 #16 [fffffffffffffff0]\n40 0 ST w4 #16 []\n");
}

Test(trace_line, a_known_line_takes_another_mask_and_address)
{
    assert_read_as(3,
                   "0000 00000003 0 ST 0 4 1 0x100 4\n0000 0000000c 0 ST 0 4 1 0xabc 4\n"
                   "0000 00000007 0 ST 0 4 1 0x100 4\n0000 00000003 0 ST 0 4 1 0x1000 4\n"
                   "0010 0000000f 0 NOP 0 0\n0010 F0000000 0 NOP 0 0\n",
                   "0 3 ST w4 [100 104]\n0 c ST w4 [abc ac0]\n0 7 ST w4 [100 104 108]\n0 3 ST w4 [1000 1004]\n"
                   "10 f NOP\n10 f0000000 NOP\n");
}

Test(trace_line, two_functions_may_share_a_pc)
{
    assert_read_as(3, "0000 ffffffff 1 R1 MOV 0 0\n0000 ffffffff 1 R2 MOV 0 0\n",
                   "0 ffffffff MOV 1\n0 ffffffff MOV 2\n");
}

Test(trace_line, old_tracers_may_list_lanes_that_are_off)
{
    assert_read_as(1, "0 0 0 0 0000 00000003 0 ST 0 4 0 0x10 0x20 0x30 0x40\n", "0 3 ST w4 [10 20]\n");
}

Test(trace_line, a_source_line_follows_any_core_ids)
{
    assert_read_as(4, "17 0000 ffffffff 0 NOP 0 0\n79 3 18 0010 ffffffff 0 NOP 0 0\n79 3 0020 ffffffff 0 NOP 0 0\n",
                   "17: 0 ffffffff NOP\n18: 10 ffffffff NOP\n20 ffffffff NOP\n");
}

Test(trace_line, a_bulk_copy_has_transfers_an_mbarrier_bytes_and_ranks)
{
    assert_read_as(6,
                   "0000 00000001 0 UTMALDG.2D 0 64 0x400 1 0x3 128 0 4 0x1000 2 64 0 0 NoVal\n"
                   "0010 00000001 0 UTMASTG.2D 0 32 0x0 0 64 32 3 3 0x20 0x60 0 0 NoVal\n"
                   "0020 00000000 0 UTMALDG.2D 0 0 0x0 0 0 0 4 0x0 0 0 0 NoVal\n",
                   "0 1 UTMALDG.2D w64 [1000 1040] [400 80 3]\n10 1 UTMASTG.2D w32 [20 60] [0 60 0]\n"
                   "20 0 UTMALDG.2D [] [0 0 0]\n");
}

Test(trace_line, keeps_the_commit_flag_and_the_values_that_timing_needs)
{
    assert_read_as(6,
                   "0000 ffffffff 1 R24 HGMMA.64x8x16.F32 1 R4 1 0 0 0 Val\n"
                   "0010 ffffffff 1 R3 BAR.SYNC 0 0 64 0 Val 1 00000002\n"
                   "0020 00000001 0 SYNCS.ARRIVE.TRANS64 2 R1 R2 8 2 0x400 0 0 Val 1 00000400 1 00000080\n",
                   "0 ffffffff HGMMA.64x8x16.F32 closes 24 < 4 #0 #0\n10 ffffffff BAR.SYNC 3 #64 #0 [2]\n"
                   "20 1 SYNCS.ARRIVE.TRANS64 < 1 2 w8 #0 #0 [400] [80]\n");
}

Test(trace_line, passes_over_the_fields_of_forks)
{
    assert_read_as(5, "0000 00000003 0 STG 0 4 1 0x10 4 0 STORE_DATA 1 2\n", "0 3 STG w4 #0 [10 14]\n");
}

Test(trace_line, any_white_space_separates)
{
    assert_read_as(3, "  0000\t00000003  0 ST 0 4 1\t0x10 4 \r\n", "0 3 ST w4 [10 14]\n");
    assert_read_as(3, "0000        00000003        0        NOP        0        0\n", "0 3 NOP\n");
}

Test(trace_line, a_bad_field_is_named_with_its_line)
{
    assert_refused("0030 0000000g 1 R6 LDG.E 1 R2 4 1 0x7f00 4", "expected an instruction");
    assert_refused("0030 00000003 1 R6 LDG.E 1 R2 4 1 0x7f:0 4", "expected an address in hex");
    assert_refused("0030 00000003 1 R6 LDG.E 1 R2 4 1 0x7f0000000000000000 4", "expected an address in hex");
    assert_refused("0030 00000003 1 R6 LDG.E 1 R2 4 1 0x7f00", "the line ends where the stride should be");
    assert_refused("0030 00000007 1 R6 LDG.E 1 R2 4 2 0x7f00 4", "the line ends where the distance");
    assert_refused("0030 00000003 1 R6 LDG.E 1 R2 4 7 0x7f00 4", "expected an address encoding");
    assert_refused("0030 00000003 1 R6 LDG.E 1 R2 512 1 0x7f00 4", "expected an access width");
    assert_refused("0030 00000003 1 R256 LDG.E 1 R2 4 1 0x7f00 4", "expected a register");
    assert_refused("0030 00000003 1 R6 LDG.E 99 R2 4 1 0x7f00 4", "the instruction lists more than the limit");
}

/* The second and later lines of a scattered access are read without parsing the text around their addresses. */
Test(trace_line, a_scattered_access_is_read_alike_whatever_came_before_it)
{
    static const char *const ends[] = {
        "00000007 1 R1 LDG 1 R2 4 2 0x1000 8 -24 5", "00000007 1 R1 LDG 1 R2 4 2 0x2000 12345678 -123456789012 5",
        "00000101 1 R1 LDG 1 R2 4 2 0x30 \t 16 5",   "00000003 1 R1 LDG 1 R2 4 0 0x40 0x90 5",
        "00000003 1 R1 LDG 1 R2 4 2 0x50 40 6",      "00000003 1 R1 LDG 1 R2 42 2 0x60 48 5"};
    const char *lines = "", *expected = "launch k\nblock 0,0,0\nwarp 0\n";
    const size_t head_length = strlen(expected), count = sizeof ends / sizeof *ends;
    for (size_t i = 0; i < count; i++) {
        const char *pair = text_of("0000 ffffffff 0 NOP 0 0 0\n0010 %s\n", ends[i]);
        expected = text_of("%s%s", expected, meaning_of(scratch_file("kernel", kernel_of(5, pair))) + head_length);
        lines = text_of("%s%s", lines, pair);
    }
    cr_assert_str_eq(meaning_of(scratch_file("kernel", kernel_of(5, lines))), expected);
    assert_contains(expected, "2000 bc814e");
}
