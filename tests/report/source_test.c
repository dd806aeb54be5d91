/* The profile beside the source, and nvdisasm's listings. */
#include "report/fixture.h"

#include "report/listing.h"

static void make_named_kernel(void)
{
    fixture_make();
    fixture_change("UPDATE codes SET name = 'void space::copy<int>(int*)' WHERE code_id = 1");
}

TestSuite(report_source, .init = make_named_kernel);

static const char *source(void)
{
    return scratch_file(
        "copy.cu", "__global__ void copy(int *x) {\r\n\tint a = x[0];\r\n\tx[1] = a + 1;\r\n}\r\n\r\nint main();\r\n");
}

static const char *listing(const char *second_opcode)
{
    return scratch_file("listing.txt", text_of("\t.section\t.text.first_code,\"ax\",@progbits\n"
                                               "\t//## File \"/build/load.cuh\", line 1\n"
                                               "  /*0000*/  @P0 LDG.E.SYS R0, [R2] ;\n"
                                               "\t//## File \"/build/copy.cu\", line 2\n"
                                               "  /*0010*/  %s R0, R0, 1 ;\n"
                                               "  /*0020*/  STG.E [R2], R0 ;\n",
                                               second_opcode));
}

Test(report_source, a_line_shows_the_stalls_that_it_suffers_and_causes)
{
    const char *csv = REPORT_CSV("source", "--source", source());
    cr_assert_eq(count_of_parts(csv, "\n"), 3);
    assert_cell(csv, 1, "caused%", 90);
    assert_cell(csv, 1, "energy%", 60);
    assert_cell(csv, 2, "stall%", 100);
    assert_cell(csv, 2, "sectors", 8);
    cr_assert_str_eq(csv_cell(csv, 1, "source"), "\"    int a = x[0];\"");
}

Test(report_source, a_kernel_belongs_to_the_file_that_defines_it)
{
    const char *caller = scratch_file("a.cu", "int main() {\ncopy<int><<<1, 1>>>(x);\n}\n");
    const char *other = scratch_file("z.cu", "__global__ void memcopy(int *x) {\n\n\n}\n");
    assert_contains(
        csv_cell(REPORT_CSV("lines", "--source", caller, "--source", source(), "--source", other), 1, "file"),
        "copy.cu");
    assert_refused(TRY_REPORT("source", "--source", other), "none of this run's kernels is named in the source");
}

Test(report_source, a_listing_gives_files_lines_and_operands_to_a_trace_without_lines)
{
    fixture_change("UPDATE instructions SET source_line = 0");
    assert_refused(TRY_REPORT("lines"), "--listing");
    const char *csv = REPORT_CSV("lines", "--listing", listing("FADD"), "--source", source());
    cr_assert_str_eq(csv_cell(csv, 1, "file"), scratch_path("copy.cu"));
    cr_assert_str_eq(csv_cell(csv, 1, "source"), "\"int a = x[0];\"");
    cr_assert_str_eq(csv_cell(csv, 2, "file"), "/build/load.cuh");
    assert_contains(REPORT("instructions", "--listing", listing("FADD")), "@P0 LDG.E.SYS R0, [R2]");
}

Test(report_source, a_run_without_a_profile_says_so_and_does_not_blame_the_trace)
{
    fixture_change("DELETE FROM waits; DELETE FROM instructions");
    assert_refused(TRY_REPORT("lines"), "no instruction profile");
    assert_refused(TRY_REPORT("source", "--source", source()), "no instruction profile");
}

Test(report_source, a_listing_of_another_build_is_refused)
{
    assert_refused(TRY_REPORT("lines", "--listing", listing("FADD32I")),
                   "listing.txt: only 2 of 3 traced instructions");
    assert_refused(TRY_REPORT("lines", "--listing", "tests/fuzz/seeds/listing/two-kernels.txt"),
                   "none of this run's kernels");
}

static bool note(void *context, const struct listed_instruction *one, ww_error *error)
{
    (void)error;
    const char **notes = context;
    *notes = text_of("%s%.*s %x %.*s:%u %.*s\n", *notes, (int)one->kernel.length, one->kernel.start, one->pc,
                     (int)one->file.length, one->file.start, one->line, (int)one->text.length, one->text.start);
    return true;
}

static const char *parsed(const char *text)
{
    ww_error error;
    const char *notes = "";
    return listing_parse(text, "F", note, &notes, &error) ? notes : text_of("%s", error.message);
}

Test(report_listing, real_output_gives_each_instruction_the_last_location)
{
    const char *notes = parsed(file_text("tests/fuzz/seeds/listing/two-kernels.txt"));
    assert_contains(notes, "count 120 src/two.cu:3 FADD R0, R0, R0\n");
    assert_contains(notes, "_Z5scalefPf 50 src/add.cuh:3 FMUL R5, R0, c[0x0][0x160]\n_Z5scalefPf 60 src/two.cu:7 STG");
}

Test(report_listing, inlined_code_belongs_to_its_outermost_call_and_data_is_skipped)
{
    cr_assert_str_eq(parsed(".section .debug_line,\"\"\n/*0000*/ .byte 0x07\n.section .text.k,\"ax\"\n"
                            "//## File \"a.h\", line 3 inlined at \"k.cu\", line 7\n//## File \"k.cu\", line 7\n"
                            "/*0008*/ { MOV R1, R2 ; /* 0x00000a00ff017624 */\n /* 0x000fe400078e00ff */\n"),
                     "k 8 k.cu:7 MOV R1, R2\n");
}

Test(report_listing, a_useless_listing_says_what_to_do)
{
    assert_contains(parsed("int main() {}"), "F: holds no instructions");
    assert_contains(parsed(".section .text.k\n/*0000*/ EXIT ;"), "compile with -lineinfo");
    assert_contains(parsed(".section .text.k\n//## File \"k.cu\", line\n"), "F:2: expected");
}
