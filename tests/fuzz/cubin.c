/* Fuzzes the reader of cubins. */
#include "tracer/cubin.h"

#include <string.h>

enum { MOST_KERNELS = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *aligned = malloc(size + !size);
    struct cubin cubin;
    ww_error error = {0};
    if (aligned && cubin_open(&cubin, memcpy(aligned, data, size), size, &error)) {
        cubin_is_linked(&cubin);
        for (uint32_t i = 0; i < cubin.symbol_count && i < MOST_KERNELS; i++) {
            struct cubin_kernel kernel;
            const char *name = cubin_symbol_name(&cubin, &cubin.symbols[cubin.symbol_count - 1 - i]);
            const bool is_read = cubin_read_kernel(&cubin, name, &kernel, &error);
            for (size_t k = 0; is_read && k < kernel.parameters.count; k++)
                if (kernel.parameters.items[k].offset + kernel.parameters.items[k].bytes > kernel.parameters_end)
                    abort();
            array_free(&kernel.parameters);
        }
    }
    free(aligned);
    return 0;
}
