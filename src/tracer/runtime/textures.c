/* CUDA arrays, which lie row after row in the device's memory, and the textures and surfaces that view memory. */
#include "tracer/runtime/textures.h"

#include "tracer/runtime/copies.h"
#include "tracer/runtime/heap.h"

enum { MOST_TEXTURES = 1 << 20 };

struct array {
    struct channel_format format;
    struct extent extent; /* as it was given */
    unsigned flags;
    size_t texel_bytes;
    struct pitched_pointer texels;
};

enum resource_kind { RESOURCE_ARRAY, RESOURCE_MIPMAP, RESOURCE_LINEAR, RESOURCE_PITCHED };

struct resource {
    enum resource_kind kind;
    void *start; /* or the array */
    struct channel_format format;
    size_t width, height, pitch; /* linear memory has only its size in bytes */
};

/* The fields that follow these are for mipmaps. */
struct sampling {
    int address_modes[3];
    int filters_linearly, reads_normalized, is_srgb;
    float border[4];
    int has_normalized_coordinates;
};

static struct {
    ARRAY(struct sass_texture) list; /* by handle less one; a destroyed one has no address */
    ARRAY(uint64_t) free_handles;
} textures;

API struct channel_format cudaCreateChannelDesc(int x, int y, int z, int w, int kind)
{
    return (struct channel_format){{x, y, z, w}, kind};
}

/* 0 if no GPU has the format. */
static uint8_t channel_count(const struct channel_format *format)
{
    const int bits = format->bits[0];
    uint8_t count = 0;
    for (size_t i = 0; i < COUNT_OF(format->bits); i++)
        if (format->bits[i] == bits)
            count++;
    if (format->kind > SASS_FLOAT + 1)
        stop("warpwatt lacks the channel format of kind %d; it has signed, unsigned and float channels", format->kind);
    return (bits == 8 || bits == 16 || bits == 32) && count != 3 && format->kind <= SASS_FLOAT ? count : 0;
}

static size_t texel_bytes(const struct channel_format *format)
{
    return channel_count(format) * (size_t)format->bits[0] / 8;
}

API status cudaMalloc3DArray(struct array **handle, const struct channel_format *format, struct extent extent,
                             unsigned flags)
{
    ENTER();
    const size_t texel = texel_bytes(format), rows = max_u64(extent.height, 1), slices = max_u64(extent.depth, 1);
    if (!texel || !extent.width)
        return refuse(texel ? INVALID_VALUE : INVALID_CHANNELS);
    const bool fits = (double)texel * (double)extent.width * (double)rows * (double)slices <= (double)DEVICE_BYTES;
    char *start = fits ? heap_allocate(texel * extent.width * rows * slices, MEMORY_DEVICE) : NULL;
    if (!start)
        return refuse(OUT_OF_MEMORY);
    *handle = new_zeroed(sizeof **handle);
    **handle = (struct array){*format, extent, flags, texel, {start, texel * extent.width, extent.width, rows}};
    return SUCCESS;
}

API status cudaMallocArray(struct array **handle, const struct channel_format *format, size_t width, size_t height,
                           unsigned flags)
{
    return cudaMalloc3DArray(handle, format, (struct extent){width, height, 0}, flags);
}

API status cudaFreeArray(struct array *array)
{
    ENTER();
    const struct allocation *allocation = array ? heap_find(array->texels.start) : NULL;
    if (allocation)
        heap_free(allocation);
    free(array);
    return cudaDeviceSynchronize();
}

API status cudaGetChannelDesc(struct channel_format *format, const struct array *array)
{
    *format = array->format;
    return SUCCESS;
}

API status cudaArrayGetInfo(struct channel_format *format, struct extent *extent, unsigned *flags,
                            const struct array *array)
{
    if (format)
        *format = array->format;
    if (extent)
        *extent = array->extent;
    if (flags)
        *flags = array->flags;
    return SUCCESS;
}

static struct pitched_pointer moved(struct pitched_pointer place, size_t bytes, size_t rows, size_t slices)
{
    place.start += (slices * place.height + rows) * place.pitch + bytes;
    return place;
}

static struct pitched_pointer rows_at(const void *start, size_t pitch)
{
    return (struct pitched_pointer){.start = (char *)start, .pitch = pitch};
}

API status cudaMemcpy2DToArrayAsync(const struct array *to, size_t x, size_t y, const void *from, size_t pitch,
                                    size_t width, size_t height, int direction, struct stream *stream)
{
    (void)direction;
    return copy_box(moved(to->texels, x, y, 0), rows_at(from, pitch), (struct extent){width, height, 1}, stream);
}

API status cudaMemcpy2DToArray(const struct array *to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                               size_t height)
{
    return wait_for_copy(cudaMemcpy2DToArrayAsync(to, x, y, from, pitch, width, height, 0, NULL));
}
ALSO_PER_THREAD(cudaMemcpy2DToArray, ptds);

API status cudaMemcpyToArray(const struct array *to, size_t x, size_t y, const void *from, size_t bytes)
{
    return cudaMemcpy2DToArray(to, x, y, from, bytes, bytes, 1);
}

API status cudaMemcpy2DFromArrayAsync(void *to, size_t pitch, const struct array *from, size_t x, size_t y,
                                      size_t width, size_t height, int direction, struct stream *stream)
{
    (void)direction;
    return copy_box(rows_at(to, pitch), moved(from->texels, x, y, 0), (struct extent){width, height, 1}, stream);
}

API status cudaMemcpy2DFromArray(void *to, size_t pitch, const struct array *from, size_t x, size_t y, size_t width,
                                 size_t height)
{
    return wait_for_copy(cudaMemcpy2DFromArrayAsync(to, pitch, from, x, y, width, height, 0, NULL));
}
ALSO_PER_THREAD(cudaMemcpy2DFromArray, ptds);

API status cudaMemcpyFromArray(void *to, const struct array *from, size_t x, size_t y, size_t bytes)
{
    return cudaMemcpy2DFromArray(to, bytes, from, x, y, bytes, 1);
}

/* Positions and widths count texels in an array, and bytes elsewhere. */
struct copy_3d {
    struct copy_end {
        const struct array *array;
        size_t x, y, z;
        struct pitched_pointer memory;
    } from, to;
    struct extent size;
};

static struct pitched_pointer place_of(const struct copy_end *end)
{
    return end->array ? moved(end->array->texels, end->x * end->array->texel_bytes, end->y, end->z)
                      : moved(end->memory, end->x, end->y, end->z);
}

API status cudaMemcpy3DAsync(const struct copy_3d *copy, struct stream *stream)
{
    const struct array *array = copy->from.array ? copy->from.array : copy->to.array;
    const struct extent size = {copy->size.width * (array ? array->texel_bytes : 1), copy->size.height,
                                copy->size.depth};
    return copy_box(place_of(&copy->to), place_of(&copy->from), size, stream);
}
ALSO_PER_THREAD(cudaMemcpy3DAsync, ptsz);

API status cudaMemcpy3D(const struct copy_3d *copy)
{
    return wait_for_copy(cudaMemcpy3DAsync(copy, NULL));
}
ALSO_PER_THREAD(cudaMemcpy3D, ptds);

static status view_resource(const struct resource *resource, struct sass_texture *texture)
{
    const struct array *array = resource->kind == RESOURCE_ARRAY ? resource->start : NULL;
    if (!resource->start || resource->kind == RESOURCE_MIPMAP || resource->kind > RESOURCE_PITCHED)
        return INVALID_VALUE;
    const struct channel_format *format = array ? &array->format : &resource->format;
    if (!texel_bytes(format))
        return INVALID_CHANNELS;
    struct pitched_pointer texels = {resource->start, resource->pitch, resource->width, resource->height};
    if (resource->kind == RESOURCE_LINEAR)
        texels = (struct pitched_pointer){resource->start, resource->width, resource->width / texel_bytes(format), 1};
    if (array)
        texels = array->texels;
    *texture = (struct sass_texture){.address = (uintptr_t)texels.start,
                                     .width = (uint32_t)texels.width,
                                     .height = (uint32_t)texels.height,
                                     .depth = array ? (uint32_t)max_u64(array->extent.depth, 1) : 1,
                                     .row_bytes = texels.pitch,
                                     .channels = channel_count(format),
                                     .channel_bytes = (uint8_t)(format->bits[0] / 8),
                                     .channel_kind = (uint8_t)format->kind,
                                     .linear_memory = resource->kind == RESOURCE_LINEAR};
    return texels.width && texels.height && heap_find(texels.start) ? SUCCESS : INVALID_VALUE;
}

API status cudaCreateTextureObject(uint64_t *handle, const struct resource *resource, const struct sampling *sampling,
                                   const void *view)
{
    ENTER();
    if (view || sampling->is_srgb)
        stop("warpwatt lacks %s in cudaCreateTextureObject", view ? "resource views" : "sRGB");
    struct sass_texture texture;
    const status result = view_resource(resource, &texture);
    if (result)
        return refuse(result);
    for (size_t i = 0; i < COUNT_OF(texture.address_modes); i++)
        texture.address_modes[i] = (uint8_t)sampling->address_modes[i];
    texture.normalized_coordinates = sampling->has_normalized_coordinates;
    texture.linear_filter = sampling->filters_linearly;
    texture.normalized_read = sampling->reads_normalized;
    memcpy(texture.border, sampling->border, sizeof texture.border);

    *handle = textures.free_handles.count ? textures.free_handles.items[--textures.free_handles.count]
                                          : textures.list.count + 1;
    if (*handle >= MOST_TEXTURES)
        return refuse(OUT_OF_MEMORY);
    need_memory(array_extend(&textures.list, *handle));
    textures.list.items[*handle - 1] = texture;
    return SUCCESS;
}
ALSO(cudaCreateTextureObject_v2, cudaCreateTextureObject);

API status cudaCreateSurfaceObject(uint64_t *handle, const struct resource *resource)
{
    return cudaCreateTextureObject(handle, resource, &(struct sampling){0}, NULL);
}

const struct sass_texture *texture_find(void *context, uint32_t handle)
{
    (void)context;
    const struct sass_texture *texture = handle - 1 < textures.list.count ? &textures.list.items[handle - 1] : NULL;
    return texture && texture->address ? texture : NULL;
}

API status cudaDestroyTextureObject(uint64_t handle)
{
    ENTER();
    if (handle >= MOST_TEXTURES || !texture_find(NULL, (uint32_t)handle))
        return handle ? refuse(INVALID_VALUE) : SUCCESS;
    textures.list.items[handle - 1].address = 0;
    need_memory(array_push(&textures.free_handles, handle));
    return SUCCESS;
}
ALSO(cudaDestroySurfaceObject, cudaDestroyTextureObject);
