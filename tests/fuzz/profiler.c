/* Fuzzes the reader of profilers' exports. */
#include "measured/profiler.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    ww_error error;
    struct profile profile;
    if (text && profile_parse(&profile, "fuzz", text, &error)) {
        profile_take(&profile, "_Z3mulPf", &error);
        if (!profile_take(&profile, profile.kernels.items[0].name, &error))
            abort();
        profile_free(&profile);
    }
    free(text);
    return 0;
}
