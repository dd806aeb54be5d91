/* warpwatt pack */
#include "cli/command.h"
#include <warpwatt/trace.h>
#include <warpwatt/tracer.h>

static bool pack(struct call *call, ww_error *error)
{
    if (option_given(call, "listing") && option_given(call, "keep-whole-kernels"))
        usage_error(call->command, "pack with --keep-whole-kernels first, and then pack the result with --listing");
    if (option_given(call, "listing"))
        return ww_trace_pack_listed(call->operands.items[0], option_text(call, "listing"), option_text(call, "output"),
                                    terminal_listener(), error);
    return (option_given(call, "keep-whole-kernels") ? ww_trace_pack_whole_kernels : ww_trace_pack)(
        call->operands.items[0], option_text(call, "output"), terminal_listener(), error);
}

const struct command pack_command = {
    .name = "pack",
    .summary = "Turn a SASS trace into one small file that replays faster",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .description = "Writes a trace of any SASS form as one .wwt file, which every command takes in place of the trace. "
                   "Results do not change, and unpack gives the text back.",
    .examples = "warpwatt pack traces/sgemm -o sgemm.wwt",
    .options =
        (const struct command_option[]){
            {.name = "output", .letter = 'o', .value = "FILE", .required = true, .help = "The packed file to write"},
            {.name = "keep-whole-kernels",
             .help = "If the trace is cut short, pack the launches before the first broken one"},
            {.name = "listing",
             .value = "FILE",
             .help = "Add control bits, predicates and source from `nvdisasm -c -gi -hex` of the traced binary"},
            {0},
        },
    .run = pack,
};
