/* The layout of a database: its format version, and its tables and views, which follow from the counters. */
#ifndef STORE_SCHEMA_H
#define STORE_SCHEMA_H

#include "counters/counters.h"
#include "store/database.h"

/* A new counter, column, table or view keeps the version. Any other change to a table raises it to N, and brings the
 * file src/store/migrations/N.sql, which leads there from the version before. */
enum { SCHEMA_VERSION = 1, APPLICATION_ID = 0x57576462 /* "WWdb" */ };

/* Which counters a table has as columns. */
enum columns { COLUMNS_NONE, COLUMNS_CHIP, COLUMNS_SM, COLUMNS_CHANNEL, COLUMNS_INSTRUCTION, COLUMNS_COUNT };

/* Whether a counter of these scopes is among them. */
bool in_columns(unsigned scopes, enum columns columns);

/* The tables of tables.sql. */
enum table_id {
#define TABLE(name, columns) TABLE_##name,
#include "store/tables.def"
#undef TABLE
    TABLE_COUNT
};

struct table_info {
    const char *name;
    enum columns columns;
};

extern const struct table_info table_list[TABLE_COUNT];

/* Those of a table's counters that one machine has. */
struct counter_list {
    uint32_t count;
    uint16_t counters[COUNTER_COUNT];
};

void counter_list_make(struct counter_list *list, enum columns columns, enum machine machine);

/* Appends a comma and the name of each. */
void counter_list_append(const struct counter_list *list, sqlite3_str *sql);

/* With a NULL column, whether the table exists. */
bool table_has_column(const ww_results *results, enum table_id table, const char *column);

static inline bool table_is_per_run(const ww_results *results, enum table_id table)
{
    return table_has_column(results, table, "run_id");
}

/* A set of machines, as "nvidia vortex". */
struct machine_names {
    char text[16 * MACHINE_COUNT];
};

struct machine_names name_machines(unsigned machines);

/* Says if the file has this build's layout. Fails for one that is not ours, or is of a newer version. */
bool schema_inspect(ww_results *results, bool *is_current, ww_error *error);

/* Within a transaction, makes or upgrades whatever this build needs. Counters that it does not know are kept. */
bool schema_update(ww_results *results, ww_error *error);

/* For a reader: leaves the file as it is, and hides it behind temporary tables and views of this build's layout. */
bool schema_overlay(ww_results *results, ww_error *error);

/* Within a transaction, gives each row of the tables `counters` and `sweep_keys` its columns. */
bool schema_refresh(ww_results *results, ww_error *error);

#endif
