/* warpwatt diff */
#include "cli/command.h"

#include <fnmatch.h>
#include <strings.h>
#include <warpwatt/report.h>

static bool wants_page(const struct call *call)
{
    const char *format = option_text(call, "format"), *path = option_text(call, "output");
    return format ? strcasecmp(format, "html") == 0 : path && fnmatch("*.html", path, FNM_CASEFOLD) == 0;
}

static bool print_diff(const struct call *call, ww_results *results, const ww_output *output, ww_error *error)
{
    ww_report_parameter parameters[3] = {{"baseline", call->operands.items[0]}};
    ww_report_options options = {.run = call->operands.items[1], .parameters = parameters, .parameter_count = 1};
    for (const char *const *name = (const char *const[]){"kernel", "limit", NULL}; *name; name++)
        if (option_given(call, *name))
            parameters[options.parameter_count++] = (ww_report_parameter){*name, option_text(call, *name)};

    const char *part = wants_page(call) ? "html" : output->format == WW_FORMAT_TABLE ? "overview" : "kernel";
    char name[32];
    snprintf(name, sizeof name, "diff/%s", option_given(call, "by") ? option_text(call, "by") : part);
    return ww_report(results, name, &options, output, error);
}

static bool diff(struct call *call, ww_error *error)
{
    option_integer(call, "kernel", 1, UINT32_MAX, 0);
    option_integer(call, "limit", 1, INT64_MAX, 0);
    if (wants_page(call) && option_given(call, "by"))
        usage_error(call->command, "the page has all of its tables; leave out --by");
    ww_results *results = ww_results_open(option_database(call), WW_READ, error);
    if (!results)
        return false;
    ww_results_listen(results, terminal_stop_listener());
    ww_output output;
    const bool printed = call_output(call, &output, error) && print_diff(call, results, &output, error);
    ww_results_close(results);
    return printed;
}

const struct command diff_command = {
    .name = "diff",
    .summary = "Compare two runs",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .description =
        "Compares two runs, each named by its id or label: their totals, and the ranges, kernels, counters and "
        "components that moved most.\n"
        "With --by, or as CSV or JSON, it prints one whole table, by default that of the kernels. As HTML, it writes a "
        "page of tables and charts.",
    .examples = "warpwatt diff 1 2\n"
                "warpwatt diff 1 2 --by line --limit 10\n"
                "warpwatt diff 1 2 -o diff.html",
    .options =
        (const struct command_option[]){
            OPTION_DB,
            {.name = "by", .value = "kernel|range|line|counter|component", .help = "Print only this table"},
            {.name = "kernel", .value = "ID", .help = "Only this kernel_id of AFTER, and its partner (default: all)"},
            {.name = "limit", .value = "N", .help = "The rows of each table (default: 8, or all of a lone table)"},
            {.name = "format",
             .value = "table|csv|json|html",
             .help = "The form of the result (default: by the output file's ending, else table)"},
            OPTION_OUTPUT,
            {0}},
    .run = diff,
};
