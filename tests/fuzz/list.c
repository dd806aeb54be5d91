/* Fuzzes the readers of command lists and of choices of kernels. */
#include "trace/sass/list.h"
#include "trace/selection.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct trace *trace = calloc(1, sizeof *trace);
    ww_error error;
    if (text && trace) {
        trace->options.keeps_notes = true;
        if (list_parse(trace, text, "fuzz", NULL, NULL, &error) && trace->commands.count &&
            !list_recognises(text, strlen(text)))
            abort();
        struct selection *selection = selection_parse(text, &error);
        if (selection && selection_matches(selection, 3, &(struct launch){.name = "_Z5scalePf"}) &&
            !selection_may_match(selection, 3))
            abort();
        selection_free(selection);
    }
    trace_close(trace);
    free(text);
    return 0;
}
