/* Measures a page of rows, fits it to the terminal's width, and prints it. */
#include "base/aligned.h"

#include "base/array.h"
#include "base/escape.h"
#include "base/numbers.h"
#include "base/short_names.h"
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PAGE_ROWS = 4096, COLUMN_GAP = 2, USUAL_TERMINAL_COLUMNS = 80, LEAST_TEXT_COLUMNS = 28, MOST_KEY_COLUMNS = 2 };

struct column {
    const char *name;
    size_t text_width;                  /* of its widest text, before any is shortened */
    size_t whole_width, fraction_width; /* of its numbers, which line up on the decimal point */
    size_t width;                       /* as printed */
};

/* Columns that are printed side by side: the table's first `keys`, which say what a row is about, then a stretch. */
struct panel {
    size_t keys, first, end;
};

struct aligned {
    FILE *stream;
    size_t most_columns, column_count;
    bool has_printed;
    ARRAY(struct cell) page;
    struct arena page_arena;
    struct column columns[];
};

size_t terminal_width(FILE *stream)
{
    struct winsize size = {0};
    if (!isatty(fileno(stream)))
        return SIZE_MAX;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_TERMINAL_COLUMNS;
}

static size_t width_of(const char *text)
{
    return escape_terminal(NULL, text, SIZE_MAX);
}

static size_t whole_digits(const char *number)
{
    return strcspn(number, ".e");
}

static void measure(struct column *column, struct cell cell)
{
    if (cell.kind == CELL_NUMBER) {
        column->whole_width = max_u64(column->whole_width, whole_digits(cell.text));
        column->fraction_width = max_u64(column->fraction_width, strlen(cell.text) - whole_digits(cell.text));
    } else if (cell.kind == CELL_TEXT) {
        column->text_width = max_u64(column->text_width, max_u64(1, width_of(cell.text)));
    }
}

/* Sets the widths, with no text wider than `text_limit`, and returns that of the whole table. */
static size_t set_widths(struct aligned *table, size_t text_limit)
{
    size_t total = 0;
    for (struct column *column = table->columns; column < table->columns + table->column_count; column++) {
        column->width = max_u64(max_u64(width_of(column->name), column->whole_width + column->fraction_width),
                                min_u64(column->text_width, text_limit));
        total += column->width + COLUMN_GAP;
    }
    return total - COLUMN_GAP;
}

/* Text gets the most room that lets the table fit. If it cannot fit anyway, text gets two fifths of the width. */
static void choose_widths(struct aligned *table)
{
    size_t limit = table->most_columns;
    while (set_widths(table, limit) > table->most_columns && limit > LEAST_TEXT_COLUMNS)
        limit--;
    if (set_widths(table, limit) > table->most_columns)
        set_widths(table, max_u64(LEAST_SHORT_COLUMNS, table->most_columns * 2 / 5));
}

static bool shorten_column(struct aligned *table, size_t column)
{
    const size_t rows = table->page.count / table->column_count;
    const char **texts = arena_allocate(&table->page_arena, rows + 1, sizeof *texts);
    for (size_t row = 0; texts && row < rows; row++)
        texts[row] = table->page.items[row * table->column_count + column].text;
    if (!texts || !names_shorten(texts, rows, table->columns[column].width, &table->page_arena))
        return false;
    for (size_t row = 0; row < rows; row++)
        table->page.items[row * table->column_count + column].text = texts[row];
    return true;
}

/* Breaks the text at spaces where it can. Each line after the first starts at the column `start`. */
static void print_wrapped(FILE *stream, char *text, size_t start, size_t width)
{
    while (width_of(text) > width) {
        size_t length = 0, last_space = 0;
        for (size_t taken = 0; text[length] && taken < width; length++) {
            taken += (unsigned char)text[length] < ' ' ? strlen("\\xNN") : (text[length + 1] & 0xc0) != 0x80;
            last_space = text[length + 1] == ' ' && text[length] != ' ' ? length + 1 : last_space;
        }
        length = last_space ? last_space : length;
        const char after = text[length];
        if (!after)
            break;
        text[length] = '\0';
        escape_terminal(stream, text, SIZE_MAX);
        fprintf(stream, "\n%*s", (int)start, "");
        text[length] = after;
        text += length + strspn(text + length, " ");
    }
    escape_terminal(stream, text, SIZE_MAX);
}

/* With no cells, prints the names. */
static void print_row(const struct aligned *table, struct panel panel, const struct cell *cells)
{
    size_t start = 0, printed = 0;
    for (size_t i = panel.keys ? 0 : panel.first; i < panel.end; i = i + 1 == panel.keys ? panel.first : i + 1) {
        const struct column *column = &table->columns[i];
        const struct cell cell = cells ? cells[i] : (struct cell){CELL_TEXT, column->name};
        const size_t width = width_of(cell.text);
        size_t indent = 0;
        if (!column->text_width)
            indent =
                column->width - (cell.kind == CELL_NUMBER ? column->fraction_width + whole_digits(cell.text) : width);
        if (width) {
            fprintf(table->stream, "%*s", (int)(start + indent - printed), "");
            if (cells && i + 1 == table->column_count && start + width > table->most_columns && column->text_width)
                print_wrapped(table->stream, (char *)cell.text, start,
                              max_u64(column->width, table->most_columns - min_u64(start, table->most_columns)));
            else
                escape_terminal(table->stream, cell.text, SIZE_MAX);
            printed = start + indent + width;
        }
        start += column->width + COLUMN_GAP;
    }
    putc('\n', table->stream);
}

/* The columns from `first` on that fit, and at least one. The keys end with the first column of text. */
static struct panel panel_from(const struct aligned *table, size_t first)
{
    struct panel panel = {.keys = first > 0, .first = first, .end = first};
    if (first >= MOST_KEY_COLUMNS && !table->columns[0].text_width && table->columns[1].text_width)
        panel.keys = MOST_KEY_COLUMNS;
    size_t used = 0;
    for (size_t i = 0; i < panel.keys; i++)
        used += table->columns[i].width + COLUMN_GAP;
    do
        used += table->columns[panel.end++].width + COLUMN_GAP;
    while (panel.end < table->column_count && used + table->columns[panel.end].width <= table->most_columns);
    return panel;
}

bool aligned_flush(struct aligned *table)
{
    if (table->has_printed && !table->page.count)
        return true;
    choose_widths(table);
    for (size_t i = 0; i + 1 < table->column_count; i++)
        if (table->columns[i].text_width > table->columns[i].width && !shorten_column(table, i))
            return false;

    for (struct panel panel = {0}; panel.end < table->column_count; table->has_printed = true) {
        panel = panel_from(table, panel.end);
        const bool is_part = panel.end - panel.first < table->column_count;
        if (is_part && table->has_printed)
            putc('\n', table->stream);
        if (is_part || !table->has_printed)
            print_row(table, panel, NULL);
        for (size_t i = 0; i + table->column_count <= table->page.count; i += table->column_count)
            print_row(table, panel, table->page.items + i);
    }
    table->page.count = 0;
    arena_free(&table->page_arena);
    table->page_arena = (struct arena){0};
    return true;
}

struct aligned *aligned_open(FILE *stream, const char *const *names, size_t column_count, size_t most_columns)
{
    struct aligned *table = calloc(1, sizeof *table + column_count * sizeof *table->columns);
    if (!table)
        return NULL;
    table->stream = stream;
    table->most_columns = most_columns;
    table->column_count = column_count;
    for (size_t i = 0; i < column_count; i++)
        table->columns[i].name = names[i];
    return table;
}

bool aligned_put(struct aligned *table, struct cell cell)
{
    measure(&table->columns[table->page.count % table->column_count], cell);
    cell.text = arena_copy(&table->page_arena, cell.text, strlen(cell.text));
    return cell.text && array_push(&table->page, cell) &&
           (table->page.count < PAGE_ROWS * table->column_count || aligned_flush(table));
}

void aligned_free(struct aligned *table)
{
    if (!table)
        return;
    array_free(&table->page);
    arena_free(&table->page_arena);
    free(table);
}
