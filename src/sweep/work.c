/* Finds the points that are missing, and groups them. */
#include "sweep/work.h"

#include "store/database.h"
#include "sweep/ledger.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_points(const void *first, const void *second)
{
    const struct point *a = first, *b = second;
    return 2 * COMPARE(a->identity.timing, b->identity.timing) + COMPARE(a->number, b->number);
}

static int compare_groups(const void *first, const void *second)
{
    const struct group *a = first, *b = second;
    return 8 * COMPARE(!a->stored_run_id, !b->stored_run_id) + 4 * COMPARE(!a->leads, !b->leads) +
           2 * COMPARE(a->points->trace->index, b->points->trace->index) +
           COMPARE(a->points->number, b->points->number);
}

/* A finished run whose key lies between these, or 0. */
static bool find_run(ww_results *results, sqlite3_stmt *query, struct identity least, struct identity most,
                     int64_t *run_id, ww_error *error)
{
    sqlite3_bind_text(query, 1, point_key_of(least).text, -1, SQLITE_TRANSIENT);
    sqlite3_bind_text(query, 2, point_key_of(most).text, -1, SQLITE_TRANSIENT);
    *run_id = sql_next(query) ? sqlite3_column_int64(query, 0) : 0;
    return sqlite3_reset(query) == SQLITE_OK || sql_fail(results, error);
}

static bool find_missing(struct work *work, const ww_sweep *sweep, ww_results *results, sqlite3_stmt *query,
                         ww_error *error)
{
    for (size_t i = 0; i < sweep->points.count; i++) {
        const struct point *point = &sweep->points.items[i];
        int64_t run_id;
        if (!find_run(results, query, point->identity, point->identity, &run_id, error))
            return false;
        if (!run_id && !array_push(&work->points, *point))
            return fail_memory(error);
    }
    return true;
}

static bool make_groups(struct work *work, ww_results *results, sqlite3_stmt *query, ww_error *error)
{
    qsort(work->points.items, work->points.count, sizeof *work->points.items, compare_points);
    for (size_t first = 0; first < work->points.count;) {
        struct group group = {.points = &work->points.items[first]};
        const uint64_t timing = group.points->identity.timing;
        for (; first < work->points.count && work->points.items[first].identity.timing == timing; first++)
            group.count++;
        if (!results->temporary && !find_run(results, query, (struct identity){timing, 0},
                                             (struct identity){timing, UINT64_MAX}, &group.stored_run_id, error))
            return false;
        work->stored_count += group.stored_run_id != 0;
        if (!array_push(&work->groups, group))
            return fail_memory(error);
    }
    return true;
}

static void order_groups(struct work *work)
{
    struct group *groups = work->groups.items;
    qsort(groups, work->groups.count, sizeof *groups, compare_groups);
    for (size_t i = work->stored_count; i < work->groups.count; i++)
        groups[i].leads = i == work->stored_count || groups[i].points->trace != groups[i - 1].points->trace;
    qsort(groups, work->groups.count, sizeof *groups, compare_groups);
}

bool work_find(struct work *work, const ww_sweep *sweep, ww_results *results, ww_sweep_tally *tally, ww_error *error)
{
    *work = (struct work){0};
    *tally = (ww_sweep_tally){.points = sweep->points.count};
    if (!ledger_enter(results, sweep, error) || !results_lock(results, error))
        return false;
    sqlite3_stmt *query =
        sql_prepare(results, error, "SELECT min(run_id) FROM runs WHERE point_key BETWEEN ? AND ? AND finished");
    const bool found = query && find_missing(work, sweep, results, query, error) &&
                       (!work->points.count || make_groups(work, results, query, error));
    sqlite3_finalize(query);
    results_unlock(results);
    if (!found)
        return false;
    tally->stored_before = sweep->points.count - work->points.count;
    if (work->groups.count)
        order_groups(work);
    return true;
}

void work_free(struct work *work)
{
    array_free(&work->points);
    array_free(&work->groups);
}
