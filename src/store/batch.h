/* Rows of one run that wait in memory, so that the database is locked only while they are written. */
#ifndef STORE_BATCH_H
#define STORE_BATCH_H

#include "base/arena.h"
#include "base/array.h"
#include "base/numbers.h"
#include "store/schema.h"

struct field {
    const char *column;
    int type; /* SQLite's */
    union {
        int64_t integer;
        double real;      /* NaN and infinity are stored as NULL */
        const char *text; /* copied; may be NULL */
    };
};

/* clang-format off */
#define INTEGER_FIELD(column, value) {#column, SQLITE_INTEGER, .integer = (int64_t)(value)}
#define OPTIONAL_FIELD(column, value) {#column, (value) ? SQLITE_INTEGER : SQLITE_NULL, .integer = (int64_t)(value)}
#define REAL_FIELD(column, value) {#column, SQLITE_FLOAT, .real = (value)}
#define TEXT_FIELD(column, value) {#column, SQLITE_TEXT, .text = (value)}
/* clang-format on */

/* Stands for a table: the row's fields replace those of the run's own row. */
#define RUN_UPDATE TABLE_COUNT

/* Every row of a table has the same fields in the same order. Its run_id is added when it is written. */
struct row {
    enum table_id table;
    const struct field *fields;
    size_t field_count;
    const union counters *counters; /* if the table has any */
};

#define ROW(table, counters, ...)                                    \
    (&(const struct row){table, (const struct field[]){__VA_ARGS__}, \
                         sizeof((const struct field[]){__VA_ARGS__}) / sizeof(struct field), counters})

struct row_shape {
    uint16_t table, field_count;
};

struct batch {
    enum machine machine;
    struct counter_list lists[COLUMNS_COUNT];
    ARRAY(struct row_shape) shapes;
    ARRAY(struct field) fields;
    ARRAY(uint64_t) counts;
    struct arena texts;
};

void batch_init(struct batch *batch, enum machine machine);
void batch_clear(struct batch *batch);
void batch_free(struct batch *batch);

bool batch_add(struct batch *batch, const struct row *row, ww_error *error);
size_t batch_bytes(const struct batch *batch);

/* About how much of the file a row will take. */
size_t batch_row_bytes(const struct batch *batch, const struct row *row);

/* Within a transaction, writes the rows and empties the batch. A row of `runs` sets `*run_id`, which starts as 0. */
bool batch_write(struct batch *batch, ww_results *results, int64_t *run_id, ww_error *error);

/* Frees the statements that batches have left prepared on a connection. */
void batch_forget_statements(ww_results *results);

#endif
