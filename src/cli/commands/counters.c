/* warpwatt counters */
#include "cli/command.h"
#include "store/glossary.h"

static bool counters(struct call *call, ww_error *error)
{
    ww_output output;
    if (!call_output(call, &output, error))
        return false;
    return option_given(call, "markdown") ? glossary_write_manual(output.stream, error)
                                          : ww_counters_list(&output, error);
}

const struct command counters_command = {
    .name = "counters",
    .summary = "Say what each counter means",
    .description = "Lists every counter with its unit, its meaning, and the Nsight Compute metrics that measure it.",
    .examples = "warpwatt counters -o counters.csv",
    .options =
        (const struct command_option[]){
            OPTION_FORMAT, OPTION_OUTPUT, {.name = "markdown", .help = "Print them as a page of the manual"}, {0}},
    .run = counters,
};
