/* Writes one report: checks its options, prepares what it reads, and sends it to its output. */
#include "report/catalog.h"
#include "report/gzip.h"
#include "report/script.h"
#include <string.h>
#include <unistd.h>
#include <warpwatt/run.h>

const char *report_parameter(const struct report *report, const char *name)
{
    const ww_report_options *options = report->options;
    for (size_t i = options->parameter_count; i-- > 0;)
        if (strcmp(options->parameters[i].name, name) == 0)
            return options->parameters[i].value;
    return NULL;
}

static bool takes_parameter(const char *script, const char *name)
{
    for (const char *colon = strchr(script, ':'); colon; colon = strchr(colon + 1, ':')) {
        const size_t length = strspn(colon + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
        if (length && length == strlen(name) && strncmp(colon + 1, name, length) == 0)
            return true;
    }
    return false;
}

static bool reads_source(const struct definition *definition)
{
    return strstr(definition->script, "listing") || strstr(definition->script, "source_lines");
}

static bool compares(const struct definition *definition)
{
    return !definition->is_users && strncmp(definition->name, "diff/", strlen("diff/")) == 0;
}

/* An option that the report would ignore is refused, lest its result be taken for what was asked. */
static bool check_options(const struct definition *definition, const ww_report_options *options, FILE *stream,
                          ww_error *error)
{
    for (size_t i = 0; i < options->parameter_count; i++)
        if (!takes_parameter(definition->script, options->parameters[i].name))
            return fail(error, "the report '%s' takes no '%s'", definition->name, options->parameters[i].name);
    if ((options->source_count || options->listing_path) && !reads_source(definition))
        return fail(error, "the report '%s' shows no source; try 'source', 'lines' or 'html'", definition->name);
    if ((definition->form == FORM_GZIP || definition->form == FORM_PAGE) && isatty(fileno(stream)))
        return fail(error, "the report '%s' is not for a terminal; add -o FILE%s", definition->name,
                    definition->form == FORM_GZIP ? ".log.gz" : ".html");
    return true;
}

static bool check_kernel(const struct report *report, ww_error *error)
{
    const char *kernel = report_parameter(report, "kernel");
    int64_t found = 1;
    if (kernel && !sql_integer(report->results, &found, error,
                               "SELECT count(*) FROM kernels WHERE run_id = %lld AND kernel_id = %Q",
                               (long long)report->run_id, kernel))
        return false;
    return found || fail(error, "run %lld has no kernel %s; `warpwatt report kernels` lists them",
                         (long long)report->run_id, kernel);
}

/* The caveats of what the report is about: two runs, a sweep, or one run. Those that print them need no warning. */
static bool warn_of_caveats(struct report *report, const struct definition *definition, ww_error *error)
{
    const char *sql = "SELECT warn(printf('run %d: %s', run_id, caveat)) FROM (SELECT * FROM ({run_caveats})"
                      " WHERE run_id IN (:baseline, :run) ORDER BY run_id, caveat_id LIMIT -1)";
    if (strcmp(definition->name, "summary") == 0 || strcmp(definition->name, "caveats") == 0)
        return true;
    if (compares(definition))
        sql = "{pair_launches}; SELECT warn(caveat) FROM ({diff_caveats})";
    else if (strstr(definition->script, "sweep_plan") || strstr(definition->script, "sweep_points") ||
             strstr(definition->script, "sweep_kernels") || report_parameter(report, "sweep"))
        sql = "SELECT warn(caveat) FROM ({sweep_caveats})";
    return script_read(report, sql, NULL, NULL, error);
}

static bool write_content(struct report *report, const struct definition *definition, ww_error *error)
{
    const struct script script = {definition->script, definition->is_users ? definition->name : NULL,
                                  definition->form != FORM_ROWS};
    return script_add_functions(report->results, error) && check_kernel(report, error) &&
           (!reads_source(definition) || source_tables_make(report, error)) &&
           (!strstr(definition->script, "steady_states") || steady_table_make(report, error)) &&
           (!strstr(definition->script, "short_names") || short_names_make(report, error)) &&
           (definition->write ? definition->write(report, error)
                              : script_run(report, &script, &report->output, error)) &&
           warn_of_caveats(report, definition, error);
}

static bool write_from_snapshot(struct report *report, const struct definition *definition, ww_error *error)
{
    ww_results *results = report->results;
    if (!results_lock(results, error))
        return false;
    results_guard(results, true);
    const bool written = sql_run(results, error, "BEGIN") && write_content(report, definition, error);
    sqlite3_exec(results->db, "ROLLBACK", NULL, NULL, NULL);
    results_guard(results, results->access == WW_READ);
    results_unlock(results);
    return written;
}

static bool write_to_output(struct report *report, const struct definition *definition, ww_error *error)
{
    FILE *stream = report->output.stream;
    const bool compressed = report->options->gzip || definition->form == FORM_GZIP;
    if (compressed && !(report->output.stream = gzip_open(stream, error)))
        return false;
    const bool written = write_from_snapshot(report, definition, error);
    const bool closed = !compressed || fclose(report->output.stream) == 0;
    return written &&
           ((closed && fflush(stream) == 0 && !ferror(stream)) || fail(error, "cannot write the output: %m"));
}

bool ww_report(ww_results *results, const char *name, const ww_report_options *options, const ww_output *output,
               ww_error *error)
{
    static const ww_report_options plain;
    struct report report = {.results = results, .options = options ? options : &plain, .output = *output};
    struct definition definition;
    if (!catalog_find(name, &definition, error))
        return false;
    const char *baseline = report_parameter(&report, "baseline");
    const bool written =
        check_options(&definition, report.options, output->stream, error) &&
        (baseline || !compares(&definition) || fail(error, "the report '%s' needs a baseline", name)) &&
        ww_results_find_run(results, report.options->run, &report.run_id, error) &&
        (!baseline || ww_results_find_run(results, baseline, &report.baseline_id, error)) &&
        write_to_output(&report, &definition, error);
    definition_free(&definition);
    return written;
}

bool ww_run_summarize(ww_results *results, int64_t run_id, FILE *stream, ww_error *error)
{
    struct report report = {results, &(ww_report_options){0}, .run_id = run_id, .output = {stream, WW_FORMAT_TABLE}};
    struct definition definition;
    if (!catalog_find("summary", &definition, error))
        return false;
    const bool written = write_to_output(&report, &definition, error);
    definition_free(&definition);
    return written;
}
