/* Fuzzes the reader of profilers' exports. */
#include "measured/pairing.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    ww_error error;
    struct profile profile;
    if (text && profile_parse(&profile, "fuzz", text, &error)) {
        struct paired_launch launches[] = {{.name = profile.kernels.items[0].name, .number = 1},
                                           {.name = "_Z3mulPf", .number = 3}};
        struct pairing pairing;
        if (profile_pair(&profile, launches, 2, &pairing, &error) && !launches[0].row)
            abort();
        profile_free(&profile);
    }
    free(text);
    return 0;
}
