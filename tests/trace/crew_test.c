#include "trace/reading.h"

static const struct trace_options crewed = {.read_ahead = true, .threads = 6};

enum { BLOCKS = 800, LINES = 250 };

/* 10 MB of blocks. `oddity` stands in place of the last lines of one block, which is past the first rounds. */
static const char *long_kernel(const char *oddity)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    fprintf(stream, "-kernel name = k\n-grid dim = (%d,1,1)\n-block dim = (32,1,1)\n-binary version = 80\n", BLOCKS);
    for (int block = 0; block < BLOCKS; block++) {
        fprintf(stream, "\n# a comment\n#BEGIN_TB\nthread block = %d,0,0\nwarp = 0\ninsts = %d\n", block, LINES + 1);
        for (int line = 0; line < LINES; line++) /* later blocks show new instructions */
            fprintf(stream, "%04x 00000007 1 R1 LDG.E 1 R2 4 2 0x%x %d 8\n", 16 * (line % (2 + block / 300)),
                    0x1000 + block, line % 2 ? 4 : block * line);
        fputs(block == 733 ? oddity : EXIT_LINE "#END_TB\n", stream);
    }
    fclose(stream);
    const char *path = scratch_bytes("kernel", text, length);
    free(text);
    return path;
}

Test(crew, gives_the_blocks_that_one_thread_gives)
{
    const char *path = long_kernel("0 0 0010 00000001 0 LDGSTS.E 0 4 2 0x10\n#END_TB\n");
    cr_assert(strcmp(meaning_with(path, crewed), meaning_of(path)) == 0);
}

Test(crew, gives_the_errors_that_one_thread_gives)
{
    const char *const oddities[] = {"nonsense\n", EXIT_LINE, EXIT_LINE "#END_TB\n#BEGIN_TB\nthread block = 733,0,0\n",
                                    EXIT_LINE "#END_TB\n#BEGIN_TB\nthread block = 1,0,0\n#END_TB\n"};
    for (size_t i = 0; i < sizeof oddities / sizeof *oddities; i++) {
        ww_error error;
        const char *path = long_kernel(oddities[i]);
        cr_assert_null(dump_trace(path, &crewed, &error));
        cr_assert_str_eq(error.message, refusal_of(path));
    }
}

Test(crew, leaves_a_very_long_block_and_what_follows_to_one_thread)
{
    const char *path = long_kernel(text_of("#%*s\n" EXIT_LINE "#END_TB\n", 9 << 20, ""));
    cr_assert(strcmp(meaning_with(path, crewed), meaning_of(path)) == 0);
}
