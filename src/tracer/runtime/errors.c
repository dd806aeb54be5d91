/* Each thread's last error, and the names of errors. */
#include "tracer/runtime/tracing.h"

static const struct description {
    status code;
    const char *runtime_name, *driver_name, *text;
} descriptions[] = {
#define STATUS(code, number, runtime_name, driver_name, text) {code, runtime_name, driver_name, text},
#include "tracer/runtime/statuses.def"
#undef STATUS
};

static _Thread_local status last_error;

status refuse(status failure)
{
    return last_error = failure;
}

API status cudaPeekAtLastError(void)
{
    return last_error;
}

API status cudaGetLastError(void)
{
    const status last = last_error;
    last_error = SUCCESS;
    return last;
}

static struct description describe(status code)
{
    for (size_t i = 0; i < COUNT_OF(descriptions); i++)
        if (descriptions[i].code == code)
            return descriptions[i];
    return (struct description){code, "unrecognized error code", "CUDA_ERROR_UNKNOWN", "unrecognized error code"};
}

API const char *cudaGetErrorName(status code)
{
    return describe(code).runtime_name;
}

API const char *cudaGetErrorString(status code)
{
    return describe(code).text;
}

API status cuGetErrorName(status code, const char **name)
{
    *name = describe(code).driver_name;
    return SUCCESS;
}

API status cuGetErrorString(status code, const char **text)
{
    *text = describe(code).text;
    return SUCCESS;
}
