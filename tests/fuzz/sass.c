/* Fuzzes the SASS interpreter: loads a listing, and runs its first kernel for a while. */
#include "tracer/sass/sass.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 2000 };

struct trial {
    _Alignas(16) uint8_t memory[4096];
    unsigned steps;
};

static bool find_allocation(void *context, uint64_t address, struct sass_allocation *found)
{
    struct trial *trial = context;
    *found = (struct sass_allocation){0, sizeof trial->memory, trial->memory};
    return address < sizeof trial->memory;
}

static void *begin_block(void *context, const uint32_t index[3], ww_error *error)
{
    (void)index, (void)error;
    return context;
}

static bool step(void *block, uint32_t warp, const struct sass_step *step, ww_error *error)
{
    if (warp > 1 || !step->active || step->executed & ~step->active)
        abort();
    return ++((struct trial *)block)->steps < MOST_STEPS || fail(error, "enough");
}

static bool end_block(void *context, void *block, ww_error *error)
{
    (void)context, (void)block, (void)error;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    ww_error error = {0};
    struct sass_program *program = text ? sass_load(text, 90, NULL, &error) : NULL;
    if (program && sass_instruction_count(program)) {
        struct trial trial = {0};
        struct sass_launch launch = {.kernel = sass_instruction_at(program, 0)->function,
                                     .grid = {2, 1, 1},
                                     .block = {40, 1, 1},
                                     .resident_blocks = 2};
        struct sass_device device = {.context = &trial, .find_allocation = find_allocation};
        struct sass_sink sink = {&trial, begin_block, step, end_block};
        if (!sass_run(program, &launch, &device, &sink, NULL, &error) && !*error.message)
            abort();
    }
    sass_free(program);
    free(text);
    return 0;
}
