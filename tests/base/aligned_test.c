/* Tables that fit a terminal, and names that stay distinct when they are shortened. */
#include "base/aligned.h"
#include "base/escape.h"
#include "base/short_names.h"
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* `texts` are the names and then the cells, and end with NULL. */
static const char *fitted(size_t width, size_t column_count, const char *const *texts)
{
    FILE *stream = fopen(scratch_path("table"), "w");
    struct aligned *table = aligned_open(stream, texts, column_count, width);
    for (texts += column_count; *texts; texts++)
        cr_assert(aligned_put(table, (struct cell){isdigit(**texts) ? CELL_NUMBER : CELL_TEXT, *texts}));
    cr_assert(aligned_flush(table));
    aligned_free(table);
    fclose(stream);
    return file_text(scratch_path("table"));
}

Test(aligned, columns_that_do_not_fit_continue_below_with_the_id_and_name)
{
    cr_assert_str_eq(
        fitted(26, 5,
               (const char *[]){"id", "name", "cycles", "seconds", "joules", "1", "gemm", "100", "0.5", "7", NULL}),
        "id  name  cycles  seconds\n"
        " 1  gemm     100      0.5\n"
        "\n"
        "id  name  joules\n"
        " 1  gemm       7\n");
}

Test(aligned, a_sentence_in_the_last_column_wraps)
{
    cr_assert_str_eq(
        fitted(36, 2, (const char *[]){"name", "finding", "gemm", "Limited by DRAM latency, with few warps.", NULL}),
        "name  finding\n"
        "gemm  Limited by DRAM latency, with\n"
        "      few warps.\n");
}

Test(aligned, a_long_name_gives_way_to_the_figures)
{
    cr_assert_str_eq(
        fitted(38, 2, (const char *[]){"name", "cycles", "void outer::inner::scale<outer::half, 128>", "9", NULL}),
        "name                            cycles\n"
        "scale<half, 128>                     9\n");
}

Test(aligned, names_that_begin_alike_show_the_word_that_tells_them_apart)
{
    const char *names[] = {"void at::vectorized_elementwise_kernel<4, at::Fill<float>, at::Array<char*, 1> >",
                           "void at::vectorized_elementwise_kernel<4, at::Add<float>, at::Array<char*, 1> >",
                           "ampere_sgemm_128x64_sliced1x4_stages_nn", "ampere_sgemm_128x64_sliced1x4_stages_tn",
                           "aten::mm"};
    struct arena arena = {0};
    cr_assert(names_shorten(names, 5, 28, &arena));
    cr_assert_str_eq(names[0], "vectorized_...Fill<float>...");
    cr_assert_str_eq(names[1], "vectorized_...Add<float>,...");
    cr_assert_str_eq(names[3], "ampere_sgem...d1x4_stages_tn");
    cr_assert_str_eq(names[4], "aten::mm");
    arena_free(&arena);
}

Test(aligned, shortened_names_fit_and_are_equal_only_if_the_whole_ones_are)
{
    enum { NAMES = 60 };
    static const char *const words[] = {"a::", "kernel_of_some_length", "<", ">", ", ", "float", "\xc3\xa9", "\033",
                                        "4"};
    srand48(1);
    for (size_t columns = LEAST_SHORT_COLUMNS; columns < 48; columns += 5) {
        const char *wholes[NAMES], *names[NAMES];
        for (size_t i = 0; i < NAMES; i++) {
            wholes[i] = "void a::same_beginning_for_all";
            for (long count = lrand48() % 8; count > 0; count--)
                wholes[i] = text_of("%s%s", wholes[i], words[lrand48() % 9]);
            names[i] = wholes[i];
        }
        struct arena arena = {0};
        cr_assert(names_shorten(names, NAMES, columns, &arena));
        for (size_t i = 0; i < NAMES; i++) {
            cr_assert_leq(escape_terminal(NULL, names[i], SIZE_MAX), columns, "%s", names[i]);
            for (size_t j = 0; j < i; j++)
                cr_assert_eq(strcmp(names[i], names[j]) == 0, strcmp(wholes[i], wholes[j]) == 0, "%s", names[i]);
        }
        arena_free(&arena);
    }
}
