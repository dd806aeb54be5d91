/* warpwatt trace */
#include "cli/command.h"
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <warpwatt/tracer.h>

/* It lies beside the program where that was built, and in lib/warpwatt where it was installed. */
static bool find_stand_in(char *path, size_t size, ww_error *error)
{
    char folder[PATH_MAX];
    if (!realpath("/proc/self/exe", folder))
        return command_fail(error, "/proc/self/exe: %m");
    *strrchr(folder, '/') = '\0';
    snprintf(path, size, "%s/" WW_STAND_IN_NAME, folder);
    if (access(path, F_OK) != 0)
        snprintf(path, size, "%s/../lib/warpwatt/" WW_STAND_IN_NAME, folder);
    return true;
}

static bool trace(struct call *call, ww_error *error)
{
    char stand_in[2 * PATH_MAX];
    const struct words nvcc = option_values(call, "nvcc");
    const ww_tracer_options options = {.program = call->operands.items[0],
                                       .output = option_text(call, "output"),
                                       .stand_in = stand_in,
                                       .model = option_text(call, "model"),
                                       .kernels = option_text(call, "kernels"),
                                       .arguments = call->operands.items + 1,
                                       .argument_count = call->operands.count - 1,
                                       .nvcc_options = nvcc.items,
                                       .nvcc_option_count = nvcc.count,
                                       .listener = terminal_stop_listener()};
    int status = 0;
    const bool traced = find_stand_in(stand_in, sizeof stand_in, error) && ww_trace_program(&options, &status, error);
    if (!status || terminal_stop_signal())
        return traced;
    if (!traced)
        terminal_message("%s", error->message);
    _exit(status);
}

const struct command trace_command = {
    .name = "trace",
    .summary = "Run a CUDA program on the CPU, and write its trace",
    .operands = "FILE.cu|PROGRAM [-- ARGUMENT...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .description =
        "Runs a CUDA program with no GPU, by interpreting its machine code, and writes a packed trace for run to "
        "replay. The program's output and exit status pass through.\n"
        "A .cu file is first compiled with the nvcc on PATH. Any other program must have been built with -cudart "
        "shared, and with code for the model's architecture. Both need cuobjdump and nvdisasm from the CUDA toolkit.",
    .examples = "warpwatt trace app.cu --model h100-sxm -o app.wwt\n"
                "warpwatt trace ./app --kernels gemm -o app.wwt -- --size 512",
    .options =
        (const struct command_option[]){
            {.name = "output", .letter = 'o', .value = "FILE", .required = true, .help = "The packed file to write"},
            {.name = "model",
             .value = "MODEL",
             .help = "The GPU to stand in for (default: by the program's architecture, or a100 for a .cu file)"},
            {.name = "kernels",
             .value = "LIST",
             .help = "Trace only these launches, and just run the others: positions from 1, ranges and parts of names"},
            {.name = "nvcc",
             .value = "OPTIONS",
             .repeats = true,
             .help = "More options or files for nvcc, as \"-O3 -DN=64\""},
            {0},
        },
    .run = trace,
};
