#include "trace/reading.h"

#include <sys/stat.h>
#include <unistd.h>

#define VERSION_1 "tests/fixtures/trace-v1.wwt"

Test(pack, version_1_opens_whole)
{
    cr_assert_str_eq(meaning_of(VERSION_1), meaning_of(HOPPER));
    const char *folder = unpacked(VERSION_1);
    cr_assert_str_eq(file_text(text_of("%s/kernel-2.traceg", folder)), file_text(HOPPER "/kernel-1.traceg"));
    cr_assert_str_eq(file_text(text_of("%s/kernelslist.g", folder)),
                     "MemcpyHtoD,0x00007f0000000000,8192,data.bin\nkernel-1.traceg\nkernel-2.traceg\n");
}

Test(pack, a_line_much_like_a_usual_one_keeps_its_own_spelling)
{
    const char *const others[][2] = {{"00000003", "0x0f00"}, {"00000003", "0x7F00"}, {"00000005", "0x7f00"},
                                     {"0000000C", "0x7f00"}, {"00000000", "0x0"},    {"00000000", "0x8"}};
    const char *lines = "", *usual = "0000 00000003 0 ST 0 4 1 0x7f00 0 \n";
    for (size_t i = 0; i < 24; i++)
        lines = text_of("%s%s%s%s0000 %s 0 ST 0 4 1 %s 0 \n", lines, usual, usual, usual, others[i / 4][0],
                        others[i / 4][1]);
    const char *folder = unpacked(packed(scratch_file("kernel", kernel_of(3, lines))));
    assert_contains(file_text(text_of("%s/kernel-1.traceg", folder)), lines);
}

Test(pack, a_packed_trace_packs_to_the_same_bytes)
{
    const char *first = packed(HOPPER), *second = packed(first);
    cr_assert_eq(file_size(first), file_size(second));
    cr_assert_arr_eq(file_text(first), file_text(second), file_size(first));
}

Test(pack, a_sample_shrinks_tenfold_and_replays_the_same)
{
    const char *file = scratch_path("sgemm.wwt"), *db = scratch_path("results.db");
    WARPWATT_OK("pack", "traces/sgemm", "-o", file);
    cr_assert_lt(file_size(file) * 10, file_size("traces/sgemm/kernel-1.traceg.zst"));
    WARPWATT_OK("run", "traces/sgemm", "--db", db, "--threads", "1");
    WARPWATT_OK("run", file, "--db", db, "--threads", "2");
    cr_assert_str_eq(sql_text(db, "SELECT count(*) FROM run_summary GROUP BY cycles, thread_insts, energy_j"), "2");
}

Test(pack, every_cut_is_noticed)
{
    const char *bytes = file_text(VERSION_1);
    for (size_t size = file_size(VERSION_1); size-- > 8;)
        assert_contains(refusal_of(scratch_bytes("cut.wwt", bytes, size)), "cut.wwt: the packed trace is cut short");
}

/* zstd's own headers have a few bits that mean nothing. */
Test(pack, no_flipped_bit_changes_the_result)
{
    const char *meaning = meaning_of(VERSION_1);
    char *bytes = (char *)file_text(VERSION_1);
    for (size_t i = 0, size = file_size(VERSION_1); i < size; i++) {
        bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
        ww_error error;
        char *found = dump_trace(scratch_bytes("damaged.wwt", bytes, size), NULL, &error);
        cr_assert(found ? strcmp(found, meaning) == 0 : strstr(error.message, "damaged.wwt: ") != NULL, "byte %zu", i);
        free(found);
        bytes[i] = (char)(bytes[i] ^ 1 << i % 8);
    }
}

Test(pack, a_later_version_is_refused)
{
    char *bytes = (char *)file_text(VERSION_1);
    bytes[8] = 3;
    assert_contains(refusal_of(scratch_bytes("new.wwt", bytes, file_size(VERSION_1))), "has format 3");
}

Test(pack, replaces_only_a_packed_trace)
{
    const char *text = kernel_of(3, EXIT_LINE), *kernel = scratch_file("kernel-1.traceg", text);
    const struct outcome outcome = WARPWATT("pack", kernel, "-o", kernel);
    cr_assert_eq(outcome.status, 1);
    cr_assert_str_eq(file_text(kernel), text);
    const char *file = packed(HOPPER);
    WARPWATT_OK("pack", kernel, "-o", file);
    cr_assert_str_eq(meaning_of(file), meaning_of(kernel));
}

Test(pack, a_failure_leaves_nothing_behind)
{
    scratch_file("kernel-1.traceg", kernel_of(3, EXIT_LINE));
    scratch_file("kernel-2.traceg", kernel_of(3, "nonsense\n"));
    const char *list = scratch_file("kernelslist.g", "kernel-1.traceg\nkernel-2.traceg\n");
    cr_assert_eq(mkdir(scratch_path("out"), 0777), 0);
    assert_contains(WARPWATT("pack", list, "-o", scratch_path("out/trace.wwt")).err, "kernel-2.traceg:12: ");
    assert_contains(WARPWATT("unpack", list, "-o", scratch_path("out/text")).err, "kernel-2.traceg:12: ");
    cr_assert_eq(rmdir(scratch_path("out")), 0);
}

Test(pack, unpack_replaces_no_file)
{
    const char *mine = scratch_file("kernel-2.traceg", "mine");
    assert_contains(WARPWATT("unpack", VERSION_1, "-o", scratch_path("")).err, "exists already");
    cr_assert_str_eq(file_text(mine), "mine");
}
