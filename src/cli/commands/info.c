/* warpwatt info */
#include "cli/command.h"
#include <string.h>
#include <warpwatt/trace.h>

static const char *const view_names[] = {
    [WW_CONTENTS_SUMMARY] = "summary", [WW_CONTENTS_KERNELS] = "kernels", [WW_CONTENTS_LAUNCHES] = "launches",
    [WW_CONTENTS_MIX] = "mix",         [WW_CONTENTS_OPCODES] = "opcodes",
};

/* One screen, however many kernels there are. */
static bool write_overview(const ww_contents *contents, const ww_output *output, ww_error *error)
{
    enum { MOST_ROWS = 12 };
    const ww_contents_view views[] = {WW_CONTENTS_SUMMARY, WW_CONTENTS_KERNELS, WW_CONTENTS_MIX};
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        const size_t count = ww_contents_row_count(contents, views[i]);
        if (i)
            fputc('\n', output->stream);
        if (!ww_contents_write(contents, views[i], MOST_ROWS, output, error))
            return false;
        if (count > MOST_ROWS)
            fprintf(output->stream, "and %zu more: see --show %s\n", count - MOST_ROWS, view_names[views[i]]);
    }
    return true;
}

static bool info(struct call *call, ww_error *error)
{
    ww_output output;
    if (!call_output(call, &output, error))
        return false;
    ww_contents *contents =
        (option_given(call, "keep-whole-kernels") ? ww_contents_read_whole_kernels : ww_contents_read)(
            call->operands.items[0], option_text(call, "kernels"), terminal_listener(), error);
    if (!contents)
        return false;
    terminal_clear();
    const char *shown = option_text(call, "show");
    ww_contents_view view = WW_CONTENTS_LAUNCHES;
    for (ww_contents_view i = 0; shown && i < sizeof view_names / sizeof *view_names; i++)
        if (strcmp(shown, view_names[i]) == 0)
            view = i;
    const bool written = !shown && output.format == WW_FORMAT_TABLE
                             ? write_overview(contents, &output, error)
                             : ww_contents_write(contents, view, SIZE_MAX, &output, error);
    ww_contents_free(contents);
    return written;
}

const struct command info_command = {
    .name = "info",
    .summary = "Show a trace's kernels, sizes and instruction mix, without replay",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .description =
        "Reads the whole trace, so it also finds any damage. A table shows the summary, the longest kernels and "
        "the mix; CSV and JSON show the launches.",
    .examples = "warpwatt info traces/reduction\n"
                "warpwatt info traces/reduction --kernels 2 --show opcodes --format csv",
    .options =
        (const struct command_option[]){
            {.name = "show", .value = "summary|kernels|launches|mix|opcodes", .help = "Print all of this one table"},
            {.name = "kernels", .value = "SELECTION", .help = "Only these launches: numbers, ranges or parts of names"},
            {.name = "keep-whole-kernels",
             .help = "If the trace is cut short, count the launches before the first broken one"},
            OPTION_FORMAT,
            OPTION_OUTPUT,
            {0},
        },
    .run = info,
};
