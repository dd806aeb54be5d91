/* Ranges that a CSV file lists by their first and last launch. */
#include "base/table.h"
#include "ranges/ranges.h"
#include <math.h>
#include <string.h>

enum { NAME, FIRST, LAST, COLUMN_COUNT };

static bool read_launch(const struct table *table, size_t row, size_t column, uint64_t *launch, ww_error *error)
{
    double value;
    if (!table_number(table, row, column, &value, error))
        return false;
    if (value < 1 || value > UINT32_MAX || value != floor(value))
        return fail_cell(table, row, column, error, "launches are counted from 1, as `warpwatt info` lists them");
    *launch = (uint64_t)value;
    return true;
}

static bool read_row(struct range_file *file, const struct table *table, size_t row, const size_t *columns,
                     ww_error *error)
{
    const char *name = table_text(table, row, columns[NAME]);
    struct listed_range range = {.line = table_line(table, row)};
    if (!*name)
        return fail_cell(table, row, columns[NAME], error, "a range needs a name");
    if (!read_launch(table, row, columns[FIRST], &range.first, error) ||
        !read_launch(table, row, columns[LAST], &range.last, error))
        return false;
    if (range.last < range.first)
        return fail_cell(table, row, columns[LAST], error, "the range ends before its first launch");
    const uint32_t text = intern(&file->texts, name, strlen(name));
    range.name = text == INTERN_NONE ? NULL : file->texts.keys.items[text].bytes;
    return (range.name && array_push(&file->listed, range)) || fail_memory(error);
}

/* Of two that cover the same launches, the earlier row is the outer. */
static int compare_ranges(const void *left, const void *right)
{
    const struct listed_range *a = left, *b = right;
    if (a->first != b->first)
        return a->first < b->first ? -1 : 1;
    if (a->last != b->last)
        return a->last > b->last ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

bool ranges_parse_csv(struct range_file *file, const char *text, ww_error *error)
{
    static const char *const names[] = {"name", "first", "last", NULL};
    struct table table;
    if (!table_parse(&table, file->path, text, names, error))
        return false;
    size_t columns[COLUMN_COUNT];
    bool read = true;
    for (size_t i = 0; read && i < COLUMN_COUNT; i++)
        read = table_require(&table, names[i], &columns[i], error);
    for (size_t row = 0; read && row < table.row_count; row++)
        read = read_row(file, &table, row, columns, error);
    table_free(&table);
    if (!read || !file->listed.count)
        return read && fail_at(error, file->path, 0, "lists no range");
    qsort(file->listed.items, file->listed.count, sizeof *file->listed.items, compare_ranges);
    return true;
}

static bool open_listed(struct nesting *nesting, const struct listed_range *range, const char *path, ww_error *error)
{
    nesting_advance(nesting, (double)range->first);
    if (nesting->open.count && nesting->open.items[nesting->open.count - 1].end <= (double)range->last)
        return fail_at(error, path, range->line, "'%s' starts within '%s' and ends after it; ranges must nest",
                       range->name, nesting->path);
    return nesting_open(nesting, range->name, (double)range->last + 1, path, error);
}

bool ranges_match_listed(struct range_file *file, struct run_launch *launches, size_t count, ww_error *error)
{
    struct nesting nesting = {0};
    bool going = true;
    for (size_t i = 0, next = 0; going && i < count; i++) {
        while (going && next < file->listed.count && (int64_t)file->listed.items[next].first <= launches[i].position)
            going = open_listed(&nesting, &file->listed.items[next++], file->path, error);
        nesting_advance(&nesting, (double)launches[i].position);
        launches[i].path = intern(&file->texts, nesting.path, strlen(nesting.path));
        going = going && (launches[i].path != INTERN_NONE || fail_memory(error));
    }
    array_free(&nesting.open);
    return going;
}
