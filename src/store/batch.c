/* Holds rows, and writes them through prepared statements that are made from the first row of each table. */
#include "store/batch.h"

#include <math.h>
#include <string.h>

/* Its parameters are the run's id, the fields, then the counters. */
struct insert {
    sqlite3_stmt *statement;
    enum machine machine;
    uint64_t bound[COUNTER_COUNT]; /* most counters repeat from row to row, and need not be bound again */
};

void batch_init(struct batch *batch, enum machine machine)
{
    *batch = (struct batch){.machine = machine};
    for (enum columns columns = 0; columns < COLUMNS_COUNT; columns++)
        counter_list_make(&batch->lists[columns], columns, machine);
}

void batch_clear(struct batch *batch)
{
    batch->shapes.count = batch->fields.count = batch->counts.count = 0;
    arena_free(&batch->texts);
}

void batch_free(struct batch *batch)
{
    array_free(&batch->shapes);
    array_free(&batch->fields);
    array_free(&batch->counts);
    arena_free(&batch->texts);
}

static const struct counter_list *list_of(const struct batch *batch, unsigned table)
{
    return &batch->lists[table == RUN_UPDATE ? COLUMNS_NONE : table_list[table].columns];
}

bool batch_add(struct batch *batch, const struct row *row, ww_error *error)
{
    const struct counter_list *list = list_of(batch, row->table);
    if (!array_reserve(&batch->fields, batch->fields.count + row->field_count) ||
        !array_reserve(&batch->counts, batch->counts.count + list->count))
        return fail_memory(error);

    struct field *fields =
        memcpy(batch->fields.items + batch->fields.count, row->fields, row->field_count * sizeof *fields);
    for (struct field *field = fields; field < fields + row->field_count; field++) {
        if (field->type != SQLITE_TEXT || !field->text)
            continue;
        field->text = arena_copy(&batch->texts, field->text, strlen(field->text));
        if (!field->text)
            return fail_memory(error);
    }
    if (!array_push(&batch->shapes, (struct row_shape){(uint16_t)row->table, (uint16_t)row->field_count}))
        return fail_memory(error);

    const size_t first = batch->counts.count, count = list->count;
    for (size_t i = 0; i < count; i++)
        batch->counts.items[first + i] = row->counters->at[list->counters[i]];
    batch->counts.count += count;
    batch->fields.count += row->field_count;
    return true;
}

size_t batch_bytes(const struct batch *batch)
{
    return batch->fields.count * sizeof(struct field) + batch->counts.count * sizeof(uint64_t);
}

/* SQLite spends a byte on each column's type, and then what its value needs. Pages end up about 5/6 full. */
size_t batch_row_bytes(const struct batch *batch, const struct row *row)
{
    enum { CELL_BYTES = 6, FIELD_BYTES = 6 };
    const struct counter_list *list = list_of(batch, row->table);
    size_t bytes = CELL_BYTES + FIELD_BYTES * row->field_count + list->count;
    for (uint32_t i = 0; i < list->count; i++) {
        const uint64_t count = row->counters->at[list->counters[i]];
        bytes += count ? (size_t)(72 - __builtin_clzll(count)) / 8 : 0;
    }
    return bytes * 6 / 5;
}

static sqlite3_str *update_text(const struct field *fields, size_t field_count)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    for (size_t i = 0; i < field_count; i++)
        sqlite3_str_appendf(sql, "%s %s = ?%d", i ? "," : "UPDATE runs SET", fields[i].column, (int)i + 2);
    sqlite3_str_appendall(sql, " WHERE run_id = ?1 AND uuid NOTNULL");
    return sql;
}

/* OR FAIL spares SQLite a journal for each statement; a failure rolls the whole batch back anyway. */
static sqlite3_str *insert_text(struct row_shape shape, const struct field *fields, const struct counter_list *list)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    sqlite3_str_appendf(sql, "INSERT OR FAIL INTO %s (run_id", table_list[shape.table].name);
    for (size_t i = 0; i < shape.field_count; i++)
        sqlite3_str_appendf(sql, ",%s", fields[i].column);
    counter_list_append(list, sql);
    sqlite3_str_appendall(sql, ") VALUES (?");
    for (size_t i = 0; i < shape.field_count + list->count; i++)
        sqlite3_str_append(sql, ",?", 2);
    sqlite3_str_appendall(sql, ")");
    return sql;
}

static struct insert *insert_for(ww_results *results, const struct batch *batch, struct row_shape shape,
                                 const struct field *fields, ww_error *error)
{
    if (!results->inserts)
        results->inserts = calloc(RUN_UPDATE + 1, sizeof *results->inserts);
    if (!results->inserts)
        return fail_memory(error), NULL;
    struct insert *insert = &results->inserts[shape.table];
    if (insert->statement && insert->machine == batch->machine)
        return insert;

    sqlite3_finalize(insert->statement);
    insert->machine = batch->machine;
    memset(insert->bound, 0xff, sizeof insert->bound);
    insert->statement =
        sql_prepare_built(results,
                          shape.table == RUN_UPDATE ? update_text(fields, shape.field_count)
                                                    : insert_text(shape, fields, list_of(batch, shape.table)),
                          error);
    return insert->statement ? insert : NULL;
}

static void bind_field(sqlite3_stmt *statement, int parameter, const struct field *field)
{
    if (field->type == SQLITE_INTEGER)
        sqlite3_bind_int64(statement, parameter, field->integer);
    else if (field->type == SQLITE_TEXT)
        sqlite3_bind_text(statement, parameter, field->text, -1, SQLITE_STATIC);
    else if (field->type == SQLITE_FLOAT && isfinite(field->real))
        sqlite3_bind_double(statement, parameter, field->real);
    else
        sqlite3_bind_null(statement, parameter);
}

static void bind_row(struct insert *insert, int64_t run_id, const struct field *fields, size_t field_count,
                     const uint64_t *counts, size_t counter_count)
{
    if (run_id)
        sqlite3_bind_int64(insert->statement, 1, run_id);
    else
        sqlite3_bind_null(insert->statement, 1);
    for (size_t i = 0; i < field_count; i++)
        bind_field(insert->statement, (int)(2 + i), &fields[i]);
    for (size_t i = 0; i < counter_count; i++) {
        if (insert->bound[i] != counts[i]) {
            insert->bound[i] = counts[i];
            sqlite3_bind_int64(insert->statement, (int)(2 + field_count + i), (int64_t)counts[i]);
        }
    }
}

bool batch_write(struct batch *batch, ww_results *results, int64_t *run_id, ww_error *error)
{
    size_t field = 0, count = 0;
    for (size_t i = 0; i < batch->shapes.count; i++) {
        const struct row_shape shape = batch->shapes.items[i];
        const size_t counter_count = list_of(batch, shape.table)->count;
        struct insert *insert = insert_for(results, batch, shape, &batch->fields.items[field], error);
        if (!insert)
            return false;
        bind_row(insert, *run_id, &batch->fields.items[field], shape.field_count,
                 counter_count ? &batch->counts.items[count] : NULL, counter_count);
        sqlite3_step(insert->statement);
        if (sqlite3_reset(insert->statement) != SQLITE_OK)
            return sql_fail(results, error);
        if (shape.table == TABLE_runs)
            *run_id = sqlite3_last_insert_rowid(results->db);
        if (shape.table == RUN_UPDATE && !sqlite3_changes(results->db))
            return fail_at(error, results->path, 0, "the run was deleted while it was being written");
        field += shape.field_count;
        count += counter_count;
    }
    batch_clear(batch);
    return true;
}

void batch_forget_statements(ww_results *results)
{
    for (size_t i = 0; results->inserts && i <= RUN_UPDATE; i++)
        sqlite3_finalize(results->inserts[i].statement);
    free(results->inserts);
    results->inserts = NULL;
}
