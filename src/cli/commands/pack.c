/* warpwatt pack */
#include "cli/command.h"
#include <warpwatt/trace.h>

static bool pack(struct call *call, ww_error *error)
{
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
            {0},
        },
    .run = pack,
};
