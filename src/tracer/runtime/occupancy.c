/* The calls that ask about a kernel, and set its attributes. */
#include "tracer/runtime/occupancy.h"

#include "timing/nvidia/occupancy.h"
#include "tracer/runtime/device.h"
#include "tracer/runtime/registry.h"

/* As CUfunction_attribute, which cudaFuncAttribute follows. */
enum attribute {
    MOST_THREADS,
    SHARED_BYTES,
    CONSTANT_BYTES,
    LOCAL_BYTES,
    REGISTERS,
    PTX_VERSION,
    BINARY_VERSION,
    CACHES_IN_L1,
    MOST_DYNAMIC_SHARED_BYTES,
    CARVEOUT_PERCENT,
    NEEDS_CLUSTER,
    CLUSTER_WIDTH,
    CLUSTER_HEIGHT,
    CLUSTER_DEPTH,
    ALLOWS_LARGE_CLUSTERS,
    CLUSTER_POLICY,
    ATTRIBUTE_COUNT
};

enum { USER_CONSTANT_BANK = 3, PORTABLE_CLUSTER_BLOCKS = 8, LARGE_CLUSTER_BLOCKS = 16 };

uint32_t resident_blocks(const struct kernel *kernel, uint32_t threads, size_t dynamic_shared_bytes)
{
    if (!threads || threads > MOST_BLOCK_THREADS || dynamic_shared_bytes > kernel->most_dynamic_shared_bytes)
        return 0;
    const struct launch launch = {.name = kernel->name,
                                  .block = {threads, 1, 1},
                                  .registers = kernel->facts.registers,
                                  .shared_bytes = kernel->facts.shared_bytes + dynamic_shared_bytes};
    struct kernel_record record = {0};
    ww_error does_not_fit = {0};
    return occupancy_of(&tracing_job()->model, &launch, 0, &record, &does_not_fit) ? record.blocks_per_sm : 0;
}

uint32_t most_cluster_blocks(const struct kernel *kernel)
{
    if (tracing_job()->model.model_architecture < FIRST_WITH_CLUSTERS)
        return 1;
    return kernel->allows_large_clusters ? LARGE_CLUSTER_BLOCKS : PORTABLE_CLUSTER_BLOCKS;
}

static uint32_t most_threads(const struct kernel *kernel)
{
    uint32_t threads = kernel->facts.most_threads ? kernel->facts.most_threads : MOST_BLOCK_THREADS;
    while (threads > SASS_LANES && !resident_blocks(kernel, threads, 0))
        threads -= SASS_LANES;
    return threads;
}

API status cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *function, int threads,
                                                         size_t dynamic_shared_bytes)
{
    ENTER();
    const struct kernel *kernel = kernel_find(function);
    if (!kernel || threads <= 0)
        return refuse(kernel ? INVALID_VALUE : INVALID_FUNCTION);
    *blocks = (int)resident_blocks(kernel, (uint32_t)threads, dynamic_shared_bytes);
    return SUCCESS;
}
ALSO(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, cudaOccupancyMaxActiveBlocksPerMultiprocessor);
ALSO(cuOccupancyMaxActiveBlocksPerMultiprocessor, cudaOccupancyMaxActiveBlocksPerMultiprocessor);
ALSO(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, cudaOccupancyMaxActiveBlocksPerMultiprocessor);

API status cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *function, int blocks, int threads)
{
    ENTER();
    const struct kernel *kernel = kernel_find(function);
    if (!kernel || blocks <= 0 || resident_blocks(kernel, (uint32_t)threads, 0) < (uint32_t)blocks)
        return refuse(kernel ? INVALID_VALUE : INVALID_FUNCTION);
    *bytes = 0;
    for (size_t step = 1 << 24; step; step /= 2)
        if (resident_blocks(kernel, (uint32_t)threads, *bytes + step) >= (uint32_t)blocks)
            *bytes += step;
    return SUCCESS;
}

/* The largest of the block sizes that keep most threads resident. */
API status cuOccupancyMaxPotentialBlockSize(int *grid, int *block, const void *function, size_t (*shared_for)(int),
                                            size_t shared_bytes, int limit)
{
    ENTER();
    const struct kernel *kernel = kernel_find(function);
    if (!kernel)
        return INVALID_HANDLE;
    const int most = (int)min_u32(most_threads(kernel), limit > 0 ? (uint32_t)limit : UINT32_MAX);
    *grid = *block = 0;
    for (int threads = most; threads > 0; threads = (threads - 1) / SASS_LANES * SASS_LANES) {
        const uint32_t per_sm =
            resident_blocks(kernel, (uint32_t)threads, shared_for ? shared_for(threads) : shared_bytes);
        const int blocks = (int)(per_sm * tracing_job()->model.gpu_sms);
        if (blocks * threads > *grid * *block) {
            *grid = blocks;
            *block = threads;
        }
    }
    return SUCCESS;
}

static bool read_attributes(const void *function, int values[ATTRIBUTE_COUNT])
{
    ENTER();
    const struct kernel *kernel = kernel_find(function);
    if (!kernel)
        return false;
    const struct cubin_kernel *facts = &kernel->facts;
    const uint32_t architecture = kernel->module->image.cubin.architecture;
    const uint32_t read[ATTRIBUTE_COUNT] = {[MOST_THREADS] = most_threads(kernel),
                                            [SHARED_BYTES] = facts->shared_bytes,
                                            [CONSTANT_BYTES] = kernel->banks[USER_CONSTANT_BANK].bytes,
                                            [LOCAL_BYTES] = facts->stack_bytes,
                                            [REGISTERS] = facts->registers,
                                            [PTX_VERSION] = architecture,
                                            [BINARY_VERSION] = architecture,
                                            [MOST_DYNAMIC_SHARED_BYTES] = kernel->most_dynamic_shared_bytes,
                                            [CARVEOUT_PERCENT] = (uint32_t)kernel->carveout_percent,
                                            [CLUSTER_WIDTH] = facts->cluster[0],
                                            [CLUSTER_HEIGHT] = facts->cluster[1],
                                            [CLUSTER_DEPTH] = facts->cluster[2],
                                            [ALLOWS_LARGE_CLUSTERS] = kernel->allows_large_clusters};
    memcpy(values, read, sizeof read);
    return true;
}

API status cuFuncGetAttribute(int *value, unsigned attribute, const void *function)
{
    int values[ATTRIBUTE_COUNT];
    if (attribute >= ATTRIBUTE_COUNT || !read_attributes(function, values))
        return INVALID_VALUE;
    *value = values[attribute];
    return SUCCESS;
}
ALSO(cuKernelGetAttribute, cuFuncGetAttribute);

/* cudaFuncAttributes, which in CUDA 11 may end after the carve-out. */
struct attributes {
    size_t shared_bytes, constant_bytes, local_bytes;
    int most_threads;
    int from_registers[CLUSTER_DEPTH - REGISTERS + 1];
    int cluster_policy, allows_large_clusters;
};

static status write_attributes(void *structure, size_t bytes, const void *function)
{
    int values[ATTRIBUTE_COUNT];
    if (!read_attributes(function, values))
        return refuse(INVALID_FUNCTION);
    struct attributes attributes = {.shared_bytes = (size_t)values[SHARED_BYTES],
                                    .constant_bytes = (size_t)values[CONSTANT_BYTES],
                                    .local_bytes = (size_t)values[LOCAL_BYTES],
                                    .most_threads = values[MOST_THREADS],
                                    .allows_large_clusters = values[ALLOWS_LARGE_CLUSTERS]};
    memcpy(attributes.from_registers, values + REGISTERS, sizeof attributes.from_registers);
    memcpy(structure, &attributes, bytes);
    return SUCCESS;
}

API status attributes_11(void *structure, const void *function)
{
    return write_attributes(structure, offsetof(struct attributes, from_registers[NEEDS_CLUSTER - REGISTERS]),
                            function);
}
RELEASED(attributes_11, cudaFuncGetAttributes, "@libcudart.so.11.0");

API status attributes_12(void *structure, const void *function)
{
    return write_attributes(structure, sizeof(struct attributes), function);
}
RELEASED(attributes_12, cudaFuncGetAttributes, "@libcudart.so.12");
ALSO(attributes_13, attributes_12);
RELEASED(attributes_13, cudaFuncGetAttributes, "@@libcudart.so.13");

API status cudaFuncSetAttribute(const void *function, enum attribute attribute, int value)
{
    ENTER();
    struct kernel *kernel = kernel_find(function);
    if (!kernel)
        return refuse(INVALID_FUNCTION);
    if (attribute < MOST_DYNAMIC_SHARED_BYTES || attribute >= ATTRIBUTE_COUNT)
        return refuse(INVALID_VALUE);
    if (attribute == MOST_DYNAMIC_SHARED_BYTES) {
        if (value < 0 || kernel->facts.shared_bytes + (uint32_t)value > device_most_shared_bytes())
            return refuse(INVALID_VALUE);
        kernel->most_dynamic_shared_bytes = (uint32_t)value;
    }
    if (attribute == CARVEOUT_PERCENT)
        kernel->carveout_percent = value;
    if (attribute >= CLUSTER_WIDTH && attribute <= CLUSTER_DEPTH)
        kernel->facts.cluster[attribute - CLUSTER_WIDTH] = (uint32_t)value;
    if (attribute == ALLOWS_LARGE_CLUSTERS)
        kernel->allows_large_clusters = value;
    return SUCCESS;
}
ALSO(cuFuncSetAttribute, cudaFuncSetAttribute);
ALSO(cudaKernelSetAttributeForDevice, cudaFuncSetAttribute);

API status cuKernelSetAttribute(enum attribute attribute, int value, const void *function)
{
    return cudaFuncSetAttribute(function, attribute, value);
}

API status cudaFuncGetName(const char **name, const void *function)
{
    ENTER();
    const struct kernel *kernel = kernel_find(function);
    if (!kernel)
        return refuse(INVALID_FUNCTION);
    *name = kernel->name;
    return SUCCESS;
}
ALSO(cuFuncGetName, cudaFuncGetName);
