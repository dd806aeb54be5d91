/* Checks a launch as a GPU would, and runs it on the interpreter. */
#include "tracer/runtime/launch.h"

#include "base/demangle.h"
#include "tracer/runtime/device.h"
#include "tracer/runtime/heap.h"
#include "tracer/runtime/nvtx.h"
#include "tracer/runtime/occupancy.h"
#include "tracer/runtime/registry.h"
#include "tracer/runtime/textures.h"
#include <inttypes.h>

enum { GRID_WORKSPACE_BYTES = 64 };

static uint64_t launch_count;

/* A view is found at either of its addresses. */
static bool find_allocation(void *context, uint64_t address, struct sass_allocation *found)
{
    (void)context;
    const struct allocation *allocation = heap_find(pointer_to(address));
    if (!allocation)
        return false;
    const bool is_at_start = address - (uintptr_t)allocation->start < allocation->bytes;
    *found = (struct sass_allocation){(uintptr_t)(is_at_start ? allocation->start : allocation->data),
                                      allocation->bytes, allocation->data};
    return true;
}

static uint64_t allocate(void *context, uint64_t bytes)
{
    (void)context;
    return (uintptr_t)heap_allocate(bytes + !bytes, MEMORY_DEVICE);
}

static void release(void *context, uint64_t address)
{
    (void)context;
    const struct allocation *allocation = heap_find(pointer_to(address));
    if (address && (!allocation || allocation->start != pointer_to(address)))
        stop("a kernel frees 0x%" PRIx64 ", which is not the start of an allocation", address);
    if (address)
        heap_free(allocation);
}

static uint64_t volume(const uint32_t size[3])
{
    return (uint64_t)size[0] * size[1] * size[2];
}

static struct sass_launch plan(const struct kernel *kernel, const struct launch_request *request)
{
    const struct dim3 grid = request->grid, block = request->block, cluster = request->cluster;
    struct sass_launch launch = {.kernel = kernel->name,
                                 .grid = {grid.x, grid.y, grid.z},
                                 .block = {block.x, block.y, block.z},
                                 .cluster = {cluster.x, cluster.y, cluster.z},
                                 .static_shared_bytes = kernel->facts.shared_bytes,
                                 .dynamic_shared_bytes = (uint32_t)min_u64(request->shared_bytes, UINT32_MAX),
                                 .registers = kernel->facts.registers};
    if (volume(kernel->facts.cluster))
        memcpy(launch.cluster, kernel->facts.cluster, sizeof launch.cluster);
    if (volume(launch.cluster) <= 1)
        memset(launch.cluster, 0, sizeof launch.cluster);
    memcpy(launch.banks, kernel->banks, sizeof launch.banks);
    launch.resident_blocks =
        tracing_job()->model.gpu_sms * resident_blocks(kernel, (uint32_t)volume(launch.block), request->shared_bytes);
    return launch;
}

struct refusal {
    status code;
    const char *cause;
};

static struct refusal check(const struct kernel *kernel, const struct sass_launch *launch, bool is_cooperative)
{
    const uint32_t *grid = launch->grid, *block = launch->block, *cluster = launch->cluster;
    if (!volume(grid) || grid[0] > MOST_GRID_WIDTH || max_u32(grid[1], grid[2]) > MOST_GRID_HEIGHT)
        return (struct refusal){INVALID_CONFIGURATION, "its grid is empty or too large"};
    if (max_u32(block[0], block[1]) > MOST_BLOCK_THREADS || block[2] > MOST_BLOCK_DEPTH ||
        volume(block) - 1 >= MOST_BLOCK_THREADS)
        return (struct refusal){INVALID_CONFIGURATION, "its blocks are empty or too large"};
    if (kernel->facts.most_threads && volume(block) > kernel->facts.most_threads)
        return (struct refusal){INVALID_VALUE, "its blocks are larger than its __launch_bounds__"};
    if (launch->dynamic_shared_bytes > kernel->most_dynamic_shared_bytes)
        return (struct refusal){INVALID_VALUE, "it has more shared memory than cudaFuncSetAttribute has allowed"};
    if (!launch->resident_blocks)
        return (struct refusal){OUT_OF_RESOURCES, "a block does not fit on an SM"};
    if (cluster[0] && (volume(cluster) > most_cluster_blocks(kernel) || grid[0] % cluster[0] || grid[1] % cluster[1] ||
                       grid[2] % cluster[2]))
        return (struct refusal){INVALID_CLUSTER_SIZE, "its clusters are too large, or do not divide its grid"};
    if (is_cooperative && volume(grid) > launch->resident_blocks)
        return (struct refusal){COOPERATIVE_TOO_LARGE, "it is cooperative, and not all its blocks fit on the GPU"};
    return (struct refusal){SUCCESS, NULL};
}

/* To be freed. */
static struct sass_bank parameter_bank(const struct kernel *kernel, const struct launch_request *request)
{
    const struct cubin_kernel *facts = &kernel->facts;
    const uint32_t bytes = max_u32(kernel->banks[0].bytes, facts->parameters_end);
    char *bank = new_zeroed(bytes);
    if (request->packed)
        memcpy(bank + facts->parameters_start, request->packed,
               min_u64(request->packed_bytes, facts->parameters_end - facts->parameters_start));
    for (size_t i = 0; !request->packed && i < facts->parameters.count; i++)
        memcpy(bank + facts->parameters.items[i].offset, request->arguments[i], facts->parameters.items[i].bytes);
    return (struct sass_bank){bank, bytes};
}

static struct sass_totals execute(struct kernel *kernel, const struct sass_launch *launch, struct stream *stream)
{
    const struct job *job = tracing_job();
    const struct sass_device device = {NULL,     find_allocation, texture_find,      tracing_print,
                                       allocate, release,         job->model.gpu_sms};
    struct captured_launch captured = {.program = kernel_program(kernel),
                                       .launch = launch,
                                       .device = &device,
                                       .architecture = kernel->module->image.cubin.architecture,
                                       .model = job->model_is_built_in ? job->model.model_name : NULL,
                                       .range = nvtx_open_ranges()};
    struct sass_totals totals = {0};
    ww_error error = {0};
    if (tracing_traces(launch->serial, kernel->name, captured.range)) {
        stream_add_launch(stream, &captured);
        stop_unless(capture_launch(tracing_capture(), &captured, &totals, &error), &error);
    } else {
        stream_add_work(stream);
        stop_unless(sass_run(captured.program, launch, &device, NULL, &totals, &error), &error);
    }
    return totals;
}

/* Events see each launch take its latency, and every scheduler issue in every cycle. */
static void pass_time(struct sass_totals totals)
{
    const struct ww_model *model = &tracing_job()->model;
    const double cycles = (double)totals.warp_instructions / model->gpu_sms / model->sm_schedulers;
    streams_pass_time((model->launch_latency_cycles + cycles) / model->clock_core_mhz / 1e6);
}

status launch_run(const struct launch_request *request)
{
    ENTER();
    struct kernel *kernel = kernel_find(request->function);
    if (!kernel || (kernel->facts.parameters.count && !request->arguments && !request->packed))
        return refuse(kernel ? INVALID_VALUE : INVALID_FUNCTION);
    struct sass_launch launch = plan(kernel, request);
    const struct refusal refusal = check(kernel, &launch, request->is_cooperative);
    if (refusal.code) {
        char *name = demangle(kernel->name, false);
        warn("a launch of %s fails, as it would on %s: %s", name ? name : kernel->name, tracing_job()->model.model_name,
             refusal.cause);
        free(name);
        return refuse(refusal.code);
    }
    tracing_flush_printed();
    launch.serial = ++launch_count;
    launch.banks[0] = parameter_bank(kernel, request);
    launch.grid_workspace = request->is_cooperative ? (uintptr_t)heap_reserve(GRID_WORKSPACE_BYTES) : 0;
    pass_time(execute(kernel, &launch, request->stream));
    release(NULL, launch.grid_workspace);
    free((void *)launch.banks[0].data);
    return SUCCESS;
}
