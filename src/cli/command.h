/* What a command declares, and what it may ask of the command line that called it.
 *
 * Each commands/NAME.c defines `const struct command NAME_command`. Parsing, help, the man page and shell completion
 * all come from that one declaration. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/file.h"
#include <warpwatt/model.h>
#include <warpwatt/results.h>

enum { EXIT_USAGE = 2 };

struct command_option {
    const char *name;  /* without dashes */
    const char *value; /* its placeholder in help; "a|b|c" allows only those words; NULL for a switch */
    const char *help;  /* one phrase, with the default */
    const char *key;   /* a key of the model: the option is short for --set KEY=VALUE */
    char letter;       /* the short form, if any */
    bool required, repeats;
};

/* Options that mean the same in every command. */
/* clang-format off */
#define OPTION_DB {.name = "db", .value = "FILE", .help = "The results database (default: warpwatt.db)"}
#define OPTION_RUN {.name = "run", .value = "RUN", .help = "A run's id or label (default: the latest)"}
#define OPTION_FORMAT {.name = "format", .value = "table|csv|json", \
                       .help = "The form of the rows (default: by the output file's ending, else table)"}
#define OPTION_OUTPUT {.name = "output", .letter = 'o', .value = "FILE", .help = "Write here, not to standard output"}
#define OPTION_MODEL {.name = "model", .value = "MODEL", \
                      .help = "A built-in model or an INI file (default: by the trace's architecture)"}
#define OPTION_SET {.name = "set", .value = "SECTION.KEY=VALUE", .repeats = true, .help = "Change one key of the model"}
#define OPTION_PLUGIN {.name = "plugin", .value = "FILE", .repeats = true, \
                       .help = "Load a module from this shared object, so that the model's keys can choose it"}
#define OPTION_CHANGE {.name = "change", .value = "CHANGE", .repeats = true, \
                       .help = "Make a change that advise names, as coalesce,pc=0200 or dram-bandwidth=4"}
#define OPTION_ENERGIES {.name = "energies", .value = "ENERGIES", \
                         .help = "Built-in energies or a CSV file (default: the model's own)"}
#define OPTION_LABEL {.name = "label", .value = "TEXT", .help = "A name for the new run"}
#define OPTION_KERNELS {.name = "kernels", .value = "LIST", \
                        .help = "Replay only these launches: positions from 1, ranges and parts of names, as 1,4-9,gemm"}
#define OPTION_WARM_UP {.name = "warm-up", .help = "Run the launches before a chosen one unrecorded, to warm the caches"}
#define OPTION_REPEAT {.name = "repeat", .value = "N", .help = "Launch the kernels N times back to back, with caches kept"}
#define OPTION_OVERLAP {.name = "overlap", \
                        .help = "Let kernels of different streams run at once (default: in turn, as under a profiler)"}
#define OPTION_TOLERANCE {.name = "tolerance", .value = "PERCENT", \
                          .help = "Replay only enough of like launches and waves to know cycles and energy within this (default: replay all)"}
#define OPTION_CONDITIONS {.name = "conditions", .key = "launch.conditions", \
                           .value = "as-set|alone|nsight-systems|nsight-compute|nsight-compute-unflushed", \
                           .help = "Replay the program as it runs by itself, or under a profiler (default: as-set)"}
#define OPTION_SPREAD {.name = "spread", .key = "spread.replays", .value = "N", \
                       .help = "Replay with N more seeds, and store how far the cycles move"}
#define OPTION_THREADS {.name = "threads", .value = "N", \
                        .help = "Use N threads; results do not change (default: the usable cores)"}
/* clang-format on */

struct words {
    const char **items;
    size_t count;
};

/* One call of a command, already checked against its declaration. */
struct call {
    const struct command *command;
    struct words operands;
    struct words *values; /* for each option */
    struct words made;    /* the settings that options stand for */
    struct output_file *output_file;
};

struct command {
    const char *name;
    const char *summary;  /* one short phrase, for the list of commands */
    const char *operands; /* as help shows them, such as "TRACE..."; NULL if it takes none */
    size_t least_operands, most_operands;
    const char *first_words;              /* "a|b|c" if the first operand must be one of those; else NULL */
    const char *description;              /* plain sentences, which help wraps; a newline starts a paragraph */
    const char *examples;                 /* whole commands, one a line */
    const struct command_option *options; /* ends with {0} */

    /* False prints the error, and exits with status 1. */
    bool (*run)(struct call *call, ww_error *error);
};

/* Ends with NULL. */
extern const struct command *const commands[];

/* Options are asked for by name. One that was not given, or that the command does not declare, has no values. */
struct words option_values(const struct call *call, const char *name);
bool option_given(const struct call *call, const char *name);
const char *option_text(const struct call *call, const char *name); /* the last value, or NULL */

/* A value that is no such number is wrong usage. */
uint64_t option_integer(const struct call *call, const char *name, uint64_t least, uint64_t most, uint64_t otherwise);
double option_real(const struct call *call, const char *name, double least, double most, double otherwise);

const char *option_database(const struct call *call); /* --db or its default */
uint32_t option_threads(const struct call *call);     /* --threads, or the number of usable cores */
ww_plugins option_plugins(const struct call *call);
uint32_t option_repeat(const struct call *call);
double option_tolerance(const struct call *call);
uint64_t option_interval(const struct call *call); /* as ww_run_options takes it */

/* It is wrong usage to give the first option without the second. */
void option_require(const struct call *call, const char *name, const char *needed);

/* Where --format and -o send the rows. Call it once; the file appears only if the command then succeeds. */
bool call_output(struct call *call, ww_output *output, ww_error *error);

/* Prints commands to type next, each with the call's --db. The list ends with NULL. */
void call_suggest(const struct call *call, const char *const *next);

/* Prints the summary of a run that the command has stored, and what to type next. */
bool call_summarize(const struct call *call, ww_results *results, int64_t run_id, ww_error *error);

/* Says what is wrong and where help is, and exits with EXIT_USAGE. `command` may be NULL. */
__attribute__((format(printf, 2, 3))) _Noreturn void usage_error(const struct command *command, const char *format,
                                                                 ...);

/* Sets an error and is false. */
__attribute__((format(printf, 2, 3))) bool command_fail(ww_error *error, const char *format, ...);

/* Prints warnings, and progress with the time left if standard error is a terminal. From this call on, a first Ctrl-C
 * only asks the job to stop; the program ends by that signal once the command has returned. */
const ww_listener *terminal_listener(void);

/* The same for a job that cannot tell how far it is: it shows no progress. */
const ww_listener *terminal_stop_listener(void);

/* Clears the progress line, before printing anything else. */
void terminal_clear(void);

/* "warpwatt: " and a message on standard error, made safe for a terminal. */
__attribute__((format(printf, 1, 2))) void terminal_message(const char *format, ...);

/* The signal that asked to stop, or 0. */
int terminal_stop_signal(void);

#endif
