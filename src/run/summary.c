/* A screenful about one stored run. */
#include "store/database.h"

#include <string.h>
#include <warpwatt/run.h>
#include <warpwatt/text.h>

enum { MOST_CODES_SHOWN = 6, NAME_COLUMNS = 32, TEXT_COLUMNS = 40 };

struct phrase {
    char text[32];
};

/* Three or four digits, with an SI prefix. */
static struct phrase measure(double value, const char *unit)
{
    static const char *const prefixes[] = {"p", "n", "u", "m", "", "k", "M"};
    size_t prefix = 4;
    for (; prefix > 0 && value > 0 && value < 0.99995; prefix--)
        value *= 1000;
    for (; prefix < 6 && value >= 9999.5; prefix++)
        value /= 1000;
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*f %s%s", value < 99.95 ? 2 : 1, value, prefixes[prefix], unit);
    return phrase;
}

static struct phrase grouped(sqlite3_stmt *row, int column)
{
    struct phrase phrase;
    sqlite3_snprintf(sizeof phrase.text, phrase.text, "%,lld", sqlite3_column_int64(row, column));
    return phrase;
}

static struct phrase measured(sqlite3_stmt *row, int column, const char *unit)
{
    return measure(sqlite3_column_double(row, column), unit);
}

static void print_column(FILE *stream, const char *before, sqlite3_stmt *row, int column)
{
    fputs(before, stream);
    ww_print_text(stream, sql_column_text(row, column), TEXT_COLUMNS);
}

/* What stands before the energies' measured error, or in its place. */
static const char *standing_phrase(const char *standing, bool has_error)
{
    if (strcmp(standing, "validated") == 0)
        return has_error ? "" : "compared with measured watts; the error was not recorded";
    if (strcmp(standing, "extrapolated") == 0)
        return has_error ? "extrapolated\n          where measured, " : "extrapolated, with no measured error";
    return has_error ? "uncalibrated; " : "uncalibrated, with no measured error";
}

static bool print_totals(ww_results *results, long long run_id, FILE *stream, ww_error *error)
{
    enum { LABEL, STATUS, MODEL, ENERGIES, STANDING, KERNELS, CYCLES, SECONDS, REPORTED, INSTS, WALL, ERROR, WATTS };
    sqlite3_stmt *row = sql_prepare(
        results, error,
        "SELECT label, status, model, energies, standing, kernels, cycles, seconds,"
        " nullif(reported_cycles, cycles), warp_insts, wall_s, energies_error, energy_j / seconds, min_w, max_w,"
        " energy_j, slowest, fastest FROM runs, (SELECT min(clock_mhz) AS slowest, max(clock_mhz) AS fastest"
        " FROM kernels WHERE run_id = %lld) WHERE run_id = %lld",
        run_id, run_id);
    if (!sql_next(row))
        return sql_finish(results, row, error) && fail_at(error, results->path, 0, "there is no run %lld", run_id);
    fprintf(stream, "Run %lld", run_id);
    if (*sql_column_text(row, LABEL))
        print_column(stream, ", ", row, LABEL);
    print_column(stream, ": ", row, STATUS);
    fprintf(stream, "; %s kernel%s, %s warp instructions, in %s\n", grouped(row, KERNELS).text,
            sqlite3_column_int(row, KERNELS) == 1 ? "" : "s", grouped(row, INSTS).text, measured(row, WALL, "s").text);
    print_column(stream, "  model   ", row, MODEL);
    const double slowest = sqlite3_column_double(row, WATTS + 4), fastest = sqlite3_column_double(row, WATTS + 5);
    fprintf(stream, slowest < fastest ? " at %g to %g MHz" : " at %g MHz", slowest, fastest);
    print_column(stream, "\n  prices  ", row, ENERGIES);
    fprintf(stream, ": %s", standing_phrase(sql_column_text(row, STANDING), *sql_column_text(row, ERROR)));
    ww_print_text(stream, sql_column_text(row, ERROR), SIZE_MAX);
    fprintf(stream, "\n  time    %s cycles, %s", grouped(row, CYCLES).text, measured(row, SECONDS, "s").text);
    if (*sql_column_text(row, REPORTED))
        fprintf(stream, "; the platform would report %s cycles", grouped(row, REPORTED).text);
    fprintf(stream, "\n  power   %s on average, from %s to %s\n", measured(row, WATTS, "W").text,
            measured(row, WATTS + 1, "W").text, measured(row, WATTS + 2, "W").text);
    fprintf(stream, "  energy  %s", measured(row, WATTS + 3, "J").text);
    return sql_finish(results, row, error);
}

static bool print_groups(ww_results *results, long long run_id, FILE *stream, ww_error *error)
{
    sqlite3_stmt *rows = sql_prepare(results, error,
                                     "SELECT group_name, 100 * g.energy_j / r.energy_j AS share FROM component_groups g"
                                     " JOIN runs r USING (run_id) WHERE run_id = %lld AND share >= 0.5"
                                     " ORDER BY share DESC LIMIT 4",
                                     run_id);
    for (const char *before = ": "; sql_next(rows); before = ", ") {
        print_column(stream, before, rows, 0);
        fprintf(stream, " %.0f%%", sqlite3_column_double(rows, 1));
    }
    putc('\n', stream);
    return sql_finish(results, rows, error);
}

static bool print_kernels(ww_results *results, long long run_id, FILE *stream, ww_error *error)
{
    sqlite3_stmt *rows = sql_prepare(results, error,
                                     "SELECT name, count(*), sum(cycles), total(warp_insts) / sum(cycles),"
                                     " sum(energy_j) / sum(seconds), sum(energy_j) FROM kernels"
                                     " JOIN codes USING (run_id, code_id) WHERE run_id = %lld"
                                     " GROUP BY code_id ORDER BY 3 DESC, code_id",
                                     run_id);
    fprintf(stream, "\n  %-*s %6s %11s %6s %9s %9s\n", NAME_COLUMNS, "kernel", "calls", "cycles", "IPC", "power",
            "energy");
    long long codes = 0;
    while (sql_next(rows)) {
        if (++codes > MOST_CODES_SHOWN)
            continue;
        fputs("  ", stream);
        const int width = (int)ww_print_text(stream, sql_column_text(rows, 0), NAME_COLUMNS);
        fprintf(stream, "%*s %6s %11s %6.1f %9s %9s\n", NAME_COLUMNS - width, "", grouped(rows, 1).text,
                grouped(rows, 2).text, sqlite3_column_double(rows, 3), measured(rows, 4, "W").text,
                measured(rows, 5, "J").text);
    }
    if (codes > MOST_CODES_SHOWN)
        fprintf(stream, "  and %lld more\n", codes - MOST_CODES_SHOWN);
    return sql_finish(results, rows, error);
}

bool ww_run_summarize(ww_results *results, int64_t run_id, FILE *stream, ww_error *error)
{
    if (!results_lock(results, error))
        return false;
    const bool printed = print_totals(results, run_id, stream, error) && print_groups(results, run_id, stream, error) &&
                         print_kernels(results, run_id, stream, error);
    results_unlock(results);
    return printed;
}
