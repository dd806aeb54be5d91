/* Running a program that shares the caller's terminal. */
#include "tracer/process.h"

#include <errno.h>
#include <libiberty/libiberty.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 4000 };

static bool add_printed(string_array *strings, const char *format, va_list arguments)
{
    if (!array_reserve(strings, strings->count + 2) ||
        vasprintf(&strings->items[strings->count], format, arguments) < 0)
        return false;
    strings->items[++strings->count] = NULL;
    return true;
}

PRINTF_LIKE(2) static bool add(string_array *strings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const bool added = add_printed(strings, format, arguments);
    va_end(arguments);
    return added;
}

bool process_argument(struct process *process, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const bool added = add_printed(&process->arguments, format, arguments);
    va_end(arguments);
    return added;
}

bool process_words(struct process *process, const char *words)
{
    char **split = buildargv(words);
    bool added = true;
    for (char **word = split; added && *word; word++)
        added = !**word || add(&process->arguments, "%s", *word);
    freeargv(split);
    return added;
}

bool process_set(struct process *process, const char *name, const char *value)
{
    return add(&process->variables, "%s=%s", name, value);
}

bool process_prepend(struct process *process, const char *name, const char *path)
{
    const char *old = getenv(name);
    return old && *old ? add(&process->variables, "%s=%s:%s", name, path, old) : process_set(process, name, path);
}

static bool inherit_variables(string_array *variables)
{
    const size_t own_count = variables->count;
    for (char **variable = environ; *variable; variable++) {
        size_t own = 0;
        while (own < own_count && strncmp(variables->items[own], *variable, strcspn(*variable, "=") + 1) != 0)
            own++;
        if (own == own_count && !add(variables, "%s", *variable))
            return false;
    }
    return true;
}

static bool start(const struct process *process, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (process->speaks_aside)
        posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    errno = posix_spawn(child, process->path, &actions, NULL, process->arguments.items, process->variables.items);
    posix_spawn_file_actions_destroy(&actions);
    return !errno;
}

bool process_run(struct process *process, const ww_listener *listener, int *status, ww_error *error)
{
    pid_t child;
    if (!inherit_variables(&process->variables))
        return fail_memory(error);
    if (!start(process, &child))
        return fail_errno(error, process->path);
    for (bool is_stopped = false;; usleep(POLL_MICROSECONDS)) {
        const pid_t ended = waitpid(child, status, WNOHANG);
        if (ended < 0)
            return fail_errno(error, process->path);
        if (!is_stopped && (is_stopped = !notify_progress(listener, 0)) && !ended)
            kill(child, SIGTERM);
        if (ended)
            return !is_stopped || fail_stopped(error, "stopped; nothing was written");
    }
}

static void free_strings(string_array *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        free(strings->items[i]);
    array_free(strings);
}

void process_free(struct process *process)
{
    free_strings(&process->arguments);
    free_strings(&process->variables);
}
