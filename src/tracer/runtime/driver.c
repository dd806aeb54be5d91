/* The driver's contexts, of which there is one; calls that are found by name; and calls with nothing to do. */
#include "tracer/runtime/tracing.h"

#include <dlfcn.h>

static const char the_context;

API status cuCtxGetCurrent(const void **context)
{
    if (context)
        *context = &the_context;
    return SUCCESS;
}
ALSO(cuCtxCreate_v2, cuCtxGetCurrent);
ALSO(cuCtxCreate_v3, cuCtxGetCurrent);
ALSO(cuCtxCreate_v4, cuCtxGetCurrent);
ALSO(cuCtxPopCurrent_v2, cuCtxGetCurrent);
ALSO(cuDevicePrimaryCtxRetain, cuCtxGetCurrent);

API status cuCtxGetApiVersion(const void *context, unsigned *version)
{
    (void)context;
    *version = 3020;
    return SUCCESS;
}

/* Gives the second version of a call where there is one, which is what programs since CUDA 11 expect. */
static void *find_call(const char *name)
{
    Dl_info self;
    void *library = dladdr(&the_context, &self) ? dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return NULL;
    char second[256];
    snprintf(second, sizeof second, "%s_v2", name);
    void *call = dlsym(library, second);
    call = call ? call : dlsym(library, name);
    dlclose(library);
    return call;
}

API status cuGetProcAddress(const char *name, void **call, int version)
{
    const bool wants_first = strcmp(name, "cuGetProcAddress") == 0 && version < 12000;
    status (*const first)(const char *, void **, int) = cuGetProcAddress;
    if (wants_first)
        memcpy(call, &first, sizeof first);
    else
        *call = find_call(name);
    return *call ? SUCCESS : NOT_FOUND;
}

API status cuGetProcAddress_v2(const char *name, void **call, int version, uint64_t flags, int *is_missing)
{
    (void)flags;
    cuGetProcAddress(name, call, version);
    if (is_missing)
        *is_missing = !*call;
    return SUCCESS;
}
ALSO(cudaGetDriverEntryPointByVersion, cuGetProcAddress_v2);
ALSO_PER_THREAD(cudaGetDriverEntryPointByVersion, ptsz);

API status entry_point_11(const char *name, void **call)
{
    return cuGetProcAddress(name, call, 11080);
}
RELEASED(entry_point_11, cudaGetDriverEntryPoint, "@libcudart.so.11.0");

API status entry_point_12(const char *name, void **call, uint64_t flags, int *is_missing)
{
    return cuGetProcAddress_v2(name, call, DRIVER_VERSION, flags, is_missing);
}
RELEASED(entry_point_12, cudaGetDriverEntryPoint, "@libcudart.so.12");
ALSO(entry_point_13, entry_point_12);
RELEASED(entry_point_13, cudaGetDriverEntryPoint, "@@libcudart.so.13");

/* The driver's private tables are the first thing that NVIDIA's own runtime asks for. Its compilers ask too, but can do
 * without. */
API status cuGetExportTable(void)
{
    ENTER();
    Dl_info caller;
    const char *file = dladdr(__builtin_return_address(0), &caller) ? basename(caller.dli_fname) : "the program";
    if (strstr(file, "libnvrtc") || strstr(file, "libnvJitLink"))
        return NOT_FOUND;
    if (strncmp(file, "libcu", strlen("libcu")) == 0)
        stop("%s cannot be traced, since NVIDIA has linked its CUDA runtime into it", file);
    stop("%s has the CUDA runtime linked in statically; build it again with -cudart shared", file);
}

/* These are hints, or set what makes no difference here. */
API status cuInit(void)
{
    return SUCCESS;
}
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): nvcc's code calls these names */
ALSO(__cudaRegisterFatBinaryEnd, cuInit);
ALSO(__cudaUnregisterFatBinary, cuInit);
ALSO(__cudaRegisterHostVar, cuInit);
ALSO(__cudaRegisterUnifiedTable, cuInit);
ALSO(__cudaRegisterTexture, cuInit);
ALSO(__cudaRegisterSurface, cuInit);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
ALSO(cuCtxDestroy_v2, cuInit);
ALSO(cuCtxPushCurrent_v2, cuInit);
ALSO(cuCtxSetCurrent, cuInit);
ALSO(cuCtxSetCacheConfig, cuInit);
ALSO(cuDevicePrimaryCtxRelease_v2, cuInit);
ALSO(cuDevicePrimaryCtxSetFlags_v2, cuInit);
ALSO(cuFuncSetCacheConfig, cuInit);
ALSO(cuLibraryUnload, cuInit);
ALSO(cuMemAdvise, cuInit);
ALSO(cuMemAdvise_v2, cuInit);
ALSO(cuMemPrefetchAsync, cuInit);
ALSO(cuMemPrefetchAsync_v2, cuInit);
ALSO(cuModuleUnload, cuInit);
ALSO(cuProfilerStart, cuInit);
ALSO(cuProfilerStop, cuInit);
ALSO(cudaCtxResetPersistingL2Cache, cuInit);
ALSO(cudaDeviceSetCacheConfig, cuInit);
ALSO(cudaDeviceSetSharedMemConfig, cuInit);
ALSO(cudaFuncSetCacheConfig, cuInit);
ALSO(cudaFuncSetSharedMemConfig, cuInit);
ALSO(cudaLibraryUnload, cuInit);
ALSO(cudaMemAdvise, cuInit);
ALSO(cudaMemAdvise_v2, cuInit);
ALSO(cudaMemPoolDestroy, cuInit);
ALSO(cudaMemPoolSetAttribute, cuInit);
ALSO(cudaMemPoolTrimTo, cuInit);
ALSO(cudaMemPrefetchAsync, cuInit);
ALSO(cudaMemPrefetchAsync_ptsz, cuInit);
ALSO(cudaMemPrefetchAsync_v2, cuInit);
ALSO(cudaProfilerStart, cuInit);
ALSO(cudaProfilerStop, cuInit);
ALSO(cudaSetDeviceFlags, cuInit);
ALSO(cudaStreamAttachMemAsync, cuInit);
ALSO(cudaStreamSetAttribute, cuInit);
ALSO(cudaStreamSetAttribute_ptsz, cuInit);
ALSO(cudaStreamAttachMemAsync_ptsz, cuInit);
ALSO(cudaMemPrefetchAsync_v2_ptsz, cuInit);
ALSO(cudaThreadSetCacheConfig, cuInit);
