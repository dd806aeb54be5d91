/* Rows as an aligned table, CSV or JSON. */
#include "base/rows.h"

#include "base/aligned.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/escape.h"
#include "base/numbers.h"
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TABLE_DIGITS = 6 };

struct rows {
    ww_output output;
    const char **names;
    size_t column_count;
    uint64_t cell_count;
    bool is_terminal;
    bool out_of_memory;
    struct aligned *table; /* NULL in another format */
    struct arena arena;
};

static void put_csv(const struct rows *rows, size_t column, struct cell cell)
{
    if (cell.kind == CELL_TEXT)
        (rows->is_terminal ? escape_csv_for_terminal : escape_csv)(rows->output.stream, cell.text);
    else
        fputs_unlocked(cell.text, rows->output.stream);
    putc_unlocked(column + 1 < rows->column_count ? ',' : '\n', rows->output.stream);
}

static void put_json(const struct rows *rows, size_t column, struct cell cell)
{
    FILE *stream = rows->output.stream;
    fputs_unlocked(column ? ", " : rows->cell_count ? ",\n {" : "[{", stream);
    escape_json(stream, rows->names[column]);
    fputs_unlocked(": ", stream);
    if (cell.kind == CELL_TEXT)
        escape_json(stream, cell.text);
    else
        fputs_unlocked(cell.kind == CELL_NULL ? "null" : cell.text, stream);
    if (column + 1 == rows->column_count)
        putc_unlocked('}', stream);
}

static void put(struct rows *rows, enum cell_kind kind, const char *text)
{
    const size_t column = rows->cell_count % rows->column_count;
    const struct cell cell = {kind, text};
    if (rows->out_of_memory)
        return;
    if (rows->output.format == WW_FORMAT_TABLE)
        rows->out_of_memory = !aligned_put(rows->table, cell);
    else if (rows->output.format == WW_FORMAT_CSV)
        put_csv(rows, column, cell);
    else
        put_json(rows, column, cell);
    rows->cell_count++;
}

static bool name_columns(struct rows *rows, const char *const *names)
{
    rows->names = arena_allocate(&rows->arena, rows->column_count, sizeof *rows->names);
    for (size_t i = 0; rows->names && i < rows->column_count; i++)
        if (!(rows->names[i] = arena_copy(&rows->arena, names[i], strlen(names[i]))))
            return false;
    FILE *stream = rows->output.stream;
    return rows->names &&
           (rows->output.format != WW_FORMAT_TABLE ||
            (rows->table = aligned_open(stream, rows->names, rows->column_count, terminal_width(stream))));
}

struct rows *rows_open(const ww_output *output, const char *const *names, size_t column_count, ww_error *error)
{
    struct rows *rows = malloc(sizeof *rows);
    if (rows)
        *rows = (struct rows){
            .output = *output, .column_count = column_count, .is_terminal = isatty(fileno(output->stream))};
    if (!rows || !name_columns(rows, names)) {
        rows_abandon(rows);
        return fail_memory(error), NULL;
    }
    for (size_t i = 0; i < column_count && output->format == WW_FORMAT_CSV; i++)
        put_csv(rows, i, (struct cell){CELL_TEXT, names[i]});
    return rows;
}

void rows_null(struct rows *rows)
{
    put(rows, CELL_NULL, "");
}

void rows_text(struct rows *rows, const char *text)
{
    put(rows, text ? CELL_TEXT : CELL_NULL, text ? text : "");
}

void rows_integer(struct rows *rows, int64_t value)
{
    char text[REAL_TEXT_BYTES];
    snprintf(text, sizeof text, "%" PRId64, value);
    put(rows, CELL_NUMBER, text);
}

void rows_real(struct rows *rows, double value)
{
    char text[REAL_TEXT_BYTES];
    const bool rounded = rows->output.format == WW_FORMAT_TABLE;
    if (!isfinite(value)) {
        rows_null(rows);
    } else if (rounded && fabs(value) >= 1e5 && fabs(value) < 1e15) {
        rows_integer(rows, llround(value));
    } else {
        format_real(text, value, rounded ? TABLE_DIGITS : 0);
        put(rows, CELL_NUMBER, text);
    }
}

bool rows_failed(const struct rows *rows)
{
    return rows->out_of_memory || ferror(rows->output.stream);
}

bool rows_close(struct rows *rows, ww_error *error)
{
    FILE *stream = rows->output.stream;
    if (rows->output.format == WW_FORMAT_TABLE)
        rows->out_of_memory = rows->out_of_memory || !aligned_flush(rows->table);
    else if (rows->output.format == WW_FORMAT_JSON)
        fputs(rows->cell_count ? "]\n" : "[]\n", stream);

    bool written = !rows->out_of_memory || fail_memory(error);
    if (fflush(stream) != 0 || ferror(stream))
        written = fail(error, "cannot write the output: %m");
    rows_abandon(rows);
    return written;
}

void rows_abandon(struct rows *rows)
{
    if (!rows)
        return;
    aligned_free(rows->table);
    arena_free(&rows->arena);
    free(rows);
}
