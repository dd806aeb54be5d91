/* The calls that copy and fill memory. The direction that a program gives is passed over, since addresses tell it. */
#include "tracer/runtime/copies.h"

#include "tracer/runtime/heap.h"
#include "tracer/runtime/registry.h"

static bool is_on_device(const void *address)
{
    const struct allocation *allocation = heap_find(address);
    return allocation && allocation->kind != MEMORY_PINNED;
}

static size_t row_offset(struct pitched_pointer place, size_t row, size_t slice)
{
    return (slice * place.height + row) * place.pitch;
}

static size_t span_bytes(struct pitched_pointer place, struct extent size)
{
    return row_offset(place, size.height - 1, size.depth - 1) + size.width;
}

static bool is_empty(struct extent size)
{
    return !size.width || !size.height || !size.depth;
}

/* A GPU only returns an error, and most programs would go on with wrong data unaware. */
static char *reach_box(struct pitched_pointer place, struct extent size)
{
    char *start = heap_reach(place.start, span_bytes(place, size));
    if (!start)
        warn("a copy or fill of %zu bytes at %p is not within an allocation, and fails as it would on a GPU",
             span_bytes(place, size), (void *)place.start);
    return start;
}

/* Events are to tell time apart, however little a program does between them. */
static void pass_time(struct extent size)
{
    const double latency_s = 1e-6, bytes_per_s = 25e9;
    streams_pass_time(latency_s + (double)(size.width * size.height * size.depth) / bytes_per_s);
}

status copy_box(struct pitched_pointer to, struct pitched_pointer from, struct extent size, struct stream *stream)
{
    ENTER();
    if (is_empty(size))
        return SUCCESS;
    if (size.height > 1 && (size.width > to.pitch || size.width > from.pitch))
        return refuse(INVALID_PITCH);
    char *target = reach_box(to, size);
    const char *source = reach_box(from, size);
    if (!target || !source)
        return refuse(INVALID_VALUE);
    for (size_t slice = 0; slice < size.depth; slice++)
        for (size_t row = 0; row < size.height; row++)
            memmove(target + row_offset(to, row, slice), source + row_offset(from, row, slice), size.width);
    if (is_on_device(to.start) && !is_on_device(from.start))
        tracing_note_copy((uintptr_t)to.start, span_bytes(to, size));
    stream_add_work(stream);
    pass_time(size);
    return SUCCESS;
}

status wait_for_copy(status result)
{
    cudaStreamSynchronize(NULL);
    return result;
}

API status cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                             size_t height, int direction, struct stream *stream)
{
    (void)direction;
    return copy_box((struct pitched_pointer){.start = to, .pitch = to_pitch},
                    (struct pitched_pointer){.start = (char *)from, .pitch = from_pitch},
                    (struct extent){width, height, 1}, stream);
}
ALSO_PER_THREAD(cudaMemcpy2DAsync, ptsz);

API status cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height)
{
    return wait_for_copy(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, 0, NULL));
}
ALSO_PER_THREAD(cudaMemcpy2D, ptds);

API status cuMemcpyAsync(void *to, const void *from, size_t bytes, struct stream *stream)
{
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, 0, stream);
}
ALSO(cuMemcpyHtoDAsync_v2, cuMemcpyAsync);
ALSO(cuMemcpyDtoHAsync_v2, cuMemcpyAsync);
ALSO(cuMemcpyDtoDAsync_v2, cuMemcpyAsync);

API status cudaMemcpyAsync(void *to, const void *from, size_t bytes, int direction, struct stream *stream)
{
    (void)direction;
    return cuMemcpyAsync(to, from, bytes, stream);
}
ALSO_PER_THREAD(cudaMemcpyAsync, ptsz);

API status cudaMemcpy(void *to, const void *from, size_t bytes)
{
    return wait_for_copy(cuMemcpyAsync(to, from, bytes, NULL));
}
ALSO_PER_THREAD(cudaMemcpy, ptds);
ALSO(cuMemcpy, cudaMemcpy);
ALSO(cuMemcpyHtoD_v2, cudaMemcpy);
ALSO(cuMemcpyDtoH_v2, cudaMemcpy);
ALSO(cuMemcpyDtoD_v2, cudaMemcpy);

API status cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset, int direction,
                                   struct stream *stream)
{
    void *to;
    const status result = symbol_reach(symbol, offset, bytes, &to);
    return result ? result : cudaMemcpyAsync(to, from, bytes, direction, stream);
}
ALSO_PER_THREAD(cudaMemcpyToSymbolAsync, ptsz);

API status cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset)
{
    return wait_for_copy(cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, 0, NULL));
}
ALSO_PER_THREAD(cudaMemcpyToSymbol, ptds);

API status cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset, int direction,
                                     struct stream *stream)
{
    void *from;
    const status result = symbol_reach(symbol, offset, bytes, &from);
    return result ? result : cudaMemcpyAsync(to, from, bytes, direction, stream);
}
ALSO_PER_THREAD(cudaMemcpyFromSymbolAsync, ptsz);

API status cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset)
{
    return wait_for_copy(cudaMemcpyFromSymbolAsync(to, symbol, bytes, offset, 0, NULL));
}
ALSO_PER_THREAD(cudaMemcpyFromSymbol, ptds);

/* The value's lowest `value_bytes` are repeated. */
static status fill_box(struct pitched_pointer to, uint32_t value, size_t value_bytes, struct extent size,
                       struct stream *stream)
{
    ENTER();
    if (is_empty(size))
        return SUCCESS;
    char *target = heap_find(to.start) ? reach_box(to, size) : NULL;
    if (!target)
        return refuse(INVALID_VALUE);
    for (size_t row = 0; row < size.height * size.depth; row++) {
        char *start = target + row_offset(to, row % size.height, row / size.height);
        if (value_bytes == 1)
            memset(start, (int)value, size.width);
        for (size_t at = 0; value_bytes > 1 && at < size.width; at += value_bytes)
            memcpy(start + at, &value, value_bytes);
    }
    stream_add_work(stream);
    pass_time(size);
    return SUCCESS;
}

API status cudaMemset3DAsync(struct pitched_pointer to, uint8_t value, struct extent size, struct stream *stream)
{
    return fill_box(to, value, 1, size, stream);
}

API status cudaMemset3D(struct pitched_pointer to, uint8_t value, struct extent size)
{
    return fill_box(to, value, 1, size, NULL);
}

API status cudaMemset2DAsync(void *to, size_t pitch, uint8_t value, size_t width, size_t height, struct stream *stream)
{
    return fill_box((struct pitched_pointer){.start = to, .pitch = pitch}, value, 1, (struct extent){width, height, 1},
                    stream);
}
ALSO_PER_THREAD(cudaMemset2DAsync, ptsz);

API status cudaMemset2D(void *to, size_t pitch, uint8_t value, size_t width, size_t height)
{
    return cudaMemset2DAsync(to, pitch, value, width, height, NULL);
}
ALSO_PER_THREAD(cudaMemset2D, ptds);

API status cudaMemsetAsync(void *to, uint8_t value, size_t bytes, struct stream *stream)
{
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}
ALSO_PER_THREAD(cudaMemsetAsync, ptsz);
ALSO(cuMemsetD8Async, cudaMemsetAsync);

API status cudaMemset(void *to, uint8_t value, size_t bytes)
{
    return cudaMemsetAsync(to, value, bytes, NULL);
}
ALSO_PER_THREAD(cudaMemset, ptds);
ALSO(cuMemsetD8_v2, cudaMemset);

API status cuMemsetD32Async(void *to, uint32_t value, size_t count, struct stream *stream)
{
    return fill_box((struct pitched_pointer){.start = to}, value, sizeof value,
                    (struct extent){count * sizeof value, 1, 1}, stream);
}

API status cuMemsetD32_v2(void *to, uint32_t value, size_t count)
{
    return cuMemsetD32Async(to, value, count, NULL);
}
