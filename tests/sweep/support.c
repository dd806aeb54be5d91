#include "sweep/support.h"

#include "store/schema.h"
#include <unistd.h>

static const char *rows_of(const char *database, const char *table)
{
    const char *columns = sql_text(
        database,
        text_of("SELECT group_concat('t.' || name) FROM (SELECT name FROM pragma_table_info('%s') WHERE name NOT IN "
                "('run_id', 'uuid', 'point_key', 'label', 'created', 'wall_s') ORDER BY name)",
                table));
    return WARPWATT_OK("query", "--db", database, "--format", "csv",
                       text_of("SELECT r.options, %s FROM %s t JOIN runs r USING (run_id) WHERE r.status = 'complete' "
                               "ORDER BY r.options, %s",
                               columns, table, columns));
}

void assert_same_runs(const char *database, const char *other)
{
    cr_assert_gt(sql_number(database, "SELECT count(*) FROM kernels"), 0);
    for (enum table_id table = 0; table < TABLE_sweep_plan; table++) {
        const char *name = table_list[table].name;
        cr_assert(strcmp(rows_of(database, name), rows_of(other, name)) == 0, "the tables %s differ", name);
    }
}

void wait_for_runs(const char *database, int count)
{
    while (!database_has_tables(database) ||
           sql_number(database, "SELECT count(*) FROM runs WHERE status = 'complete'") < count)
        usleep(2000);
}
