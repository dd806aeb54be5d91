/* Steps through a script: binds each statement's parameters, runs it, and prints rows or lines. */
#include "report/script.h"

#include "base/decimal.h"
#include "base/escape.h"
#include "report/parts.h"
#include "store/query.h"
#include <stdlib.h>
#include <string.h>

/* A value that reads as a number is one, so that it compares with columns as the user expects. A label stays text. */
static void bind_typed(sqlite3_stmt *statement, int index, const ww_report_parameter *parameter)
{
    const char *text = parameter->value;
    char *integer_end = NULL, *real_end = NULL;
    const long long integer = strtoll(text, &integer_end, 10);
    const double real = decimal_read(text, &real_end);
    const bool is_number = *text && !*real_end && !text[strspn(text, "0123456789+-.eE")];
    if (!is_number || strcmp(parameter->name, "sweep") == 0)
        sqlite3_bind_text(statement, index, text, -1, SQLITE_STATIC);
    else if (!*integer_end)
        sqlite3_bind_int64(statement, index, integer);
    else
        sqlite3_bind_double(statement, index, real);
}

static void bind_parameters(const struct report *report, sqlite3_stmt *statement)
{
    for (int index = 1; index <= sqlite3_bind_parameter_count(statement); index++) {
        const char *name = sqlite3_bind_parameter_name(statement, index);
        if (!name++)
            continue;
        if (strcmp(name, "run") == 0)
            sqlite3_bind_int64(statement, index, report->run_id);
        else if (strcmp(name, "baseline") == 0 && report->baseline_id)
            sqlite3_bind_int64(statement, index, report->baseline_id);
        else
            for (size_t i = 0; i < report->options->parameter_count; i++)
                if (strcmp(name, report->options->parameters[i].name) == 0)
                    bind_typed(statement, index, &report->options->parameters[i]);
    }
}

/* With no stream, only runs the statement. */
static bool print_lines(ww_results *results, sqlite3_stmt *statement, FILE *stream, ww_error *error)
{
    int status;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0; stream && i < sqlite3_column_count(statement); i++) {
            const char *line = (const char *)sqlite3_column_text(statement, i);
            if (line) {
                escape_terminal(stream, line, SIZE_MAX);
                putc('\n', stream);
            }
        }
        if (stream && ferror(stream))
            return fail(error, "cannot write the output: %m");
    }
    return status == SQLITE_DONE || sql_fail(results, error);
}

static const char *skip_blanks_and_comments(const char *sql)
{
    for (;;) {
        sql += strspn(sql, " \t\r\n;");
        if (strncmp(sql, "--", 2) == 0)
            sql += strcspn(sql, "\n");
        else if (strncmp(sql, "/*", 2) == 0)
            sql = strstr(sql + 2, "*/") ? strstr(sql + 2, "*/") + 2 : sql + strlen(sql);
        else
            return sql;
    }
}

/* Puts the user's file and the statement's line in the database's place, at the front of the error. */
static bool blame(const struct report *report, const struct script *script, const char *statement, ww_error *error)
{
    if (!script->path)
        return false;
    uint64_t line = 1;
    for (const char *c = script->sql; c < statement; c++)
        line += *c == '\n';
    const ww_error cause = *error;
    const char *database = report->results->path ? report->results->path : "";
    const size_t prefix = *database && strstr(cause.message, database) == cause.message ? strlen(database) + 2 : 0;
    return fail_at(error, script->path, line, "%s", cause.message + prefix);
}

static bool script_walk(struct report *report, const struct script *script, rows_reader *read_last, void *context,
                        ww_error *error)
{
    ww_results *results = report->results;
    const char *rest = skip_blanks_and_comments(script->sql);
    if (!*rest)
        return fail_at(error, script->path, 0, "holds no SQL statement");
    while (*rest) {
        const char *start = rest;
        sqlite3_stmt *statement = NULL;
        if (sqlite3_prepare_v2(results->db, start, -1, &statement, &rest) != SQLITE_OK)
            return query_fail(results, error) || blame(report, script, start, error);
        rest = skip_blanks_and_comments(rest);
        bind_parameters(report, statement);
        const bool ran = read_last && !*rest
                             ? read_last(results, statement, context, error)
                             : print_lines(results, statement, script->as_lines ? report->output.stream : NULL, error);
        sqlite3_finalize(statement);
        if (!ran)
            return blame(report, script, start, error);
    }
    return true;
}

static bool print_rows(ww_results *results, sqlite3_stmt *statement, void *output, ww_error *error)
{
    return query_print(results, statement, output, error);
}

bool script_run(struct report *report, const struct script *script, const ww_output *output, ww_error *error)
{
    ww_output destination = *output;
    return script_walk(report, script, script->as_lines ? NULL : print_rows, &destination, error);
}

bool script_read(struct report *report, const char *sql, rows_reader *read_last, void *context, ww_error *error)
{
    char *whole = parts_paste(sql, PASTE_ON_ONE_LINE, error);
    const bool ran = whole && script_walk(report, &(struct script){.sql = whole}, read_last, context, error);
    free(whole);
    return ran;
}
