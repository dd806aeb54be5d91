/* A table of aligned columns, which fits a terminal. Memory stays flat: it is printed a page of rows at a time. */
#ifndef BASE_ALIGNED_H
#define BASE_ALIGNED_H

#include <warpwatt/common.h>

enum cell_kind { CELL_NULL, CELL_TEXT, CELL_NUMBER };

struct cell {
    enum cell_kind kind;
    const char *text;
};

/* The columns of the terminal that the stream goes to, or SIZE_MAX if it goes elsewhere. */
size_t terminal_width(FILE *stream);

/* To fit `most_columns`, long text is shortened, text in the last column wraps, and columns that are still too many
 * continue below. The names must outlive the table. NULL, and false below, mean that memory ran out. */
struct aligned *aligned_open(FILE *stream, const char *const *names, size_t column_count, size_t most_columns);

/* Adds the next cell; a row ends with its last column. */
bool aligned_put(struct aligned *table, struct cell cell);

/* Prints the rows that are left. */
bool aligned_flush(struct aligned *table);

void aligned_free(struct aligned *table);

#endif
