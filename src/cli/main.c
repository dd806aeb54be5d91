/* Finds the command, runs it, and turns its result into an exit status. */
#include "cli/help.h"
#include "cli/parse.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND(name) extern const struct command name##_command;
#include "commands.def"
#undef COMMAND

const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "base/file.h"
#include "commands.def"
#undef COMMAND
    NULL};

static bool finish_output(struct call *call, bool succeeded, ww_error *error)
{
    if (call->output_file && succeeded && !terminal_stop_signal())
        succeeded = output_file_keep(call->output_file, error);
    else
        output_file_discard(call->output_file);
    if (succeeded && (fflush(stdout) != 0 || ferror(stdout)))
        return command_fail(error, "standard output: %m");
    return succeeded;
}

static int run_command_line(int argc, char **argv)
{
    ww_error error = {0};
    struct call call = call_parse(command_named(argv[0]), argc, argv);
    const bool succeeded = finish_output(&call, call.command->run(&call, &error), &error);
    call_free(&call);
    terminal_clear();
    if (!succeeded)
        terminal_message("%s", error.message);
    if (terminal_stop_signal()) { /* so that a calling script stops too */
        signal(terminal_stop_signal(), SIG_DFL);
        raise(terminal_stop_signal());
    }
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_DFL);                   /* a closed pipe ends the program quietly, whatever the parent chose */
    signal(SIGXFSZ, SIG_IGN);                   /* a file size limit is reported, as a full disk is */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* its statistics take a lock for each allocation */
    setvbuf(stderr, NULL, _IOLBF, 0);
    if (argc < 2) {
        help_print_program(stderr);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "-V") == 0) {
        printf("warpwatt %s\n", ww_version());
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        argv[1] = "help";
    return run_command_line(argc - 1, argv + 1);
}
