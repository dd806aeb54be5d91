/* Comparing a stored run with a profiler's export, kernel by kernel and counter by counter. */
#include <warpwatt/correlate.h>

#include "base/numbers.h"
#include "base/rows.h"
#include "measured/pairing.h"
#include "store/database.h"
#include <math.h>
#include <string.h>

/* The columns of the query. */
enum { KERNEL_ID, NAME, FIRST_MEASURE, SM_COUNT = FIRST_MEASURE + MEASURE_COUNT };

/* One measure over the kernels so far. */
struct tally {
    uint64_t kernels, nonzero_kernels;
    double simulated, measured, absolute_errors;
    double simulated_spread, measured_spread, joint_spread; /* sums of products of deviations from the means */
};

struct comparison {
    const ww_correlation *options;
    struct profile profile;
    struct rows *rows;
    struct tally tallies[MEASURE_COUNT];
    ARRAY(struct paired_launch) launches; /* of the run's first pass */
    struct pairing pairing;
    uint64_t matched;
};

/* NAN, which prints as a null, where only the measured value is 0. */
static double error_percent(double simulated, double measured)
{
    if (measured == 0)
        return simulated == 0 ? 0 : NAN;
    return round(1e4 * (simulated - measured) / measured) / 100 + 0.0;
}

/* Welford's update, which keeps its precision where the values are large and alike. */
static void tally_add(struct tally *tally, double simulated, double measured)
{
    if (tally->kernels) {
        const double count = (double)tally->kernels, weight = count / (count + 1);
        const double x = simulated - tally->simulated / count, y = measured - tally->measured / count;
        tally->simulated_spread += weight * x * x;
        tally->measured_spread += weight * y * y;
        tally->joint_spread += weight * x * y;
    }
    tally->kernels++;
    tally->simulated += simulated;
    tally->measured += measured;
    if (measured != 0) {
        tally->nonzero_kernels++;
        tally->absolute_errors += fabs(error_percent(simulated, measured));
    }
}

/* Cycles and seconds come first. */
static unsigned measure_at(unsigned place)
{
    return (place + COUNTER_COUNT) % MEASURE_COUNT;
}

static void write_values(struct rows *rows, unsigned measure, double simulated, double measured)
{
    if (measure == MEASURE_seconds) {
        rows_real(rows, simulated);
        rows_real(rows, measured);
    } else { /* a count that comes from a rate, or is a mean, need not be whole */
        rows_integer(rows, llround(simulated));
        rows_integer(rows, llround(measured));
    }
    rows_real(rows, error_percent(simulated, measured));
}

static double simulated_value(sqlite3_stmt *kernel, unsigned measure)
{
    const int column = FIRST_MEASURE + (int)measure;
    return sqlite3_column_type(kernel, column) == SQLITE_NULL ? NAN : sqlite3_column_double(kernel, column);
}

/* nvprof gives cycles only as a sum over the SMs. */
static double measured_value(const struct profiled_kernel *entry, unsigned measure, double sms)
{
    return measure == MEASURE_cycles && isnan(entry->at[measure]) ? entry->at[COUNTER_sm_cycles] / sms
                                                                  : entry->at[measure];
}

static void compare_kernel(struct comparison *comparison, sqlite3_stmt *kernel, const struct profiled_kernel *entry)
{
    const double sms = sqlite3_column_double(kernel, SM_COUNT);
    for (unsigned place = 0; place < MEASURE_COUNT; place++) {
        const unsigned measure = measure_at(place);
        const double measured = measured_value(entry, measure, sms);
        if (isnan(measured))
            continue;
        const enum counter including = comparison->profile.including[measure];
        const double simulated =
            simulated_value(kernel, measure) + (including == COUNTER_NONE ? 0 : simulated_value(kernel, including));
        if (isnan(simulated))
            continue;
        tally_add(&comparison->tallies[measure], simulated, measured);
        if (comparison->options->summarize)
            continue;
        rows_integer(comparison->rows, sqlite3_column_int64(kernel, KERNEL_ID));
        rows_text(comparison->rows, sql_column_text(kernel, NAME));
        rows_text(comparison->rows, measure_name(measure));
        write_values(comparison->rows, measure, simulated, measured);
    }
}

static sqlite3_stmt *select_kernels(ww_results *results, int64_t run_id, ww_error *error)
{
    sqlite3_str *query = sqlite3_str_new(NULL);
    sqlite3_str_appendall(query, "SELECT kernel_id, name");
    for (unsigned measure = 0; measure < MEASURE_COUNT; measure++)
        sqlite3_str_appendf(query, ", k.%s", measure_name(measure));
    sqlite3_str_appendf(query,
                        ", r.sms FROM runs r JOIN kernels k USING (run_id) JOIN codes USING (run_id, code_id)"
                        " WHERE run_id = %lld AND NOT k.partial ORDER BY kernel_id",
                        (long long)run_id);
    return sql_prepare_built(results, query, error);
}

/* The later passes of a repeated run launch the same kernels again. */
static bool list_launches(struct comparison *comparison, ww_results *results, ww_error *error)
{
    sqlite3_str *query = sqlite3_str_new(NULL);
    sqlite3_str_appendf(query,
                        "SELECT mangled_name, traced_id, grid_x, grid_y, grid_z, block_x, block_y, block_z,"
                        " instr(options, '--repeat ') FROM runs JOIN kernels USING (run_id)"
                        " JOIN codes USING (run_id, code_id) WHERE run_id = %lld ORDER BY kernel_id",
                        (long long)comparison->options->run_id);
    enum { MANGLED_NAME, TRACED_ID, GRID, BLOCK = GRID + 3, IS_REPEATED = BLOCK + 3 };
    sqlite3_stmt *kernel = sql_prepare_built(results, query, error);
    bool listed = true;
    while (listed && sql_next(kernel)) {
        const char *name = sql_column_text(kernel, MANGLED_NAME);
        struct paired_launch launch = {.name = arena_copy(&comparison->profile.names, name, strlen(name)),
                                       .number = (uint32_t)sqlite3_column_int64(kernel, TRACED_ID)};
        const struct paired_launch *first = comparison->launches.items;
        if (comparison->launches.count && sqlite3_column_int(kernel, IS_REPEATED) && first->number == launch.number &&
            strcmp(first->name, name) == 0)
            break;
        for (int axis = 0; axis < 3; axis++) {
            launch.shape.grid[axis] = (uint32_t)sqlite3_column_int64(kernel, GRID + axis);
            launch.shape.block[axis] = (uint32_t)sqlite3_column_int64(kernel, BLOCK + axis);
        }
        listed = launch.name && array_push(&comparison->launches, launch);
    }
    return sql_finish(results, kernel, error) && (listed || fail_memory(error));
}

static bool compare_paired(struct comparison *comparison, ww_results *results, ww_error *error)
{
    sqlite3_stmt *kernel = select_kernels(results, comparison->options->run_id, error);
    while (comparison->launches.count && sql_next(kernel)) {
        const size_t place = (size_t)(sqlite3_column_int64(kernel, KERNEL_ID) - 1) % comparison->launches.count;
        const struct profiled_kernel *entry = comparison->launches.items[place].row;
        comparison->matched += entry != NULL;
        if (entry)
            compare_kernel(comparison, kernel, entry);
    }
    return sql_finish(results, kernel, error);
}

static bool compare_kernels(struct comparison *comparison, ww_results *results, ww_error *error)
{
    if (!results_lock(results, error))
        return false;
    const bool read = list_launches(comparison, results, error) &&
                      profile_pair(&comparison->profile, comparison->launches.items, comparison->launches.count,
                                   &comparison->pairing, error) &&
                      compare_paired(comparison, results, error);
    results_unlock(results);
    return read;
}

static bool report_mismatches(const struct comparison *comparison, ww_error *error)
{
    const ww_listener *listener = comparison->options->listener;
    const struct pairing *pairing = &comparison->pairing;
    if (!comparison->matched)
        return fail(error, "%s", pairing->unpaired ? pairing->why.message : "the run has no whole kernel to compare");
    if (pairing->unpaired)
        notify_warning(listener, "%zu of the run's kernels are left out; the first because %s", pairing->unpaired,
                       pairing->why.message);
    pairing_warn(pairing, comparison->profile.path, listener);
    return true;
}

static void write_summary(const struct comparison *comparison)
{
    for (unsigned place = 0; place < MEASURE_COUNT; place++) {
        const unsigned measure = measure_at(place);
        const struct tally *tally = &comparison->tallies[measure];
        if (!tally->kernels)
            continue;
        rows_text(comparison->rows, measure_name(measure));
        rows_integer(comparison->rows, (int64_t)tally->kernels);
        write_values(comparison->rows, measure, tally->simulated, tally->measured);
        rows_real(comparison->rows, tally->absolute_errors / (double)tally->nonzero_kernels);
        rows_real(comparison->rows, tally->joint_spread / sqrt(tally->simulated_spread * tally->measured_spread));
    }
}

bool ww_correlate(ww_results *results, const ww_correlation *correlation, const ww_output *output, ww_error *error)
{
    static const char *const by_kernel[] = {"kernel_id", "name", "counter", "simulated", "measured", "error_pct"};
    static const char *const summary[] = {
        "counter", "kernels", "simulated", "measured", "error_pct", "mean_abs_error_pct", "correlation"};
    struct comparison comparison = {.options = correlation};
    if (!profile_read(&comparison.profile, correlation->export_path, error))
        return false;
    comparison.rows = correlation->summarize ? rows_open(output, summary, COUNT_OF(summary), error)
                                             : rows_open(output, by_kernel, COUNT_OF(by_kernel), error);
    const bool compared =
        comparison.rows && compare_kernels(&comparison, results, error) && report_mismatches(&comparison, error);
    profile_free(&comparison.profile);
    array_free(&comparison.launches);
    if (!compared) {
        rows_abandon(comparison.rows);
        return false;
    }
    if (correlation->summarize)
        write_summary(&comparison);
    return rows_close(comparison.rows, error);
}
