/* Makes and upgrades the tables and views, by filling the counters into the .sql files. */
#include "store/schema.h"

#include "base/arena.h"
#include "base/array.h"
#include "base/asset.h"
#include "base/numbers.h"
#include "model/parameters.h"
#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

/* A view finds a column by two short runs of comparisons, rather than one long one. */
enum { NAMES_PER_BRANCH = 12 };

const struct table_info table_list[TABLE_COUNT] = {
#define TABLE(name, columns) {#name, COLUMNS_##columns},
#include "store/tables.def"
#undef TABLE
};

static const struct {
    const char *word; /* in the .sql files */
    unsigned scopes;
} column_sets[COLUMNS_COUNT] = {
    [COLUMNS_CHIP] = {"chip", CHIP},
    [COLUMNS_SM] = {"sm", SM},
    [COLUMNS_CHANNEL] = {"channel", CHANNEL},
    [COLUMNS_INSTRUCTION] = {"instruction", PC},
};

bool in_columns(unsigned scopes, enum columns columns)
{
    return columns != COLUMNS_NONE && (scopes & column_sets[columns].scopes) == column_sets[columns].scopes;
}

void counter_list_make(struct counter_list *list, enum columns columns, enum machine machine)
{
    list->count = 0;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        if (in_columns(counter_table[counter].scopes, columns) && counter_table[counter].machines >> machine & 1)
            list->counters[list->count++] = (uint16_t)counter;
}

void counter_list_append(const struct counter_list *list, sqlite3_str *sql)
{
    for (uint32_t i = 0; i < list->count; i++) {
        sqlite3_str_appendall(sql, ",");
        sqlite3_str_appendall(sql, counter_table[list->counters[i]].name);
    }
}

static bool has_column(const ww_results *results, const char *table, const char *column)
{
    return sqlite3_table_column_metadata(results->db, "main", table, column, NULL, NULL, NULL, NULL, NULL) == SQLITE_OK;
}

bool table_has_column(const ww_results *results, enum table_id table, const char *column)
{
    return has_column(results, table_list[table].name, column);
}

static const char *sql_file(const char *name)
{
    return asset_find("src/store/%s.sql", name)->text;
}

static int64_t layout_digest(void)
{
    XXH64_hash_t hash = XXH3_64bits(sql_file("tables"), strlen(sql_file("tables")));
    hash = XXH3_64bits_withSeed(sql_file("views"), strlen(sql_file("views")), hash);
    for (const struct counter_info *info = counter_table; info < counter_table + COUNTER_COUNT; info++)
        hash = XXH3_64bits_withSeed(info->name, strlen(info->name), hash + info->scopes);
    return (int64_t)(hash >> 1);
}

bool schema_inspect(ww_results *results, bool *is_current, ww_error *error)
{
    int64_t application, version, tables = 0, digest;
    if (!sql_integer(results, &application, error, "PRAGMA application_id") ||
        !sql_integer(results, &version, error, "PRAGMA user_version") ||
        (!application && !sql_integer(results, &tables, error, "SELECT count(*) FROM sqlite_schema")))
        return false;
    *is_current = false;
    if (!application && !version && !tables)
        return true;
    if (application != APPLICATION_ID || version < 1)
        return fail_at(error, results->path, 0, "this is not a warpwatt database; name another with --db");
    if (version > SCHEMA_VERSION)
        return fail_at(error, results->path, 0,
                       "the database is of format %" PRId64 ", newer than this program's %d; use a newer warpwatt",
                       version, SCHEMA_VERSION);
    if (!sql_integer(results, &digest, error, "SELECT digest FROM layout"))
        return false;
    *is_current = version == SCHEMA_VERSION && digest == layout_digest();
    return true;
}

struct entry {
    const char *name;
    unsigned scopes;
};

/* The counters of a database, which may be more than this build's, and its swept keys as columns of a view. */
struct glossary {
    ARRAY(struct entry) declared, sorted;
    const char *swept_columns;
    struct arena arena;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

static bool is_plain_name(const char *name)
{
    return *name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")];
}

static bool read_glossary(ww_results *results, struct glossary *glossary, ww_error *error)
{
    sqlite3_stmt *rows = sql_prepare(
        results, error,
        "SELECT counter, per_sm * %d + per_channel * %d + per_instruction * %d FROM counters ORDER BY counter_id", SM,
        CHANNEL, PC);
    bool read = true;
    while (read && sql_next(rows)) {
        const char *name = sql_column_text(rows, 0);
        const struct entry entry = {arena_copy(&glossary->arena, name, strlen(name)),
                                    (unsigned)sqlite3_column_int(rows, 1)};
        if (!is_plain_name(name))
            read = fail_at(error, results->path, 0, "'%s' cannot be the name of a counter", name);
        else if (!entry.name || !array_push(&glossary->declared, entry) || !array_push(&glossary->sorted, entry))
            read = fail_memory(error);
    }
    if (glossary->sorted.count)
        qsort(glossary->sorted.items, glossary->sorted.count, sizeof(struct entry), compare_names);
    return sql_finish(results, rows, error) && read;
}

/* A point that did not set a key has its model's value. */
static bool read_swept_keys(ww_results *results, struct glossary *glossary, ww_error *error)
{
    static const char column[] =
        "coalesce(json_extract(settings_json, %Q), json_extract(parameters_json, %Q)) AS \"%w\",";
    sqlite3_stmt *row =
        sql_prepare(results, error,
                    "SELECT group_concat(printf(%Q, path, path, name), ' ') FROM (SELECT '$.\"' || key || '\"' AS path,"
                    " replace(key, '.', '_') AS name FROM sweep_keys GROUP BY name ORDER BY min(rowid))",
                    column);
    const char *columns = sql_next(row) ? sql_column_text(row, 0) : "";
    glossary->swept_columns = arena_copy(&glossary->arena, columns, strlen(columns));
    return sql_finish(results, row, error) && (glossary->swept_columns || fail_memory(error));
}

static void append_columns(sqlite3_str *sql, const struct glossary *glossary, enum columns columns)
{
    const char *comma = "";
    for (size_t i = 0; i < glossary->declared.count; i++) {
        if (in_columns(glossary->declared.items[i].scopes, columns)) {
            sqlite3_str_appendf(sql, "%s%s INTEGER", comma, glossary->declared.items[i].name);
            comma = ", ";
        }
    }
}

/* The branches come from the last names to the first, so that each can test against its own least name. */
static void append_value(sqlite3_str *sql, const struct glossary *glossary, enum columns columns)
{
    const char *names[NAMES_PER_BRANCH];
    size_t count = 0;
    sqlite3_str_appendall(sql, "CASE");
    for (size_t i = glossary->sorted.count; i-- > 0;) {
        if (in_columns(glossary->sorted.items[i].scopes, columns))
            names[count++] = glossary->sorted.items[i].name;
        if (count == NAMES_PER_BRANCH || (count && i == 0)) {
            sqlite3_str_appendf(sql, "\n  WHEN counter >= '%s' THEN CASE counter", names[count - 1]);
            while (count--)
                sqlite3_str_appendf(sql, " WHEN '%s' THEN %s", names[count], names[count]);
            sqlite3_str_appendall(sql, " END");
            count = 0;
        }
    }
    sqlite3_str_appendall(sql, " END");
}

/* Appends what the placeholder at `text` stands for. False if it is none. */
static bool append_placeholder(sqlite3_str *sql, const struct glossary *glossary, const char *text)
{
    char kind[16], word[16];
    if (sscanf(text, "{%15[a-z] %15[a-z]}", kind, word) != 2)
        return false;
    if (strcmp(kind, "module") == 0) {
        sqlite3_str_appendall(sql, "CASE place");
        for (int place = 1; place <= WW_MOST_COUNTERS; place++)
            sqlite3_str_appendf(sql, " WHEN 'module_%d' THEN module_%d", place, place);
        sqlite3_str_appendall(sql, " END");
    }
    if (strcmp(kind, "swept") == 0)
        sqlite3_str_appendall(sql, glossary->swept_columns);
    for (enum columns columns = COLUMNS_CHIP; columns < COLUMNS_COUNT; columns++)
        if (strcmp(word, column_sets[columns].word) == 0)
            (strcmp(kind, "columns") == 0 ? append_columns : append_value)(sql, glossary, columns);
    return true;
}

/* The statements that a query gives as its one value. */
static bool run_result_of(ww_results *results, sqlite3_stmt *query, ww_error *error)
{
    char *script = strdup(sql_next(query) ? sql_column_text(query, 0) : "");
    const bool ran =
        sql_finish(results, query, error) && (script || fail_memory(error)) && sql_run(results, error, "%s", script);
    free(script);
    return ran;
}

/* A reader must not change the file, so all that it makes is temporary. */
static bool run_definitions(ww_results *results, const char *text, ww_error *error)
{
    if (results->access != WW_READ)
        return sql_run(results, error, "%s", text);
    return run_result_of(results,
                         sql_prepare(results, error,
                                     "SELECT replace(replace(%Q, char(10) || 'CREATE ', char(10) || 'CREATE TEMP '),"
                                     " 'DROP VIEW IF EXISTS ', 'DROP VIEW IF EXISTS temp.')",
                                     text),
                         error);
}

static bool run_filled(ww_results *results, const char *text, const struct glossary *glossary, ww_error *error)
{
    sqlite3_str *sql = sqlite3_str_new(NULL);
    while (*text) {
        const size_t plain = *text == '{' && append_placeholder(sql, glossary, text) ? 0 : 1 + strcspn(text + 1, "{");
        sqlite3_str_append(sql, text, (int)plain);
        text += plain ? plain : strcspn(text, "}") + 1;
    }
    char *filled = sqlite3_str_finish(sql);
    const bool ran = (filled || fail_memory(error)) && run_definitions(results, filled, error);
    sqlite3_free(filled);
    return ran;
}

static bool add_columns_like(ww_results *results, ww_results *pattern, ww_error *error)
{
    enum { TABLE_NAME, COLUMN_NAME, DEFINITION };
    sqlite3_stmt *rows = sql_prepare(pattern, error,
                                     "SELECT t.name, c.name, c.type || coalesce(' DEFAULT ' || dflt_value, '')"
                                     " FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'");
    bool added = true;
    while (added && sql_next(rows)) {
        const char *table = sql_column_text(rows, TABLE_NAME), *column = sql_column_text(rows, COLUMN_NAME);
        if (has_column(results, table, NULL) && !has_column(results, table, column))
            added = sql_run(results, error, "ALTER TABLE %s ADD COLUMN \"%w\" %s", table, column,
                            sql_column_text(rows, DEFINITION));
    }
    return sql_finish(pattern, rows, error) && added;
}

/* The tables are made afresh in memory, to see what those of the file lack. */
static bool add_missing_columns(ww_results *results, const struct glossary *glossary, ww_error *error)
{
    ww_results pattern = {.path = results->path, .access = WW_CREATE};
    const bool added = (sqlite3_open(":memory:", &pattern.db) == SQLITE_OK || fail_memory(error)) &&
                       run_filled(&pattern, sql_file("tables"), glossary, error) &&
                       add_columns_like(results, &pattern, error);
    sqlite3_close(pattern.db);
    return added;
}

bool schema_refresh(ww_results *results, ww_error *error)
{
    struct glossary glossary = {0};
    const bool only_reads = results->access == WW_READ;
    const bool may_lack_columns = !only_reads && has_column(results, "runs", NULL);
    const bool followed =
        read_glossary(results, &glossary, error) &&
        (!may_lack_columns || add_missing_columns(results, &glossary, error)) &&
        run_filled(results, sql_file("tables"), &glossary, error) &&
        (!only_reads || run_result_of(results, sql_prepare(results, error, "%s", sql_file("overlay")), error)) &&
        read_swept_keys(results, &glossary, error) && run_filled(results, sql_file("views"), &glossary, error);
    array_free(&glossary.declared);
    array_free(&glossary.sorted);
    arena_free(&glossary.arena);
    return followed;
}

struct machine_names name_machines(unsigned machines)
{
    struct machine_names names = {""};
    int used = 0;
    FOR_EACH_BIT (machine, machines)
        used += sprintf(names.text + used, "%s%.15s", used ? " " : "", machine_name((enum machine)machine).text);
    return names;
}

static bool write_glossary(ww_results *results, ww_error *error)
{
    struct machine_names machines[ALL + 1];
    for (unsigned set = 1; set <= ALL; set++)
        machines[set] = name_machines(set);

    sqlite3_stmt *insert = sql_prepare(results, error, "REPLACE INTO counters VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    for (int i = 0; insert && i < COUNTER_COUNT; i++) {
        const struct counter_info *info = &counter_table[i];
        sqlite3_bind_text(insert, 1, info->name, -1, SQLITE_STATIC);
        sqlite3_bind_int(insert, 2, i + 1);
        sqlite3_bind_text(insert, 3, info->unit, -1, SQLITE_STATIC);
        sqlite3_bind_text(insert, 4, machines[info->machines].text, -1, SQLITE_STATIC);
        sqlite3_bind_int(insert, 5, in_columns(info->scopes, COLUMNS_SM));
        sqlite3_bind_int(insert, 6, in_columns(info->scopes, COLUMNS_CHANNEL));
        sqlite3_bind_int(insert, 7, in_columns(info->scopes, COLUMNS_INSTRUCTION));
        sqlite3_bind_text(insert, 8, info->meaning, -1, SQLITE_STATIC);
        if (sqlite3_step(insert) != SQLITE_DONE)
            break;
        sqlite3_reset(insert);
    }
    return sql_finish(results, insert, error);
}

static bool migrate(ww_results *results, ww_error *error)
{
    int64_t version;
    bool migrated = sql_integer(results, &version, error, "PRAGMA user_version");
    while (migrated && version && version++ < SCHEMA_VERSION)
        migrated = sql_run(results, error, "%s", asset_find("src/store/migrations/%" PRId64 ".sql", version)->text);
    return migrated;
}

bool schema_overlay(ww_results *results, ww_error *error)
{
    _Static_assert(SCHEMA_VERSION == 1, "a reader must also be shown what a migration would do");
    return run_definitions(results, sql_file("glossary"), error) &&
           (!has_column(results, "counters", NULL) ||
            sql_run(results, error, "INSERT INTO temp.counters SELECT * FROM main.counters")) &&
           write_glossary(results, error) && schema_refresh(results, error);
}

bool schema_update(ww_results *results, ww_error *error)
{
    bool is_current; /* again, as another program may have been here meanwhile */
    if (!schema_inspect(results, &is_current, error))
        return false;
    return is_current || (migrate(results, error) && sql_run(results, error, "%s", sql_file("glossary")) &&
                          write_glossary(results, error) && schema_refresh(results, error) &&
                          sql_run(results, error,
                                  "DELETE FROM layout; INSERT INTO layout VALUES (%lld); PRAGMA application_id = %d;"
                                  "PRAGMA user_version = %d",
                                  (long long)layout_digest(), APPLICATION_ID, SCHEMA_VERSION));
}
