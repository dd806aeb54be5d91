/* The many calls that launch a kernel. */
#include "tracer/runtime/launch.h"

#include "tracer/runtime/occupancy.h"
#include "tracer/runtime/registry.h"

enum { MOST_NESTED_LAUNCHES = 32 };
enum {
    ATTRIBUTE_COOPERATIVE = 2,
    ATTRIBUTE_CLUSTER = 4,
    ATTRIBUTE_PROGRAMMATIC_EVENT = 7,
    ATTRIBUTE_COMPLETION_EVENT = 12
};
enum { EXTRA_END, EXTRA_BUFFER, EXTRA_BUFFER_BYTES };

struct launch_attribute {
    int kind;
    union {
        int flag;
        struct dim3 cluster;
        uint64_t room[8];
    };
};

/* cudaLaunchConfig_t and CUlaunchConfig differ only in the size of one field. */
struct runtime_configuration {
    struct dim3 grid, block;
    size_t shared_bytes;
    struct stream *stream;
    const struct launch_attribute *attributes;
    unsigned attribute_count;
};

struct driver_configuration {
    struct dim3 grid, block;
    unsigned shared_bytes;
    struct stream *stream;
    const struct launch_attribute *attributes;
    unsigned attribute_count;
};

/* The arguments of one <<<>>> launch may make another. */
static _Thread_local struct {
    struct launch_request items[MOST_NESTED_LAUNCHES];
    size_t count;
} pending;

API status cudaLaunchKernel(const void *function, struct dim3 grid, struct dim3 block, void **arguments,
                            size_t shared_bytes, struct stream *stream)
{
    return launch_run(&(struct launch_request){function, grid, block, .shared_bytes = shared_bytes, .stream = stream,
                                               .arguments = arguments});
}
ALSO_PER_THREAD(cudaLaunchKernel, ptsz);

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): nvcc's code calls these names */

ALSO(__cudaLaunchKernel, cudaLaunchKernel);
ALSO_PER_THREAD(__cudaLaunchKernel, ptsz);

API status __cudaPushCallConfiguration(struct dim3 grid, struct dim3 block, size_t shared_bytes, struct stream *stream)
{
    if (pending.count == MOST_NESTED_LAUNCHES)
        return refuse(INVALID_CONFIGURATION);
    pending.items[pending.count++] =
        (struct launch_request){.grid = grid, .block = block, .shared_bytes = shared_bytes, .stream = stream};
    return SUCCESS;
}

API status __cudaPopCallConfiguration(struct dim3 *grid, struct dim3 *block, size_t *shared_bytes,
                                      struct stream **stream)
{
    if (!pending.count)
        return refuse(INVALID_CONFIGURATION);
    const struct launch_request *request = &pending.items[--pending.count];
    *grid = request->grid;
    *block = request->block;
    *shared_bytes = request->shared_bytes;
    *stream = request->stream;
    return SUCCESS;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

API status cudaLaunchCooperativeKernel(const void *function, struct dim3 grid, struct dim3 block, void **arguments,
                                       size_t shared_bytes, struct stream *stream)
{
    return launch_run(&(struct launch_request){function, grid, block, .shared_bytes = shared_bytes, .stream = stream,
                                               .is_cooperative = true, .arguments = arguments});
}
ALSO_PER_THREAD(cudaLaunchCooperativeKernel, ptsz);

/* The other attributes are hints. */
static struct launch_request request_of(const struct runtime_configuration *configuration, const void *function)
{
    struct launch_request request = {function, configuration->grid, configuration->block,
                                     .shared_bytes = configuration->shared_bytes, .stream = configuration->stream};
    for (unsigned i = 0; i < configuration->attribute_count; i++) {
        const struct launch_attribute *attribute = &configuration->attributes[i];
        if (attribute->kind == ATTRIBUTE_COOPERATIVE)
            request.is_cooperative = attribute->flag;
        if (attribute->kind == ATTRIBUTE_CLUSTER)
            request.cluster = attribute->cluster;
        if (attribute->kind == ATTRIBUTE_PROGRAMMATIC_EVENT || attribute->kind == ATTRIBUTE_COMPLETION_EVENT)
            stop("warpwatt lacks launch attributes that record an event");
    }
    return request;
}

API status cudaLaunchKernelExC(const struct runtime_configuration *configuration, const void *function,
                               void **arguments)
{
    ENTER();
    struct launch_request request = request_of(configuration, function);
    request.arguments = arguments;
    return launch_run(&request);
}
ALSO_PER_THREAD(cudaLaunchKernelExC, ptsz);

API status cuLaunchKernelEx(const struct driver_configuration *given, const void *function, void **arguments,
                            void **extra)
{
    ENTER();
    const struct runtime_configuration configuration = {given->grid,   given->block,      given->shared_bytes,
                                                        given->stream, given->attributes, given->attribute_count};
    struct launch_request request = request_of(&configuration, function);
    request.arguments = arguments;
    for (; extra && (uintptr_t)extra[0] != EXTRA_END; extra += 2) {
        if ((uintptr_t)extra[0] == EXTRA_BUFFER)
            request.packed = extra[1];
        if ((uintptr_t)extra[0] == EXTRA_BUFFER_BYTES)
            request.packed_bytes = *(const size_t *)extra[1];
    }
    const status result = launch_run(&request);
    return result == INVALID_CONFIGURATION ? INVALID_VALUE : result;
}

API status cuLaunchKernel(const void *function, uint32_t grid_x, uint32_t grid_y, uint32_t grid_z, uint32_t block_x,
                          uint32_t block_y, uint32_t block_z, unsigned shared_bytes, struct stream *stream,
                          void **arguments, void **extra)
{
    const struct driver_configuration configuration = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, stream, NULL, 0};
    return cuLaunchKernelEx(&configuration, function, arguments, extra);
}

API status cuLaunchCooperativeKernel(const void *function, uint32_t grid_x, uint32_t grid_y, uint32_t grid_z,
                                     uint32_t block_x, uint32_t block_y, uint32_t block_z, unsigned shared_bytes,
                                     struct stream *stream, void **arguments)
{
    return cudaLaunchCooperativeKernel(function, (struct dim3){grid_x, grid_y, grid_z},
                                       (struct dim3){block_x, block_y, block_z}, arguments, shared_bytes, stream);
}

API status cudaOccupancyMaxPotentialClusterSize(int *blocks, const void *function)
{
    ENTER();
    const struct kernel *kernel = kernel_find(function);
    if (!kernel)
        return refuse(INVALID_FUNCTION);
    *blocks = (int)most_cluster_blocks(kernel);
    return SUCCESS;
}

API status cudaOccupancyMaxActiveClusters(int *clusters, const void *function,
                                          const struct runtime_configuration *configuration)
{
    ENTER();
    const struct kernel *kernel = kernel_find(function);
    if (!kernel)
        return refuse(INVALID_FUNCTION);
    const struct launch_request request = request_of(configuration, function);
    const uint32_t *own = kernel->facts.cluster, threads = request.block.x * request.block.y * request.block.z;
    const uint32_t blocks =
        max_u32(own[0] * own[1] * own[2], request.cluster.x * request.cluster.y * request.cluster.z);
    if (!blocks)
        return refuse(INVALID_CLUSTER_SIZE);
    *clusters = (int)(tracing_job()->model.gpu_sms * resident_blocks(kernel, threads, request.shared_bytes) / blocks);
    return SUCCESS;
}
