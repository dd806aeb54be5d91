#include "base/escape.h"
#include "base/rows.h"
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <math.h>

static const char *written(ww_format format, const char *const *texts, const double *values, size_t count)
{
    const ww_output output = {fopen(scratch_path("rows"), "w"), format};
    ww_error error;
    struct rows *rows = rows_open(&output, (const char *[]){"name", "watts"}, 2, &error);
    for (size_t i = 0; i < count; i++) {
        rows_text(rows, texts[i]);
        rows_real(rows, values[i]);
    }
    cr_assert(rows_close(rows, &error));
    fclose(output.stream);
    return file_text(scratch_path("rows"));
}

static const char *one_row(ww_format format, const char *text, double value)
{
    const char *all = written(format, &text, &value, 1);
    return format == WW_FORMAT_JSON ? all : strchr(all, '\n') + 1;
}

Test(rows, a_table_lines_up_text_and_decimal_points)
{
    cr_assert_str_eq(written(WW_FORMAT_TABLE, (const char *[]){"caf\xc3\xa9", "reduce", NULL, "x"},
                             (double[]){1.25, 1234567.8, 10.0 / 3, NAN}, 4),
                     "name            watts\n"
                     "caf\xc3\xa9          1.25\n"
                     "reduce  1234568\n"
                     "              3.33333\n"
                     "x\n");
}

Test(rows, a_table_cannot_drive_the_terminal)
{
    cr_assert_str_eq(one_row(WW_FORMAT_TABLE, "\033[2J\xff\xc2\x9b", NAN), "\\x1b[2J\\xff\\xc2\\x9b\n");
}

Test(rows, csv_quotes_only_what_needs_it)
{
    cr_assert_str_eq(one_row(WW_FORMAT_CSV, "f<a, \"b\">", -0.1), "\"f<a, \"\"b\"\">\",-0.1\n");
    cr_assert_str_eq(one_row(WW_FORMAT_CSV, "plain", INFINITY), "plain,\n");
    cr_assert_str_eq(one_row(WW_FORMAT_CSV, "", 2), "\"\",2\n");
}

Test(rows, csv_text_is_never_a_formula)
{
    const char *formulas[] = {"=SUM(A1)", "+1", "-1", "@x", "\t=1", " =1"};
    for (size_t i = 0; i < 6; i++)
        cr_assert_str_eq(one_row(WW_FORMAT_CSV, formulas[i], 1), text_of("\"'%s\",1\n", formulas[i]));
}

Test(rows, json_is_valid_whatever_the_text)
{
    cr_assert_str_eq(one_row(WW_FORMAT_JSON, "\"\\\n</\xff", NAN),
                     "[{\"name\": \"\\\"\\\\\\u000a\\u003c/\\ufffd\", \"watts\": null}]\n");
    cr_assert_str_eq(written(WW_FORMAT_JSON, NULL, NULL, 0), "[]\n");
}

Test(rows, numbers_read_back_exactly)
{
    srand48(1);
    for (int i = 0; i < 1000; i++) {
        char text[REAL_TEXT_BYTES];
        const double value = ldexp(drand48() - 0.5, (int)(lrand48() % 200) - 100) / 3;
        format_real(text, value, 0);
        cr_assert_eq(strtod(text, NULL), value, "%s", text);
    }
}

Test(rows, long_text_is_cut_between_characters)
{
    FILE *stream = fopen(scratch_path("cut"), "w");
    cr_assert_eq(escape_terminal(stream, "a\xc3\xa9zzzz", 5), 5);
    fclose(stream);
    cr_assert_str_eq(file_text(scratch_path("cut")), "a\xc3\xa9...");
}

Test(rows, a_failed_write_is_an_error)
{
    const ww_output output = {fopen("/dev/full", "w"), WW_FORMAT_CSV};
    ww_error error;
    cr_assert_not(rows_close(rows_open(&output, (const char *[]){"name"}, 1, &error), &error));
    cr_assert_str_eq(error.message, "cannot write the output: No space left on device");
    fclose(output.stream);
}
