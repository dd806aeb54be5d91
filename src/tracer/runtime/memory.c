/* The calls that allocate memory, free it, and say what a pointer is. */
#include "tracer/runtime/heap.h"
#include "tracer/runtime/streams.h"

static status allocate(void **pointer, size_t bytes, enum memory_kind kind)
{
    ENTER();
    if (!pointer)
        return refuse(INVALID_VALUE);
    *pointer = bytes ? heap_allocate(bytes, kind) : NULL;
    return *pointer || !bytes ? SUCCESS : refuse(OUT_OF_MEMORY);
}

API status cudaMalloc(void **pointer, size_t bytes)
{
    return allocate(pointer, bytes, MEMORY_DEVICE);
}
ALSO(cuMemAlloc_v2, cudaMalloc);
ALSO(cudaMallocAsync, cudaMalloc);
ALSO(cudaMallocFromPoolAsync, cudaMalloc);
ALSO(cuMemAllocAsync, cudaMalloc);
ALSO_PER_THREAD(cudaMallocAsync, ptsz);

API status cudaMallocManaged(void **pointer, size_t bytes)
{
    return allocate(pointer, bytes, MEMORY_MANAGED);
}
ALSO(cuMemAllocManaged, cudaMallocManaged);

API status cudaMallocHost(void **pointer, size_t bytes)
{
    return allocate(pointer, bytes, MEMORY_PINNED);
}
ALSO(cudaHostAlloc, cudaMallocHost);
ALSO(cuMemAllocHost_v2, cudaMallocHost);
ALSO(cuMemHostAlloc, cudaMallocHost);

API status cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    size_t bytes;
    *pitch = divide_up(width, ALLOCATION_ALIGNMENT) * ALLOCATION_ALIGNMENT;
    return __builtin_mul_overflow(*pitch, height, &bytes) ? refuse(OUT_OF_MEMORY) : cudaMalloc(pointer, bytes);
}
ALSO(cuMemAllocPitch_v2, cudaMallocPitch);

API status cudaMalloc3D(struct pitched_pointer *pitched, struct extent extent)
{
    void *start = NULL;
    const status result = cudaMallocPitch(&start, &pitched->pitch, extent.width, extent.height * extent.depth);
    *pitched = (struct pitched_pointer){start, pitched->pitch, extent.width, extent.height};
    return result;
}

static status release(void *pointer, bool is_pinned)
{
    ENTER();
    if (!pointer)
        return SUCCESS;
    const struct allocation *allocation = heap_find(pointer);
    if (!allocation || allocation->start != pointer || allocation->kind == MEMORY_OF_RUNTIME ||
        (allocation->kind == MEMORY_PINNED) != is_pinned)
        return refuse(INVALID_VALUE);
    heap_free(allocation);
    return SUCCESS;
}

API status cudaFree(void *pointer)
{
    cudaDeviceSynchronize();
    return release(pointer, false);
}
ALSO(cuMemFree_v2, cudaFree);

API status cudaFreeAsync(void *pointer)
{
    return release(pointer, false);
}
ALSO_PER_THREAD(cudaFreeAsync, ptsz);
ALSO(cuMemFreeAsync, cudaFreeAsync);

API status cudaFreeHost(void *pointer)
{
    cudaDeviceSynchronize();
    return release(pointer, true);
}
ALSO(cuMemFreeHost, cudaFreeHost);

API status cudaHostRegister(void *data, size_t bytes)
{
    ENTER();
    if (!data || !bytes)
        return refuse(INVALID_VALUE);
    if (heap_find(data))
        return refuse(ALREADY_REGISTERED);
    return heap_register(data, bytes) ? SUCCESS : refuse(OUT_OF_MEMORY);
}
ALSO(cuMemHostRegister_v2, cudaHostRegister);

API status cudaHostUnregister(void *data)
{
    ENTER();
    const struct allocation *view = heap_find(data);
    if (!view || view->data != data || view->start == data)
        return refuse(NOT_REGISTERED);
    heap_free(view);
    return SUCCESS;
}
ALSO(cuMemHostUnregister, cudaHostUnregister);

static size_t offset_in(const struct allocation *allocation, const void *pointer)
{
    const size_t offset = (uintptr_t)pointer - (uintptr_t)allocation->start;
    return offset < allocation->bytes ? offset : (uintptr_t)pointer - (uintptr_t)allocation->data;
}

API status cudaHostGetDevicePointer(void **on_device, void *on_host)
{
    ENTER();
    const struct allocation *allocation = heap_find(on_host);
    if (!allocation || allocation->kind == MEMORY_DEVICE)
        return refuse(INVALID_VALUE);
    *on_device = allocation->start + offset_in(allocation, on_host);
    return SUCCESS;
}
ALSO(cuMemHostGetDevicePointer_v2, cudaHostGetDevicePointer);

struct pointer_attributes {
    int kind, device;
    void *on_device, *on_host;
};

API status cudaPointerGetAttributes(struct pointer_attributes *attributes, void *pointer)
{
    enum { NO_DEVICE = -2 };
    ENTER();
    const struct allocation *allocation = heap_find(pointer);
    *attributes = (struct pointer_attributes){.device = NO_DEVICE, .on_host = pointer};
    if (allocation) {
        const enum memory_kind kind = allocation->kind == MEMORY_OF_RUNTIME ? MEMORY_DEVICE : allocation->kind;
        const size_t offset = offset_in(allocation, pointer);
        *attributes = (struct pointer_attributes){(int)kind, 0, allocation->start + offset,
                                                  kind == MEMORY_DEVICE ? NULL : allocation->data + offset};
    }
    return SUCCESS;
}

API status cudaMemGetInfo(size_t *available, size_t *total)
{
    ENTER();
    *available = DEVICE_BYTES - heap_used_bytes();
    *total = DEVICE_BYTES;
    return SUCCESS;
}
ALSO(cuMemGetInfo_v2, cudaMemGetInfo);

API status cuDeviceTotalMem_v2(size_t *bytes)
{
    *bytes = DEVICE_BYTES;
    return SUCCESS;
}

/* All pools are the heap. */
API status cudaDeviceGetDefaultMemPool(const void **pool)
{
    static const char the_pool;
    *pool = &the_pool;
    return SUCCESS;
}
ALSO(cudaDeviceGetMemPool, cudaDeviceGetDefaultMemPool);
ALSO(cudaMemPoolCreate, cudaDeviceGetDefaultMemPool);

API status cudaDeviceReset(void)
{
    ENTER();
    heap_free_programs();
    return cudaDeviceSynchronize();
}
ALSO(cudaThreadExit, cudaDeviceReset);
