/* Fuzzes the readers of ranges, and matching them with launches. */
#include "ranges/ranges.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct range_file file = {.path = "fuzz"};
    struct run_launch launches[] = {{1, INTERN_NONE, INTERN_NONE}, {2, 0, INTERN_NONE}, {5, 0, INTERN_NONE}};
    ww_error error;
    if (text && *text == '{' && ranges_parse_pytorch(&file, text, &error)) {
        launches[1].name = file.profiled.items[0].name;
        ranges_match_profiled(&file, launches + size % 3, 3 - size % 3, &error);
    } else if (text && *text != '{' && ranges_parse_csv(&file, text, &error)) {
        ranges_match_listed(&file, launches, 3, &error);
    }
    range_file_free(&file);
    free(text);
    return 0;
}
