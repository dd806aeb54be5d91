/* The SQL functions that reports have: fail(message), warn(message), printable(text [, columns]) and with_unit(value,
 * unit). */
#include "base/escape.h"
#include "base/numbers.h"
#include "report/script.h"
#include <stdlib.h>

static void call_fail(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const char *message = (const char *)sqlite3_value_text(values[0]);
    sqlite3_result_error(context, message ? message : "the report failed", -1);
}

static void call_warn(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    const ww_results *results = sqlite3_user_data(context);
    if (sqlite3_value_text(values[0]))
        notify_warning(results->listener, "%s", sqlite3_value_text(values[0]));
}

static void call_printable(sqlite3_context *context, int count, sqlite3_value **values)
{
    const char *text = (const char *)sqlite3_value_text(values[0]);
    if (!text)
        return;
    char *printed = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&printed, &length);
    if (stream)
        escape_terminal(stream, text, count > 1 ? (size_t)sqlite3_value_int64(values[1]) : SIZE_MAX);
    if (stream && fclose(stream) == 0)
        sqlite3_result_text(context, printed, -1, SQLITE_TRANSIENT);
    else
        sqlite3_result_error_nomem(context);
    free(printed);
}

/* Three or four digits, with an SI prefix. */
static void call_with_unit(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    static const char *const prefixes[] = {"p", "n", "u", "m", "", "k", "M"};
    if (sqlite3_value_type(values[0]) == SQLITE_NULL)
        return;
    double value = sqlite3_value_double(values[0]);
    size_t prefix = 4;
    for (; prefix > 0 && value > 0 && value < 0.99995; prefix--)
        value *= 1000;
    for (; prefix + 1 < COUNT_OF(prefixes) && value >= 9999.5; prefix++)
        value /= 1000;
    sqlite3_result_text(
        context,
        sqlite3_mprintf("%.*f %s%s", value < 99.95 ? 2 : 1, value, prefixes[prefix], sqlite3_value_text(values[1])), -1,
        sqlite3_free);
}

bool script_add_functions(ww_results *results, ww_error *error)
{
    static const struct {
        const char *name;
        int arguments;
        void (*call)(sqlite3_context *context, int count, sqlite3_value **values);
    } functions[] = {{"fail", 1, call_fail},
                     {"warn", 1, call_warn},
                     {"printable", 1, call_printable},
                     {"printable", 2, call_printable},
                     {"with_unit", 2, call_with_unit}};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (sqlite3_create_function(results->db, functions[i].name, functions[i].arguments,
                                    SQLITE_UTF8 | SQLITE_DIRECTONLY, results, functions[i].call, NULL,
                                    NULL) != SQLITE_OK)
            return sql_fail(results, error);
    return true;
}
