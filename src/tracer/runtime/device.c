/* The calls that ask about the device, and choose it. */
#include "tracer/runtime/device.h"

#include "model/derived.h"
#include "tracer/runtime/heap.h"

enum { NAME_BYTES = 256, FIRST_NUMBER_OFFSET = 288, MOST_PROPERTIES = 128 };

struct property {
    int attribute;
    uint8_t bytes, first_release, last_release;
    double value;
};

struct properties {
    struct property items[MOST_PROPERTIES]; /* ends with one of no bytes */
};

uint32_t device_most_shared_bytes(void)
{
    const struct ww_model *model = &tracing_job()->model;
    const struct carveouts carveouts = model_carveouts(model);
    const uint32_t bytes = carveouts.kib[carveouts.count - 1] << 10;
    return bytes - min_u32(bytes, model->shared_reserved_bytes);
}

static struct properties device_properties(void)
{
    const struct ww_model *model = &tracing_job()->model;
    const uint32_t architecture = model->model_architecture, bus_bits = model->dram_channels * model->dram_bus_bits;
    return (struct properties){{
#define ROW(attribute, type, first, last, value) {attribute, sizeof(type), first, last, (double)(uint64_t)(value)},
#define INT(field, attribute, value) ROW(attribute, int, 11, 13, value)
#define OLD(field, attribute, value) ROW(attribute, int, 11, 12, value)
#define NEW(field, attribute, value) ROW(attribute, int, 12, 13, value)
#define SIZE(field, attribute, value) ROW(attribute, size_t, 11, 13, value)
#include "tracer/runtime/properties.def"
    }};
}

API status cuDeviceGetName(char *name, int bytes, int device)
{
    ENTER();
    snprintf(name, (size_t)bytes, "%s", tracing_job()->model.model_name);
    return device ? refuse(INVALID_DEVICE) : SUCCESS;
}

static status write_properties(char *structure, size_t bytes, int device, int release)
{
    ENTER();
    const struct properties properties = device_properties();
    size_t offset = FIRST_NUMBER_OFFSET;
    memset(structure, 0, bytes);
    for (const struct property *property = properties.items; property->bytes; property++) {
        if (release < property->first_release || release > property->last_release)
            continue;
        const uint64_t value = (uint64_t)property->value;
        offset = divide_up(offset, property->bytes) * property->bytes;
        memcpy(structure + offset, &value, property->bytes);
        offset += property->bytes;
    }
    return cuDeviceGetName(structure, NAME_BYTES, device);
}

API status properties_11(char *structure, int device)
{
    return write_properties(structure, 728, device, 11);
}
RELEASED(properties_11, cudaGetDeviceProperties, "@libcudart.so.11.0");

API status cudaGetDeviceProperties_v2(char *structure, int device)
{
    return write_properties(structure, 1032, device, 12);
}

API status properties_13(char *structure, int device)
{
    return write_properties(structure, 1008, device, 13);
}
RELEASED(properties_13, cudaGetDeviceProperties, "@@libcudart.so.13");

/* The attributes that are no properties say whether the device supports something that this one does not. */
API status cudaDeviceGetAttribute(int *value, int attribute, int device)
{
    enum { TENSOR_MAPS = 127, LAST_ATTRIBUTE = 160 };
    ENTER();
    if (device || attribute < 1 || attribute > LAST_ATTRIBUTE)
        return refuse(device ? INVALID_DEVICE : INVALID_VALUE);
    const struct properties properties = device_properties();
    *value = attribute == TENSOR_MAPS && tracing_job()->model.model_architecture >= FIRST_WITH_CLUSTERS;
    for (const struct property *property = properties.items; property->bytes; property++)
        if (property->attribute == attribute)
            *value = (int)property->value;
    return SUCCESS;
}
ALSO(cuDeviceGetAttribute, cudaDeviceGetAttribute);

API status cuDeviceComputeCapability(int *major, int *minor, int device)
{
    ENTER();
    *major = (int)tracing_job()->model.model_architecture / 10;
    *minor = (int)tracing_job()->model.model_architecture % 10;
    return device ? INVALID_DEVICE : SUCCESS;
}

API status cudaSetDevice(int device)
{
    return device ? refuse(INVALID_DEVICE) : SUCCESS;
}
ALSO(cudaInitDevice, cudaSetDevice);

API status cuDeviceGet(int *device, int ordinal)
{
    *device = 0;
    return ordinal ? INVALID_DEVICE : SUCCESS;
}

/* Answers every question whose answer is 0: the device's number, its flags, its settings and its peers. */
API status cudaGetDevice(int *answer)
{
    *answer = 0;
    return SUCCESS;
}
ALSO(cudaChooseDevice, cudaGetDevice);
ALSO(cudaGetDeviceFlags, cudaGetDevice);
ALSO(cudaDeviceGetCacheConfig, cudaGetDevice);
ALSO(cudaDeviceCanAccessPeer, cudaGetDevice);
ALSO(cuDeviceCanAccessPeer, cudaGetDevice);
ALSO(cuCtxGetDevice, cudaGetDevice);

API status cudaGetDeviceCount(int *count)
{
    *count = 1;
    return SUCCESS;
}
ALSO(cuDeviceGetCount, cudaGetDeviceCount);

API status cudaDriverGetVersion(int *version)
{
    *version = DRIVER_VERSION;
    return SUCCESS;
}
ALSO(cuDriverGetVersion, cudaDriverGetVersion);
ALSO(version_13, cudaDriverGetVersion);
RELEASED(version_13, cudaRuntimeGetVersion, "@@libcudart.so.13");

API status version_12(int *version)
{
    *version = 12090;
    return SUCCESS;
}
RELEASED(version_12, cudaRuntimeGetVersion, "@libcudart.so.12");

API status version_11(int *version)
{
    *version = 11080;
    return SUCCESS;
}
RELEASED(version_11, cudaRuntimeGetVersion, "@libcudart.so.11.0");

/* By cudaLimit. They are only remembered. */
static size_t limits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};

API status cudaDeviceSetLimit(unsigned limit, size_t value)
{
    ENTER();
    if (limit >= COUNT_OF(limits))
        return refuse(INVALID_VALUE);
    limits[limit] = value;
    return SUCCESS;
}
ALSO(cuCtxSetLimit, cudaDeviceSetLimit);

API status cudaDeviceGetLimit(size_t *value, unsigned limit)
{
    ENTER();
    if (limit >= COUNT_OF(limits))
        return refuse(INVALID_VALUE);
    *value = limits[limit];
    return SUCCESS;
}
ALSO(cuCtxGetLimit, cudaDeviceGetLimit);
