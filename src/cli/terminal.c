/* Standard error: messages, the progress line, and Ctrl-C. */
#include "cli/command.h"

#include "base/escape.h"
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_COLUMNS = 30 };
static const double QUIET_START_S = 0.5, REDRAW_S = 0.1;

static atomic_int stop_signal;
static struct {
    bool wanted, shown;
    double start_s, next_s;
} progress; /* guarded by the lock of stderr */

static double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void terminal_clear(void)
{
    flockfile(stderr);
    if (progress.shown)
        fputs("\r\033[K", stderr);
    progress.shown = false;
    fflush(stderr);
    funlockfile(stderr);
}

static void print_message(const char *format, va_list arguments)
{
    char text[2 * sizeof(ww_error)];
    vsnprintf(text, sizeof text, format, arguments);
    flockfile(stderr);
    terminal_clear();
    fputs("warpwatt: ", stderr);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        escape_terminal(stderr, line, SIZE_MAX);
        putc('\n', stderr);
    }
    funlockfile(stderr);
}

void terminal_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void usage_error(const struct command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'warpwatt %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    _exit(EXIT_USAGE);
}

bool command_fail(ww_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

static void warn(void *context, const char *message)
{
    (void)context;
    terminal_message("warning: %s", message);
}

static void draw_progress(double done, double elapsed_s)
{
    fputs("\r[", stderr);
    for (int column = 0; column < BAR_COLUMNS; column++)
        putc(column < done * BAR_COLUMNS ? '#' : '.', stderr);
    fprintf(stderr, "] %3.0f%%", 100 * done);
    if (done > 1e-4 && done < 1) {
        const long left_s = 1 + (long)(elapsed_s * (1 - done) / done);
        fprintf(stderr, "  %ld:%02ld left", left_s / 60, left_s % 60);
    }
    fputs("\033[K", stderr);
    fflush(stderr);
    progress.shown = true;
}

static bool show_progress(void *context, double done)
{
    (void)context;
    if (progress.wanted) {
        flockfile(stderr);
        const double now = now_s();
        if (now >= progress.next_s) {
            draw_progress(done, now - progress.start_s);
            progress.next_s = now + REDRAW_S;
        }
        funlockfile(stderr);
    }
    return !stop_signal;
}

static void ask_to_stop(int signal_number)
{
    stop_signal = signal_number;
}

static bool may_go_on(void *context, double done)
{
    (void)context, (void)done;
    return !stop_signal;
}

const ww_listener *terminal_stop_listener(void)
{
    static const ww_listener listener = {.warn = warn, .progress = may_go_on};
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction once = {.sa_handler = ask_to_stop, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction inherited;
        sigaction(signals[i], NULL, &inherited);
        if (signals[i] != SIGHUP || inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(signals[i], &once, NULL);
    }
    return &listener;
}

const ww_listener *terminal_listener(void)
{
    static const ww_listener listener = {.warn = warn, .progress = show_progress};
    terminal_stop_listener();
    progress.wanted = isatty(STDERR_FILENO);
    progress.start_s = now_s();
    progress.next_s = progress.start_s + QUIET_START_S;
    return &listener;
}

int terminal_stop_signal(void)
{
    return stop_signal;
}
