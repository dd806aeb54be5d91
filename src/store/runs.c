/* Finding stored runs, and reading one counter of one. */
#include "store/runs.h"

#include "base/spelling.h"
#include "store/schema.h"
#include <inttypes.h>
#include <string.h>

static bool refuse_run(ww_results *results, const char *id_or_label, ww_error *error)
{
    if (!id_or_label)
        return fail_at(error, results->path, 0, "it holds no run yet; 'warpwatt run' adds one");
    return fail_at(error, results->path, 0, "no run has the id or label '%s'; 'warpwatt runs' lists them", id_or_label);
}

/* The runs that a name could mean; 0 where there is none. */
struct candidates {
    int64_t by_id, by_label; /* of those with the label, the latest that has finished, or else the latest */
    int64_t unfinished;      /* the latest with the label that has not */
};

static const char *without_prefix(const char *name, const char *prefix)
{
    return name && strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static bool find_candidates(ww_results *results, const char *name, struct candidates *found, ww_error *error)
{
    static const char labelled[] =
        "SELECT run_id FROM runs WHERE (%Q IS NULL OR label IN (%Q, %Q)) %s ORDER BY finished DESC, run_id DESC";
    const char *label = without_prefix(name, "label:");
    if (!results_lock(results, error))
        return false;
    const bool asked =
        sql_integer(results, &found->by_id, error, "SELECT run_id FROM runs WHERE CAST(run_id AS TEXT) = %Q",
                    without_prefix(name, "id:")) &&
        sql_integer(results, &found->by_label, error, labelled, name, name, label, "") &&
        sql_integer(results, &found->unfinished, error, labelled, name, name, label, "AND NOT finished");
    results_unlock(results);
    if (asked && found->by_id && found->by_label && found->by_id != found->by_label)
        return fail_at(error, results->path, 0,
                       "'%s' is one run's id, and the label of run %" PRId64 "; type id:%" PRId64 " or label:%s", name,
                       found->by_label, found->by_id, name);
    return asked && (found->by_id || found->by_label || refuse_run(results, name, error));
}

bool ww_results_find_run(ww_results *results, const char *id_or_label, int64_t *run_id, ww_error *error)
{
    struct candidates found;
    if (!find_candidates(results, id_or_label, &found, error))
        return false;
    *run_id = found.by_id ? found.by_id : found.by_label;
    if (!found.by_id && found.unfinished > found.by_label)
        notify_warning(results->listener,
                       "run %" PRId64 " is still being written, or was killed, so this is run %" PRId64,
                       found.unfinished, *run_id);
    return true;
}

bool ww_results_find_run_to_delete(ww_results *results, const char *id_or_label, int64_t *run_id, ww_error *error)
{
    struct candidates found;
    if (!find_candidates(results, id_or_label, &found, error))
        return false;
    *run_id = found.by_id ? found.by_id : found.by_label;
    return found.by_id || !found.unfinished || found.unfinished == found.by_label ||
           fail_at(error, results->path, 0,
                   "that could mean run %" PRId64 ", which has finished, or run %" PRId64
                   ", which has not; give the id",
                   found.by_label, found.unfinished);
}

/* A module's counter lies in one of the numbered columns. */
static bool find_column(ww_results *results, int64_t run_id, const char *name, bool per_sm, const char **column,
                        ww_error *error)
{
    int64_t place = 0;
    if (!sql_integer(results, &place, error,
                     "SELECT substr(place, -1) FROM module_counters WHERE run_id = %lld AND counter = %Q AND place "
                     "GLOB 'module_[1-8]'",
                     (long long)run_id, name))
        return false;
    const enum counter counter = place ? (enum counter)(COUNTER_module_1 + place - 1) : counter_named(name);
    if (counter != COUNTER_NONE) {
        *column = counter_table[counter].name;
        return !per_sm || counter_table[counter].scopes & SM || fail(error, "%s is not kept for each SM", name);
    }
    struct spelling spelling = {.typed = name};
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        spelling_consider(&spelling, counter_table[i].name);
    return fail(error, "there is no counter '%s'; did you mean '%s'?", name, spelling.nearest);
}

static bool sum_counter(ww_results *results, int64_t run_id, int64_t kernel_id, int64_t sm, const char *counter,
                        int64_t *sum, ww_error *error)
{
    static const char query[] = "SELECT count(%s) FROM %s WHERE run_id = %lld AND %lld IN (kernel_id, -1)";
    const long long run = run_id, kernel = kernel_id;
    int64_t rows, sms, left_out = 0;
    if (!sql_integer(results, &rows, error, query, counter, sm == WW_ALL ? "kernels" : "kernel_sms", run, kernel) ||
        !sql_integer(results, &sms, error, "SELECT sms FROM runs WHERE run_id = %lld", run) ||
        (sm != WW_ALL &&
         !sql_integer(results, &left_out, error,
                      "SELECT 1 FROM kernels k WHERE run_id = %lld AND %lld = -1 AND warp_insts AND NOT EXISTS"
                      " (SELECT 1 FROM kernel_sms s WHERE s.run_id = k.run_id AND s.kernel_id = k.kernel_id)",
                      run, kernel)))
        return false;
    if (!rows)
        return fail_at(error, results->path, 0, "run %lld has no %s for that kernel or SM", run, counter);
    if (sm != WW_ALL && left_out)
        return fail_at(error, results->path, 0,
                       "run %lld keeps SMs only for its first launches; --interval keeps them for all", run);
    if (sm < WW_ALL || sm >= sms)
        return fail_at(error, results->path, 0, "run %lld has SMs 0 to %" PRId64, run, sms - 1);
    return sql_integer(results, sum, error,
                       "SELECT sum(%s) FROM %s WHERE run_id = %lld AND %lld IN (kernel_id, -1) AND %s = %lld", counter,
                       sm == WW_ALL ? "kernels" : "kernel_sms", run, kernel, sm == WW_ALL ? "-1" : "sm", (long long)sm);
}

bool ww_results_counter(ww_results *results, int64_t run_id, int64_t kernel_id, int64_t sm, const char *counter,
                        uint64_t *value, ww_error *error)
{
    if (!results_lock(results, error))
        return false;
    int64_t sum = 0;
    const char *column = NULL;
    const bool summed = find_column(results, run_id, counter, sm != WW_ALL, &column, error) &&
                        sum_counter(results, run_id, kernel_id, sm, column, &sum, error);
    results_unlock(results);
    *value = (uint64_t)sum;
    return summed;
}
