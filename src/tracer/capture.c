/* Runs launches on the interpreter, and writes them as a packed trace. */
#include "tracer/capture.h"

#include "trace/packed/packer.h"
#include "trace/sass/list.h"
#include "tracer/steps.h"
#include <inttypes.h>

struct open_block {
    struct capture *capture;
    struct open_block *next;
    struct dimensions id;
    bool has_ended;
    struct warp_log warps[];
};

struct capture {
    struct packer packer;
    struct step_maker maker;
    byte_array list;
    uint32_t command_count;
    struct intern_table kernel_keys;
    ARRAY(struct traced_kernel *) kernels;

    /* The launch that is running. Blocks are written in the order that they began, and their memory is used again. */
    struct launch launch;
    struct traced_kernel *kernel;
    struct dimensions cluster;
    struct open_block *oldest, *newest, *spare;
};

struct capture *capture_open(FILE *stream, const char *name, ww_error *error)
{
    struct capture *capture = calloc(1, sizeof *capture);
    if (!capture)
        return fail_memory(error), NULL;
    capture->packer.writer = (struct frame_writer){.stream = stream, .name = name, .is_hurried = true};
    frame_writer_start(&capture->packer.writer);
    return capture;
}

static bool add_command(struct capture *capture, const char *line, ww_error *error)
{
    if (capture->command_count++ == MOST_COMMANDS)
        return fail(error, "there are more than the limit of %d copies and launches; trace a shorter run",
                    MOST_COMMANDS);
    return bytes_append_line(&capture->list, line, strlen(line)) || fail_memory(error);
}

bool capture_copy(struct capture *capture, uint64_t address, uint64_t bytes, ww_error *error)
{
    char line[64];
    snprintf(line, sizeof line, "MemcpyHtoD,0x%016" PRIx64 ",%" PRIu64, address, bytes);
    return add_command(capture, line, error);
}

static struct dimensions dimensions_of(const uint32_t sizes[3])
{
    return (struct dimensions){sizes[0], sizes[1], sizes[2]};
}

static void *begin_block(void *context, const uint32_t index[3], ww_error *error)
{
    struct capture *capture = context;
    struct open_block *block = capture->spare;
    if (block)
        capture->spare = block->next;
    else if (!(block = calloc(1, sizeof *block + launch_warp_count(&capture->launch) * sizeof *block->warps)))
        return fail_memory(error), NULL;
    *block = (struct open_block){.capture = capture, .id = dimensions_of(index)};
    *(capture->oldest ? &capture->newest->next : &capture->oldest) = block;
    return capture->newest = block;
}

static bool add_step(void *context, uint32_t warp, const struct sass_step *step, ww_error *error)
{
    struct open_block *block = context;
    return steps_add(&block->capture->maker, block->capture->kernel, step, &block->warps[warp], error);
}

static struct block_place place_of(struct dimensions id, struct dimensions size)
{
    if (!size.x)
        return (struct block_place){.id = id};
    const struct dimensions within = {id.x % size.x, id.y % size.y, id.z % size.z};
    return (struct block_place){.id = id,
                                .cluster = {id.x / size.x, id.y / size.y, id.z / size.z},
                                .within_cluster = within,
                                .cluster_rank = (within.z * size.y + within.y) * size.x + within.x,
                                .names_cluster = true};
}

static bool write_block(struct capture *capture, struct open_block *open, ww_error *error)
{
    struct encoder *encoder = &capture->packer.encoder;
    const struct block_place place = place_of(open->id, capture->cluster);
    const struct block block = {.id = open->id,
                                .warp_count = launch_warp_count(&capture->launch),
                                .instruction_count = capture->kernel->code->instruction_count};
    bool written = encoder_begin_block(encoder, &block, &place, error);
    for (uint32_t warp = 0; written && warp < block.warp_count; warp++)
        written = warp_log_encode(&open->warps[warp], &capture->maker.store, encoder, error);
    return written;
}

static bool end_block(void *context, void *ended, ww_error *error)
{
    struct capture *capture = context;
    ((struct open_block *)ended)->has_ended = true;
    for (struct open_block *block; (block = capture->oldest) && block->has_ended;) {
        if (!write_block(capture, block, error))
            return false;
        capture->oldest = block->next;
        block->next = capture->spare;
        capture->spare = block;
    }
    return true;
}

static void free_blocks(struct capture *capture, struct open_block **first)
{
    for (struct open_block *block; (block = *first); free(block)) {
        *first = block->next;
        for (uint32_t warp = 0; warp < launch_warp_count(&capture->launch); warp++)
            warp_log_free(&block->warps[warp], &capture->maker.store);
    }
}

/* NULL without memory. */
static struct traced_kernel *find_kernel(struct capture *capture, const struct captured_launch *launch)
{
    const char *name = launch->launch->kernel;
    struct code *code = codes_find(&capture->maker.codes, name, strlen(name), launch->architecture);
    const void *const key[] = {code, launch->program};
    const uint32_t number = code ? intern(&capture->kernel_keys, key, sizeof key) : INTERN_NONE;
    if (number == INTERN_NONE || !array_extend(&capture->kernels, (size_t)number + 1))
        return NULL;
    struct traced_kernel **kernel = &capture->kernels.items[number];
    if (!*kernel &&
        (*kernel = calloc(1, sizeof **kernel + sass_instruction_count(launch->program) * sizeof(struct site)))) {
        (*kernel)->code = code;
        (*kernel)->tracer_version = tracer_version_for(launch->program, name, launch->architecture);
    }
    return *kernel;
}

static void print_header(FILE *stream, const struct capture *capture, const struct captured_launch *captured)
{
    const struct launch *launch = &capture->launch;
    fprintf(stream, "-kernel name = %s\n-kernel id = %u\n", launch->name, launch->traced_id);
    fprintf(stream, "-grid dim = (%u,%u,%u)\n", launch->grid.x, launch->grid.y, launch->grid.z);
    fprintf(stream, "-block dim = (%u,%u,%u)\n", launch->block.x, launch->block.y, launch->block.z);
    fprintf(stream, "-shmem = %" PRIu64 "\n-nregs = %u\n", launch->shared_bytes, launch->registers);
    fprintf(stream, "-binary version = %u\n-cuda stream id = %" PRIu64 "\n", launch->architecture, launch->stream);
    fprintf(stream, "-shmem base_addr = 0x%016" PRIx64 "\n", launch->shared_base);
    fprintf(stream, "-local mem base_addr = 0x%016" PRIx64 "\n", launch->local_base);
    fprintf(stream, "-nvbit version = emulated\n-accelsim tracer version = %u\n", capture->kernel->tracer_version);
    fprintf(stream, "-enable lineinfo = 1\n-waits for = 0x%" PRIx64 "\n", captured->waits_for);
    if (captured->model)
        fprintf(stream, "-traced for = %s\n", captured->model);
    if (captured->range)
        fprintf(stream, "-nvtx range = %s\n", captured->range);
}

static bool begin_launch(struct capture *capture, const struct captured_launch *captured, ww_error *error)
{
    const struct sass_launch *launch = captured->launch;
    if (!(capture->kernel = find_kernel(capture, captured)))
        return fail_memory(error);
    capture->cluster = dimensions_of(launch->cluster);
    capture->launch = (struct launch){.name = launch->kernel,
                                      .traced_id = (uint32_t)launch->serial,
                                      .code = capture->kernel->code,
                                      .grid = dimensions_of(launch->grid),
                                      .block = dimensions_of(launch->block),
                                      .shared_bytes = launch->static_shared_bytes + launch->dynamic_shared_bytes,
                                      .registers = launch->registers,
                                      .architecture = captured->architecture,
                                      .warp_lanes = WARP_LANES,
                                      .stream = captured->stream,
                                      .shared_base = SASS_SHARED_WINDOW,
                                      .local_base = SASS_LOCAL_WINDOW};
    byte_array header = {0};
    FILE *stream = open_memstream(&header.items, &header.count);
    if (!stream)
        return fail_memory(error);
    print_header(stream, capture, captured);
    const bool begun = (fclose(stream) == 0 || fail_memory(error)) && add_command(capture, LIST_LAUNCH, error) &&
                       packer_begin_launch(&capture->packer, &capture->launch, &header, error);
    free(header.items);
    return begun;
}

bool capture_launch(struct capture *capture, const struct captured_launch *launch, struct sass_totals *totals,
                    ww_error *error)
{
    const struct sass_sink sink = {capture, begin_block, add_step, end_block};
    const bool captured = begin_launch(capture, launch, error) &&
                          sass_run(launch->program, launch->launch, launch->device, &sink, totals, error) &&
                          packer_end_launch(&capture->packer, error);
    free_blocks(capture, &capture->oldest);
    free_blocks(capture, &capture->spare);
    return captured;
}

bool capture_finish(struct capture *capture, ww_error *error)
{
    return packer_finish(&capture->packer, &capture->list, &capture->maker.codes, error);
}

void capture_free(struct capture *capture)
{
    if (!capture)
        return;
    packer_free(&capture->packer);
    step_maker_free(&capture->maker);
    array_free(&capture->list);
    intern_free(&capture->kernel_keys);
    for (size_t i = 0; i < capture->kernels.count; i++)
        free(capture->kernels.items[i]);
    array_free(&capture->kernels);
    free(capture);
}
