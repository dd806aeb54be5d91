/* Runs each unusual or broken trace of tests/cases, where cases.csv gives its right result. */
#include "trace/reading.h"

#include "base/table.h"
#include <regex.h>
#include <unistd.h>

static const char *cell(const struct table *cases, size_t row, const char *column)
{
    return table_text(cases, row, table_column(cases, column));
}

static bool matches(const char *pattern, const char *text)
{
    regex_t regex;
    cr_assert_eq(regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB), 0);
    const bool found = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}

static void check_case(const struct table *cases, size_t row)
{
    const char *name = cell(cases, row, "name"), *model = cell(cases, row, "model"), *db = scratch_path(name);
    const char *trace = text_of("tests/cases/%s/%s", name, cell(cases, row, "entry"));
    const struct outcome outcome = WARPWATT("run", trace, "--db", db, *model ? "--model" : NULL, model);
    cr_expect_str_eq(text_of("%d", outcome.status), cell(cases, row, "status"), "%s: %s", name, outcome.err);
    cr_expect(matches(cell(cases, row, "stderr"), outcome.err), "%s: %s", name, outcome.err);
    const char *counts = "";
    if (access(db, F_OK) == 0)
        counts = sql_text(db, text_of("SELECT warp_insts, thread_insts FROM run_summary WHERE status = '%s'",
                                      strcmp(name, "missing-blocks") ? "complete" : "partial"));
    if (outcome.status) {
        cr_expect_str_empty(counts, "%s", name);
        return;
    }
    cr_expect_str_eq(counts, text_of("%s|%s", cell(cases, row, "warp_insts"), cell(cases, row, "thread_insts")), "%s",
                     name);
    cr_expect_str_eq(meaning_of(unpacked(packed(trace))), meaning_of(trace), "%s", name);
}

Test(cases, each_gives_its_counts_or_its_error)
{
    ww_error error;
    struct table cases;
    const char *path = "tests/cases/cases.csv";
    cr_assert(table_parse(&cases, path, file_text(path), (const char *[]){"name", NULL}, &error), "%s", error.message);
    cr_assert_geq(cases.row_count, 30);
    for (size_t row = 0; row < cases.row_count; row++)
        check_case(&cases, row);
    table_free(&cases);
}

Test(cases, the_kernels_before_a_cut_can_be_kept_as_a_partial_run)
{
    const char *const endings[] = {"cut.traceg\n", "missing.traceg\n", "MemcpyHtoD,0x00"};
    scratch_file("whole.traceg", file_text("tests/cases/clean/kernel-1.traceg"));
    scratch_file("cut.traceg", file_text("tests/cases/cut-mid-line/kernel-1.traceg"));
    for (int i = 0; i < 6; i++) {
        const char *list = scratch_file("kernelslist.g", text_of("whole.traceg\nwhole.traceg\n%s", endings[i / 2]));
        const char *db = scratch_path(text_of("%d.db", i)), *threads = i % 2 ? "2" : "1";
        cr_assert_eq(WARPWATT("run", list, "--db", scratch_path("refused.db"), "--threads", threads).status, 1);
        WARPWATT_OK("run", list, "--db", db, "--threads", threads, "--keep-whole-kernels");
        cr_assert_str_eq(sql_text(db, "SELECT status, warp_insts FROM run_summary"), "partial|56");
    }
}

Test(cases, the_kernels_before_a_cut_can_be_chosen_counted_and_packed)
{
    scratch_file("whole.traceg", file_text("tests/cases/clean/kernel-1.traceg"));
    scratch_file("cut.traceg", file_text("tests/cases/cut-mid-line/kernel-1.traceg"));
    const char *list = scratch_file("kernelslist.g", "whole.traceg\ncut.traceg\nwhole.traceg\nkernel-4.tra");
    const char *db = scratch_path("results.db"), *packed_path = scratch_path("whole.wwt");
    assert_contains(WARPWATT("info", list).err, "--keep-whole-kernels");
    assert_contains(WARPWATT("run", list, "--db", db, "--kernels", "2").err, "--keep-whole-kernels");
    assert_contains(WARPWATT_OK("info", list, "--keep-whole-kernels", "--show", "summary", "--format", "csv"),
                    ",1,1,28,832,");
    assert_contains(WARPWATT_OK("info", list, "--kernels", "1,3", "--show", "summary", "--format", "csv"),
                    ",1,2,56,1664,");
    WARPWATT_OK("run", list, "--db", db, "--kernels", "3");
    assert_contains(WARPWATT("pack", list, "--keep-whole-kernels", "-o", packed_path).err, "up to number 1 are kept");
    cr_assert_str_eq(meaning_of(packed_path), meaning_of(scratch_path("whole.traceg")));
}

Test(cases, a_kernel_that_lacks_blocks_is_partial_and_the_run_goes_on)
{
    scratch_file("few.traceg", file_text("tests/cases/missing-blocks/kernel-1.traceg"));
    scratch_file("whole.traceg", file_text("tests/cases/clean/kernel-1.traceg"));
    const char *list = scratch_file("kernelslist.g", "few.traceg\nwhole.traceg\n"), *db = scratch_path("results.db");
    assert_contains(WARPWATT("run", list, "--db", db).err, "few.traceg: the kernel holds only 2 of its grid's");
    cr_assert_str_eq(sql_text(db, "SELECT status, warp_insts FROM run_summary"), "partial|56");
}

Test(cases, kernels_of_two_gpus_are_refused_until_one_is_chosen)
{
    const char *kernel = file_text("tests/cases/clean/kernel-1.traceg"), *db = scratch_path("results.db");
    scratch_file("a.traceg", text_of("-gpu id = 0\n%s", kernel));
    scratch_file("b.traceg", text_of("-gpu id = 1\n%s", kernel));
    const char *list = scratch_file("kernelslist.g", "a.traceg\nb.traceg\nb.traceg\n");
    assert_contains(WARPWATT("run", list, "--db", scratch_path("refused.db")).err, "--kernels gpu=1");
    WARPWATT_OK("run", list, "--db", db, "--kernels", "gpu=1");
    WARPWATT_OK("run", list, "--db", db, "--kernels", "1-2,gpu=1");
    cr_assert_str_eq(sql_text(db, "SELECT group_concat(warp_insts) FROM run_summary"), "56,28");
}
