#include "trace/reading.h"

#include <sys/stat.h>

#define LAUNCH "launch k\nblock 0,0,0\nwarp 0\n10 ffffffff EXIT\n"

static const char *list_of(const char *text)
{
    scratch_file("kernel-1.traceg", kernel_of(3, EXIT_LINE));
    return scratch_file("kernelslist.g", text);
}

Test(trace_list, reads_the_same_however_it_was_saved)
{
    const char *const lists[] = {
        "MemcpyHtoD,0x00007f00,4096\nkernel-1.traceg\n",
        "\xef\xbb\xbfMemcpyHtoD,0x7f00,4096\r\n\r\nkernel-1.traceg",
        "MemcpyHtoD,0x7f00,4096\rkernel-1.traceg\r",
        "# a comment\n  memcpyhtod ; 0X7F00 ; 4096 \n\n;;\n kernel-1.traceg;;\n",
        "\"MemcpyHtoD\"\t\"0x7f00\"\t\"4096\"\n\"./kernel-1.traceg\"\n",
        "Kernels of run 3\nMemcpyHtoD,0x7f00,4096,dump.bin\nkernel-1.traceg.xz\n",
        "MemcpyHtoD,0x7f00,4096,0x1\nkernel-1.traceg\n",
    };
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        cr_assert_str_eq(meaning_of(list_of(lists[i])), "copy 7f00 4096\n" LAUNCH, "%s", lists[i]);
}

Test(trace_list, a_doubtful_copy_is_refused)
{
    const char *const copies[] = {"0x7f00", "0x7f00,4,096", "0x7f00,4.1E+03", "0x7f00,-1", "0xffffffffffffffff,2"};
    for (size_t i = 0; i < sizeof copies / sizeof *copies; i++)
        assert_contains(refusal_of(list_of(text_of("kernel-1.traceg\nMemcpyHtoD,%s\n", copies[i]))), "list.g:2: ");
}

Test(trace_list, an_unknown_command_is_warned_of_once)
{
    const char *list = list_of("MemcpyDtoH,1,2\nMemcpyDtoH,3,4\nkernel-1.traceg\n");
    assert_contains(warnings_of(list), text_of("%s:1: skipped the unknown command \"MemcpyDtoH\"\nkernel-1", list));
}

Test(trace_list, one_without_kernels_is_refused)
{
    assert_contains(refusal_of(list_of("MemcpyHtoD,0x7f00,4096\n")), "no kernel is listed");
}

Test(trace_list, a_folder_s_grouped_list_comes_before_its_raw_one)
{
    list_of("kernel-1.traceg\n");
    scratch_file("kernelslist", "kernel-1.trace\n");
    cr_assert_str_eq(meaning_of(scratch_path("")), LAUNCH);
}

Test(trace_list, of_several_contexts_one_must_be_named)
{
    cr_assert_eq(mkdir(scratch_path("traces"), 0777), 0);
    scratch_file("traces/kernelslist_ctx_0x1", "kernel-1.trace\n");
    scratch_file("traces/kernelslist_ctx_0x2", "kernel-2.trace\n");
    assert_contains(refusal_of(scratch_path("")), "there are 2 command lists here");
}

Test(trace_list, a_fault_after_a_whole_kernel_can_be_put_off)
{
    const char *const endings[] = {"kernel-2.traceg\nkernel-1.traceg\n", "MemcpyHtoD,0x00"};
    for (size_t i = 0; i < 2; i++) {
        ww_error error;
        const char *list = list_of(text_of("kernel-1.traceg\n%s", endings[i])), *refusal = refusal_of(list);
        struct trace *trace = trace_open(list, &(struct trace_options){.may_be_cut = true}, &error);
        cr_assert_not_null(trace, "%s", error.message);
        cr_assert_eq(trace_summary(trace)->launch_count, i ? 2 : 3);
        cr_assert_null(launch_open(trace, 1, &error));
        assert_contains(error.message, i ? "a copy needs" : "cannot find kernel-2.traceg");
        assert_contains(refusal, "(--keep-whole-kernels keeps the launches up to number 1)");
        trace_close(trace);
    }
}

static const char *identity_of(const char *path, bool is_read_first)
{
    ww_error error;
    char identity[TRACE_IDENTITY_BYTES];
    struct trace *trace = trace_open(path, NULL, &error);
    FILE *ignored = tmpfile();
    cr_assert(!is_read_first || dump_command(ignored, trace, 0, &error));
    cr_assert(trace_identity(trace, identity, &error));
    fclose(ignored);
    trace_close(trace);
    return text_of("%s", identity);
}

Test(trace_list, the_identity_covers_every_byte_whether_or_not_it_was_read)
{
    const char *list = list_of("kernel-1.traceg\n");
    scratch_file("kernel-1.traceg", text_of("%s%200000s", kernel_of(3, EXIT_LINE), "# a"));
    const char *identity = identity_of(list, false);
    cr_assert_str_eq(identity_of(list, true), identity);
    scratch_file("kernel-1.traceg", text_of("%s%200000s", kernel_of(3, EXIT_LINE), "# b"));
    cr_assert_str_neq(identity_of(list, true), identity);
}
