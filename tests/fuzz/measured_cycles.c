/* Fuzzes the reader of measured cycles, and the settings of its rows. */
#include "fit/measured_cycles.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct measured_cycles *measured = calloc(1, sizeof *measured);
    ww_error error = {0};
    if (!text || !measured)
        abort();
    if (measured_cycles_parse(measured, "fuzz.csv", text, &error)) {
        for (const struct measurement *row = measured->rows; row < measured->rows + measured->count; row++) {
            struct ww_model model;
            model_defaults(&model);
            (void)measurement_apply(row, &model, &error);
            if (row->fold >= measured->folds || !(row->cycles >= 1))
                abort();
        }
    }
    table_free(&measured->table);
    free(measured);
    free(text);
    return 0;
}
