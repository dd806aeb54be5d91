/* Runs SASS on a device with one allocation. */
#include "tracer/sass/bench.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool find_allocation(void *context, uint64_t address, struct sass_allocation *found)
{
    struct bench *bench = context;
    *found = (struct sass_allocation){BENCH_ADDRESS, sizeof bench->words, bench->words};
    return address - BENCH_ADDRESS < sizeof bench->words;
}

/* Texture 1 is the allocation's first four words, as floats that are blended. */
static const struct sass_texture *find_texture(void *context, uint32_t handle)
{
    (void)context;
    static const struct sass_texture line = {BENCH_ADDRESS,        4, 1, 1, 16, 1, 4, SASS_FLOAT, {SASS_CLAMP},
                                             .linear_filter = true};
    return handle == 1 ? &line : NULL;
}

static void print(void *context, const char *text, size_t length)
{
    struct bench *bench = context;
    size_t used = strlen(bench->printed);
    snprintf(bench->printed + used, sizeof bench->printed - used, "%.*s", (int)length, text);
}

static void *begin_block(void *context, const uint32_t index[3], ww_error *error)
{
    (void)index, (void)error;
    struct bench *bench = context;
    if (++bench->open_blocks > bench->most_open_blocks)
        bench->most_open_blocks = bench->open_blocks;
    return bench;
}

static bool step(void *block, uint32_t warp, const struct sass_step *step, ww_error *error)
{
    (void)error;
    struct bench *bench = block;
    size_t used = strlen(bench->steps);
    if (warp == 0)
        snprintf(bench->steps + used, sizeof bench->steps - used, "%x:%x ", step->instruction->pc, step->active);
    return true;
}

static bool end_block(void *context, void *block, ww_error *error)
{
    (void)block, (void)error;
    ((struct bench *)context)->open_blocks--;
    return true;
}

static unsigned or_default(unsigned given, unsigned usual)
{
    return given ? given : usual;
}

bool bench_run_listing(struct bench *bench, const char *listing, const char *kernel)
{
    unsigned architecture = or_default(bench->architecture, 80);
    uint32_t bank[0x100] = {[0x160 / 4] = architecture < 90 ? BENCH_ADDRESS : 0, [0x210 / 4] = BENCH_ADDRESS};
    struct sass_launch launch = {.kernel = kernel,
                                 .grid = {or_default(bench->blocks, 1), 1, 1},
                                 .block = {or_default(bench->threads, 32), 1, 1},
                                 .cluster = {bench->cluster},
                                 .static_shared_bytes = 1024,
                                 .resident_blocks = or_default(bench->resident_blocks, 8),
                                 .banks = {{bank, sizeof bank}}};
    struct sass_device device = {
        .context = bench, .find_allocation = find_allocation, .find_texture = find_texture, .print = print};
    struct sass_sink sink = {bench, begin_block, step, end_block};
    struct sass_program *program = sass_load(listing, architecture, NULL, &bench->error);
    bool ran = program && sass_run(program, &launch, &device, &sink, &bench->totals, &bench->error);
    sass_free(program);
    return ran;
}

bool bench_run(struct bench *bench, const char *code)
{
    char *listing;
    size_t length;
    FILE *out = open_memstream(&listing, &length);
    fputs(".type vprintf,@function\n.type cudaLaunchDevice,@function\n.text.test:\n//## File \"test.cu\", line 7\n",
          out);
    const char *at =
        text_of("S2R R0, SR_TID.X; MOV R1, c[0x0][0x28]; LEA R2, R0, c[0x0][0x210], 0x2; MOV R3, RZ; %s EXIT;", code);
    for (int span; *(at += strspn(at, " ")); at += span) {
        span = (int)strcspn(at, ":;") + 1;
        fprintf(out, "%s%.*s\n", at[span - 1] == ';' ? "/*0*/ " : "", span, at);
    }
    fclose(out);
    bool ran = bench_run_listing(bench, listing, "test");
    free(listing);
    return ran;
}

uint32_t bench_result(const char *code, unsigned lane)
{
    struct bench bench = {0};
    cr_assert(bench_run(&bench, text_of("%s STG.E [R2.64], R4;", code)), "%s", bench.error.message);
    return bench.words[lane];
}
