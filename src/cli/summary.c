/* What a command prints once it has stored runs: a summary, and what to type next. */
#include "cli/command.h"

#include "base/escape.h"
#include <warpwatt/run.h>

void call_suggest(const struct call *call, const char *const *next)
{
    for (puts("\nNext:"); *next; next++) {
        printf("  warpwatt %s", *next);
        if (option_given(call, "db")) {
            fputs(" --db ", stdout);
            escape_shell(stdout, option_database(call));
        }
        putchar('\n');
    }
}

bool call_summarize(const struct call *call, ww_results *results, int64_t run_id, ww_error *error)
{
    terminal_clear();
    if (!ww_run_summarize(results, run_id, stdout, error))
        return false;
    call_suggest(
        call, (const char *const[]){"report kernels", "report power -o power.csv", "report html -o report.html", NULL});
    return true;
}
